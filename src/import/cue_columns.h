/* Which column of a cue sheet means what, and in which unit. */
#pragma once

#include "asset/table.h"

typedef enum {
    SR_CUE_TIME,
    SR_CUE_BURST_TIME,
    SR_CUE_DEVICE_DELAY,
    SR_CUE_PREFIRE,
    SR_CUE_DURATION,
    SR_CUE_SHELL,
    SR_CUE_EFFECT,
    SR_CUE_FREE_NAME,
    SR_CUE_X,
    SR_CUE_Y,
    SR_CUE_Z,
    SR_CUE_COORDINATES,
    SR_CUE_POSITION, /* its name */
    SR_CUE_CALIBER,
    SR_CUE_ANGLE,
    SR_CUE_ANGLES,
    SR_CUE_DEVICES,
    SR_CUE_QUANTITY, /* of devices or of chains */
    SR_CUE_CHAINS,
    SR_CUE_CHAIN_ID,
    SR_CUE_DMX,
    SR_CUE_SET,
    SR_CUE_COLUMNS
} sr_cue_column;

typedef struct {
    const sr_sheet_row *header; /* NULL for a COBRA script that has none */
    const sr_sheet_row *first_row;
    int places[SR_CUE_COLUMNS]; /* -1 for none */
    sr_column_unit units[SR_CUE_COLUMNS];
    bool addressed; /* it has a firing system's modules or channels */
    bool cobra;
} sr_cue_columns;

/* Whether a sheet has a cue list's header, as no scene in YAML does. */
bool sr_cue_sheet_recognises(const sr_sheet *sheet);

/* Refuses a sheet that lacks a needed column, or whose units are in doubt. */
bool sr_cue_columns_find(const sr_sheet *sheet, sr_cue_columns *columns, sr_error *error);

/* The best heading for a column. */
const char *sr_cue_column_heading(sr_arena *arena, sr_cue_column column);

/* The quoted headings of the columns that hold something and have no meaning here; or NULL. */
const char *sr_cue_columns_unread(sr_arena *arena, const sr_sheet *sheet, const sr_cue_columns *columns);
