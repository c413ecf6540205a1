/* Swept collisions between particles and objects. */
#pragma once

#include "sim/batch.h"
#include "sim/world/hits.h"

/* One entry of an emitter's `collide`. */
typedef struct {
    sr_scoped with, kill;
    sr_value bounce, friction, scatter, radius, stick, die;
    const sr_object **objects;
    size_t object_count;
} sr_collider;

extern const sr_key sr_collider_keys[];

/* Finds the objects that an emitter's colliders name, and adds what their values read to emitter->tick_reads. */
bool sr_colliders_prepare(sr_emitter *emitter, const sr_effect *effect, sr_error *error);

/* The same for one that has nothing but `with`. */
bool sr_collider_find_objects(sr_collider *collider, const sr_effect *effect, const char *who, sr_error *error);

/* The objects of some colliders, as the particles of a block meet them in `tick`. Release with free(values). */
sr_obstacles sr_obstacles_place(const sr_collider *colliders, size_t count, const sr_source *source, int32_t tick,
                                const sr_block *block);

/* For a particle of an emitter with colliders: whether it has stuck to an object. */
bool sr_is_stuck(const sr_batch *batch, int lane);
/* For one that something else has moved, so that friction does not put it back. */
void sr_forget_support(sr_batch *batch, int lane);

/* Each particle's first impact within a step. A particle that rests or slides on a surface has none. */
typedef struct {
    sr_lanes share;     /* of the step; above 1 for no impact */
    sr_lanes normal[3]; /* unit, on the particle's side */
    sr_lanes speed;     /* toward the surface */
    const sr_object *object[SR_BLOCK];
} sr_impacts;

/* For a batch that has just moved, over each particle's `seconds`, from its SR_EARLIER state to the end of `tick`.
 * Corrects its position and velocity, lowers SR_END for those that die, and fills SR_BEND_SHARE and
 * SR_BEND_POSITION. `block` is for evaluating the colliders' values. False if nothing had an impact. */
bool sr_collide(const sr_source *source, sr_batch *batch, int32_t tick, const float *seconds, const sr_block *block,
                sr_impacts *impacts);
