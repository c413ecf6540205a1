/* A look's `texture`, and which of its pictures each particle shows. */
#pragma once

#include "draw/figure/figure.h"
#include "draw/image/atlas.h"

typedef struct {
    int64_t columns, rows, frames;
    sr_value fps;
    bool loop, blend, random_start;

    /* Not keys. */
    sr_pictures pictures;
    const sr_atlas *atlas; /* NULL unless there are several pictures */
    bool keeps_aspect;     /* of each picture */
} sr_flipbook;

extern const sr_key sr_flipbook_keys[];

/* Loads the look's pictures, if it has any. `draw` is what it was bound from. */
bool sr_flipbook_read(sr_look *look, sr_scoped draw, sr_error *error);

/* Makes a figure show the look's atlas. */
void sr_flipbook_equip(sr_look *look, sr_figure *figure);

/* Gives a block's particles their pictures, as their instance attributes. */
void sr_flipbook_turn(const sr_look *look, const sr_slice *slice, const sr_sample *sample, sr_projection *out);
