/* Particles as they are at one moment. */
#pragma once

#include "sim/batch.h"
#include "sim/effect.h"
#include "sim/target/blend.h"

/* A batch, and a moment within the tick that it last ran. */
typedef struct {
    const sr_source *source;
    const sr_batch *batch;
    int32_t tick;
    float fraction;
    float pace;  /* of the instance's clock against the scene's */
    float faded; /* as in sr_instance_faded */
} sr_slice;

typedef struct {
    _Alignas(64) sr_lanes shown; /* 1 if birth <= now < death, else 0, and the rest is to be ignored */
    sr_lanes t, age, own_position[3], own_velocity[3]; /* in the instance's own space and time */
    sr_lanes position[3], velocity[3];                 /* in the scene's, with `offset` */
    sr_lanes size[2], angle, color[3], alpha;
    sr_lanes variables[SR_MAX_VARIABLES];
    sr_target_inputs gathered;
    sr_block block; /* for evaluating anything else when drawn */
} sr_sample;

/* Fills `shown` and `age`, and counts the shown. */
int sr_slice_count_alive(const sr_slice *slice, sr_sample *sample);
/* Fills everything, unless the count is 0. */
int sr_slice_sample(const sr_slice *slice, sr_sample *sample);
/* Given an earlier `age`, `own_position` and `own_velocity` in `then`, fills in its `position` and `velocity`, the
 * latter by the instance's clock. Variables keep their values of `now`. */
void sr_slice_locate_earlier(const sr_slice *slice, const sr_sample *now, sr_sample *then);

/* Its stages, which stay in the instance's own space. The first needs `t` and `age`, and sets up the block with
 * each particle at a share of the step that it made in `tick`; with no shares, at its start. */
void sr_sample_move(const sr_source *source, const sr_batch *batch, int32_t tick, const float *share,
                    sr_sample *sample);
/* Fills `position` and `velocity`. */
void sr_sample_locate(const sr_source *source, sr_sample *sample);
/* Fills size, angle, colour and alpha. */
void sr_sample_appearance(const sr_emitter *emitter, sr_sample *sample);

/* The cubic through two states `seconds` apart, at a share of the way. Exact under constant acceleration. */
SR_INLINE void sr_hermite(sr_vec p0, sr_vec v0, sr_vec p1, sr_vec v1, float seconds, float share, sr_vec *position,
                          sr_vec *velocity)
{
    const sr_vec travel = sr_sub(p1, p0), change = sr_sub(v1, v0);
    const sr_vec bend = sr_madd(sr_scale(v0, seconds * (1 - share)), v1, -seconds * share);
    *position = sr_madd(sr_madd(p0, travel, share * share * (3 - 2 * share)), bend, share * (1 - share));
    /* Not the cubic's slope, which would magnify the rounding of positions by the tick rate. */
    *velocity = sr_madd(v0, change, share);
}
