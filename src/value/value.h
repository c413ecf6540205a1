/* A compiled number, vector or colour. Colours are three sRGB components. */
#pragma once

#include "base/error.h"
#include "base/vector.h"
#include "value/block.h"

typedef struct sr_program sr_program;

typedef struct {
    int width;                 /* components, 1 to 3; 0 for a key that was left out and has no default */
    const sr_program *program; /* NULL if the value is constant: then it is `low` */
    sr_inputs reads;
    float low[3], high[3]; /* no result lies outside these; infinite where no bound is evident */
    sr_where where;
} sr_value;

/* Fills out[0] to out[width - 1] for block->lanes particles. Each lane's result depends on that lane alone.
 * Any number of threads may evaluate one value. `out` must not overlap the block's inputs. */
void sr_eval(const sr_value *value, const sr_block *block, sr_lanes *out);

/* All that a value may read if it belongs to no particle. `seed` and `period` are as in sr_block, and its random
 * numbers are drawn from `key`. */
typedef struct {
    double seconds;
    uint32_t seed, key;
    float period;
    float index, count; /* of a cue among its repeats */
    const sr_clip_clock *clip;
} sr_instant;

/* Every other input reads as 0, and components that the value lacks are 0. */
sr_vec sr_eval_at(const sr_value *value, sr_instant instant);

static inline bool sr_value_is(const sr_value *value, float constant)
{
    bool same = !value->program;
    for (int i = 0; i < value->width; i++)
        same = same && value->low[i] == constant;
    return same;
}

static inline sr_value sr_constant_value(float number)
{
    return (sr_value){.width = 1, .low = {number}, .high = {number}};
}
