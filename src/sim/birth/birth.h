/* From the moment of a birth to a particle. */
#pragma once

#include "sim/batch.h"
#include "sim/effect.h"

/* A particle as it was when it gave rise to others. */
typedef struct {
    const sr_emitter *child;
    sr_vec position, velocity, normal;
    float color[4], age, life, size;
    uint32_t key;
    float variables[]; /* only if it becomes the child */
} sr_parent;

typedef struct {
    int32_t tick;
    float fraction;
    uint32_t id;
    uint32_t index, count;   /* within its burst; a birth from a rate has a count of 0 */
    const sr_emitter *was;   /* under `become` */
    const sr_parent *parent; /* NULL for the emitter's own */
} sr_birth;

typedef SR_ARRAY(sr_birth) sr_births;

/* Into birth order. The order is total, so it does not depend on how the births were gathered. */
void sr_births_sort(sr_births *births);

/* For 1 to SR_BLOCK births. */
sr_batch *sr_batch_spawn(const sr_source *source, const sr_birth *births, int count);

/* The birth that draws place `index` of a target's `count`, at the same moment as another. */
static inline sr_birth sr_stand_in(sr_birth birth, uint32_t index, uint32_t count)
{
    return (sr_birth){birth.tick, birth.fraction, .id = index, .index = index, .count = count};
}

/* The places that 1 to SR_BLOCK births draw in one of the emitter's targets. */
void sr_target_places(const sr_source *source, size_t target, const sr_birth *births, int count, sr_vec *places);

/* From an emitter's own space to its instance's, at each lane's time. */
void sr_pose_turn(const sr_source *source, const sr_block *block, sr_lanes *vectors);

/* Turns vectors by a value in degrees. */
void sr_pose_rotate(const sr_value *rotation, const sr_block *block, sr_lanes *vectors);

/* `centre` receives the emitter's position. */
void sr_pose_place(const sr_source *source, const sr_block *block, sr_lanes *points, sr_lanes *centre);

/* The velocity of points that are fixed in the emitter's space. */
void sr_pose_velocity(const sr_source *source, const sr_block *block, const sr_lanes *points, sr_lanes *velocity);
