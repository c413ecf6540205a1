/* Smoke as shadows see it: a coarse grid of how much light each cell takes out. */
#pragma once

#include "base/lattice.h"
#include "draw/light/lamp.h"
#include "value/block.h"

typedef struct {
    sr_lattice lattice;
    sr_box bounds;           /* all that is in use. Its outermost cells are clear */
    sr_vec origin, per_cell; /* a place is at cell (place - origin) * per_cell, where the middle of cell i is at i */
    float *depth;            /* optical, across one cell */
    float weight;            /* less than 1 while it dissolves */
} sr_medium;

SR_INLINE sr_vec sr_medium_cell(const sr_medium *medium, sr_vec place)
{
    return sr_mul(sr_sub(place, medium->origin), medium->per_cell);
}

/* The stretch of from + t * way, with t from 0 to `end`, that lies between two corners. It may be empty. */
typedef struct {
    float enter, leave;
} sr_ray_span;

SR_INLINE sr_ray_span sr_ray_within(sr_vec low, sr_vec high, sr_vec from, sr_vec way, float end)
{
    sr_ray_span span = {0, end};
    for (int axis = 0; axis < 3; axis++) {
        const float along = sr_component(way, axis), inverse = 1 / copysignf(sr_max(fabsf(along), 1e-12f), along);
        const float a = (sr_component(low, axis) - sr_component(from, axis)) * inverse,
                    b = (sr_component(high, axis) - sr_component(from, axis)) * inverse;
        span = (sr_ray_span){sr_max(sr_min(a, b), span.enter), sr_min(sr_max(a, b), span.leave)};
    }
    return span;
}

/* The middles of its first cell and of its last. */
SR_INLINE sr_vec sr_box_first(sr_box box)
{
    return (sr_vec){(float)box.low[0], (float)box.low[1], (float)box.low[2]};
}

SR_INLINE sr_vec sr_box_last(sr_box box)
{
    return (sr_vec){(float)box.high[0] - 1, (float)box.high[1] - 1, (float)box.high[2] - 1};
}

/* Fills a field with the fourth root of the share of a lamp's light that gets through to each cell, its own included.
 * That root stands for the light that has been scattered many times, which reaches deeper. */
void sr_medium_sweep(const sr_medium *medium, const sr_lamp *lamp, float *reached);

/* Multiplies `lit` by what that field has for each place, which may lie outside the medium. `scattered` is the share
 * of the deeper light in that. */
void sr_medium_shade(const sr_medium *medium, const float *reached, const sr_lamp *lamp, float scattered,
                     const float *const place[3], int count, float *lit);
