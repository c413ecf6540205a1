/* Cue lists as spreadsheets and show design programs save them. */
#pragma once

#include "import/cue_columns.h"
#include "import/phrase.h"
#include "import/positions.h"

/* One device that a row fires. */
typedef struct {
    sr_where where;
    const char *shell, *effect; /* one of them is empty */
    double seconds;
    bool at_burst; /* `seconds` is when it breaks, not when it is fired */
    double position[3];
    const char *station; /* the name of its position, unless its row says where that is; else empty */
    double angle;        /* degrees from upright, toward +x */
    double inches;       /* the calibre, if the row has one beside its phrase */
    double duration;     /* of an effect; 0 if not given */
    const sr_node *set;  /* a map of params, or NULL */
} sr_show_cue;

typedef struct {
    const sr_show_cue *items;
    size_t count;
    const char *warning;     /* of columns and rows that were not read; or NULL */
    const sr_node *settings; /* a list of maps of the scene's own keys */
} sr_show_cues;

/* With no `positions`, those that it names are spread evenly. */
bool sr_cue_sheet_read(sr_arena *arena, const sr_sheet *sheet, const sr_vocabulary *vocabulary,
                       const sr_positions *positions, sr_show_cues *cues, sr_error *error);

/* How a sheet is read, for those who change it. */
typedef struct {
    sr_cue_columns columns;
    const bool *is_cue;    /* for each of its rows, whether it fires anything */
    char decimal_mark;     /* 0 if nothing shows it */
    double shortest_climb; /* from this prefire on, a row gives the time of its break */
} sr_cue_sheet_layout;

bool sr_cue_sheet_find_layout(sr_arena *arena, const sr_sheet *sheet, sr_cue_sheet_layout *layout, sr_error *error);

/* The params of `night` that frame a show. It ends with NULL. */
extern const char *const sr_show_framing[];
