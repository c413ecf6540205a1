/* --variants: a spreadsheet with a key over each column and a variant on each row. */
#pragma once

#include "asset/table.h"
#include "cli/options.h"

typedef struct {
    const char *key; /* NULL for a column that is passed over */
    bool names_only; /* it fills output names and sets nothing */
} sr_variant_column;

typedef struct {
    const char *const *cells;  /* one for each column; an empty one leaves the scene's value */
    const sr_sheet_row *typed; /* before its numbers were written as a scene writes them */
} sr_variant_row;

typedef struct {
    const sr_variant_column *columns;
    size_t column_count;
    const sr_variant_row *items;
    size_t count;
} sr_variant_rows;

/* Headings are the params and keys of `scene`, or the keys that output names hold, which `named` lists. */
bool sr_rows_read(sr_arena *arena, const char *path, const sr_scene_facts *scene, sr_texts named, sr_variant_rows *rows,
                  sr_error *error);
