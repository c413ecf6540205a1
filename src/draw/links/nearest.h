/* Each point's nearest neighbours, in time that grows with the points and not with how they crowd. */
#pragma once

#include "base/pool.h"
#include "base/vector.h"

/* The squared distance from a to b counts as |a - b|^2 * (scale[a] * scale[b]) + (bias[a] + bias[b]), and points are in
 * range of each other while that is under 1. All is finite, scales are above 0 and biases at least 0. */
typedef struct {
    size_t count;
    const float *position[3], *scale, *bias;
} sr_scaled_points;

typedef struct {
    float squared; /* distance, as above */
    uint32_t index;
} sr_neighbour;

/* Gives each point `wanted` neighbours in a row, nearest first. Where there are too few in range, the rest have a
 * distance of 1 and no index. Release with free.
 *
 * It is exact but for two cases. Hundreds of points within 1/16,384 of the range, or of the width of them all, have
 * every neighbour at 0 and with no index. And a point does not look past hundreds that their scales make far. */
sr_neighbour *sr_nearest_find(const sr_scaled_points *points, int wanted, sr_pool *pool);

#define SR_NO_NEIGHBOUR UINT32_MAX
