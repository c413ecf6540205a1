/* Finds the first obstacle that each particle's move meets. */
#pragma once

#include "sim/world/obstacle.h"
#include "sim/world/rebound.h"

typedef struct {
    const sr_obstacle *obstacles;
    int count;
    float tick_rate;
} sr_obstacles;

/* A packet of particles, on their way through a tick. */
typedef struct {
    sr_trajectory path;
    sr_contact contact;
    sr_packet start[3];
    sr_packet from[3]; /* as far as it is known to be clear */
    sr_packet carried; /* the share of each object's motion that is still to come there */
    sr_packet share;   /* of the way from `from` to the end, at which it hits */
    sr_packet stick, die;
    sr_packet_int obstacle, active, newborn, stuck;
    int first; /* its first lane in the batch */
} sr_collision_state;

/* Fills `share`, `contact` and the rest for the active ones that hit. `round` counts their sweeps in this tick. */
void sr_find_hits(const sr_obstacles *scene, sr_collision_state *packet, int round);

SR_INLINE void sr_store_if(float *row, int i, int taken, float value)
{
    row[i] = sr_select(taken, value, row[i]);
}

SR_INLINE void sr_store_vec_if(sr_packet *rows, int i, int taken, sr_vec value)
{
    SR_SET_LANE(rows, i, sr_select_vec(taken, value, SR_LANE(rows, i)));
}
