/* The picture of a sprite sheet, as its frames arrive. */
#pragma once

#include "media/clip.h"

typedef struct {
    const sr_clip *clip;
    sr_sheet_layout layout;
    uint8_t *rgba; /* in the form of the clip's frames, and all zero at first */
} sr_sheet_canvas;

/* Copies a frame to its cell, fades it if the sheet is trimmed, and makes the cell safe to filter. */
void sr_sheet_canvas_put(const sr_sheet_canvas *canvas, int index, const uint8_t *rgba);
