/* The particles that cover, as a medium, so that they cast shadows on one another and on all else. */
#pragma once

#include "base/pool.h"
#include "draw/light/shadow.h"
#include "draw/view/scene.h"

/* Start as {0}, and release by freeing the arena. */
typedef struct {
    sr_arena *arena;
    sr_medium medium;
    float *reached[SR_MAX_SHADOWS];
} sr_particle_medium;

/* Adds them to each of the shadows. */
void sr_particle_medium_cast(sr_particle_medium *self, const sr_draw_scene *scene, const sr_slice *slices,
                             size_t slice_count, sr_shadow *shadows, int shadow_count, sr_pool *pool);
