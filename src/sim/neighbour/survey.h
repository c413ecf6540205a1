/* Sums over the neighbours of a place, which is all that a flock needs to know of them. */
#pragma once

#include "base/memory.h"
#include "sim/neighbour/grid.h"

typedef SR_ARRAY(float) sr_floats;

/* Particles to be seen. Start as {0}. */
typedef struct {
    sr_floats position[3];
    SR_ARRAY(sr_vec) velocity;
    sr_cell_grid grid;
    sr_floats sorted_velocity[3];
    float radius;
} sr_population;

/* A neighbour's weight falls from 1 to 0 at the radius. A particle is its own neighbour. */
typedef struct {
    float weight;
    sr_vec offset, velocity; /* weighted sums */
    sr_vec crowding;         /* away from those within the spacing: about 1 for one at half of it */
} sr_neighbourhood;

/* Makes room for the caller to fill `position` and `velocity`. */
void sr_population_resize(sr_population *population, size_t count);
void sr_population_sort(sr_population *population, float radius, sr_pool *pool);
void sr_population_release(sr_population *population);

/* What each of `seers` finds of `seen`, in the order in which they were filled. Both are sorted, and may be one. Where
 * there are very many, an even sample chosen by `salt` stands for them, so a crowd costs no more than a flock. */
void sr_survey(const sr_population *seers, const sr_population *seen, float spacing, uint32_t salt,
               sr_neighbourhood *found, sr_pool *pool);
