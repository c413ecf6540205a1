/* Particles as they fall on the screen. */
#pragma once

#include "draw/scenery.h"
#include "draw/specks.h"
#include "sim/sample.h"

/* One that has a shape. */
typedef struct {
    sr_rgba color; /* as the blend wants it */
    float x, y, depth;
    float width, height, turns; /* in pixels; clockwise */
} sr_mark;

typedef SR_ARRAY(sr_mark) sr_marks;

/* Appends the slice's visible particles: to `specks` those small enough, unless that is NULL, and the rest to `marks`.
 */
void sr_marks_project(const sr_slice *slice, const sr_look *look, const sr_view *view, sr_grid frame, sr_marks *marks,
                      sr_specks *specks);

/* Turns them all into specks, if all are small enough. */
bool sr_marks_to_specks(const sr_marks *marks, const sr_look *look, sr_grid frame, sr_specks *specks);

/* Farthest first; equals keep their order. */
void sr_marks_sort(sr_marks *marks);
