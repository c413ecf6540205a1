/* Pictures in rows, each above its label, as one opaque picture. */
#pragma once

#include "base/error.h"
#include "base/memory.h"

#include <stdint.h>

typedef struct {
    int width, height;
    uint8_t *rgba; /* premultiplied, top row first */
    const char *label;
} sr_panel;

typedef struct {
    int columns, rows;
    int cell_width, cell_height; /* of the largest picture */
} sr_montage_layout;

/* Refuses a layout that is too large for an image. */
bool sr_montage_check(sr_montage_layout layout, sr_error *error);

/* What is transparent shows a chequerboard. The arena owns the montage's pixels. */
bool sr_montage_make(sr_arena *arena, sr_montage_layout layout, const sr_panel *pictures, size_t count,
                     sr_panel *montage, sr_error *error);
