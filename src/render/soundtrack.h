/* A scene's sound, at 48 kHz in stereo. A sample depends on the scene and its own index alone. */
#pragma once

#include "base/pool.h"
#include "load/facts.h"

/* Whether it has music, or an event that may make a sound. */
bool sr_scene_has_sound(const sr_scene *scene);

/* For one thread at a time. It borrows the scene and the pool, which may be NULL. */
typedef struct sr_soundtrack sr_soundtrack;
sr_soundtrack *sr_soundtrack_new(const sr_scene *scene, sr_pool *pool);
void sr_soundtrack_free(sr_soundtrack **soundtrack);

/* Writes `count` pairs of left and right, all within -1..1. Samples count from the clip's time 0. Calls may come in
 * any order, and cost least when each begins where the last one ended. */
bool sr_soundtrack_mix(sr_soundtrack *soundtrack, int64_t first_sample, size_t count, float *stereo, sr_error *error);
