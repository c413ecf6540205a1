/* One shot as a list of passes, worked out from the particles with no help from GL. Later stages only read it. */
#pragma once

#include "base/pool.h"
#include "draw/links/project_network.h"
#include "draw/project/dirty_rects.h"
#include "draw/project/projection.h"

/* What some of one emitter's particles, or of its links, come to. An emitter's first batch has the quads of all. */
typedef struct {
    const sr_look *look;
    size_t rank;            /* of its emitter, since several may share a look */
    const sr_slice *slices; /* only while planning */
    size_t slice_count;
    sr_network_slice links; /* in their place, if it has a network */
    sr_sprites sprites;
    sr_quads quads[SR_LEVELS];
    sr_dirty_rects dirty; /* for a full-size layer that starts with this batch */
    sr_splats splats;
    sr_model_particles models;
} sr_draw_batch;

typedef enum {
    SR_PASS_SPLATS,
    SR_PASS_LAYER,   /* quads on a clear layer, which is then composited over the picture */
    SR_PASS_VOLUMES, /* a layer that is ray-marched. It comes first, and each particle is dimmed by what hides it */
    SR_PASS_DIRECT,  /* quads on the picture so far, which the result replaces */
} sr_pass_kind;

typedef struct {
    sr_pass_kind kind;
    int level;
    bool covers; /* or else it only adds */
    size_t first_batch, past_batch;
    bool is_light;               /* it leaves coverage as it was */
    sr_rect bounds;              /* of its quads, in the level's pixels */
    const sr_dirty_rects *dirty; /* all of them that they touch, or NULL for the whole */
} sr_pass;

/* Start as {0}. */
typedef struct sr_plan {
    sr_shot shot;
    sr_rgba background; /* in the blending space, with no coverage */
    sr_model_particles models;
    SR_ARRAY(sr_pass) passes;
    SR_ARRAY(sr_draw_batch) batches; /* they keep their memory from frame to frame, so some may not be in use */
    struct sr_plan *fronts;          /* one for each matte at a distance, from the farthest */
    size_t front_count;
} sr_plan;

void sr_plan_release(sr_plan *plan);
/* The plan keeps nothing that belongs to the simulation. */
void sr_plan_shot(sr_plan *plan, const sr_shot *shot, const sr_slice *slices, size_t slice_count, sr_pool *pool);
