/* Text, shaped and drawn without hinting, as a map of where the ink is. */
#pragma once

#include "asset/font/lettering.h"
#include "asset/store.h"

/* Cropped to the outlines. */
typedef struct {
    int width, height;
    int em;            /* pixels */
    uint8_t *coverage; /* top row first */
    int baseline;      /* the first line's, in rows from the top */
} sr_ink;

/* The arena owns the coverage. */
bool sr_lettering_draw(const sr_lettering *lettering, sr_store *store, sr_arena *arena, sr_ink *ink, sr_error *error);
