/* One frame as a list of passes, worked out from the particles with no help from GL. */
#pragma once

#include "base/pool.h"
#include "draw/composite/upsampling.h"
#include "draw/gl/dirty_rects.h"
#include "draw/project/levels.h"
#include "draw/world/backdrop.h"

/* What some of one emitter's particles come to. */
typedef struct {
    const sr_look *look;
    const sr_slice *slices; /* only while planning */
    size_t slice_count;
    sr_lod lod;
    sr_sprites sprites;
    sr_quads quads[SR_LEVELS];
    sr_dirty_rects dirty;                /* for a full-size pass that starts with this batch */
    sr_upsampling upsampling[SR_LEVELS]; /* for the reduced ones */
    sr_speck_bins specks;
    sr_dash_bins dashes;
    size_t speck_count, dash_count;
    sr_model_particles models;
} sr_draw_batch;

typedef enum {
    SR_PASS_SPECKS,
    SR_PASS_LAYER,  /* quads on a clear layer, which is then laid on the picture */
    SR_PASS_DIRECT, /* quads on the picture so far, which the result replaces */
} sr_pass_kind;

typedef struct {
    sr_pass_kind kind;
    int level;
    bool covers;
    size_t first_batch, past_batch;
    sr_rect bounds; /* of its quads, in the level's pixels */
    bool is_light;  /* it leaves coverage as it was */
    /* Filled in by the rasteriser. The second has pixels only for a reduced layer that objects reach into. */
    sr_layer drawn, drawn_near;
    const sr_upsampling *upsampling; /* where those two do not suffice, or NULL */
    const sr_dirty_rects *dirty;     /* all of `drawn` that was read, or NULL for the whole */
    bool folded;                     /* into the next pass, so that the two are enlarged as one; or not needed at all */
} sr_pass;

typedef struct sr_plan sr_plan;
struct sr_plan {
    sr_shot shot;
    sr_lighting lighting;
    sr_atmosphere air;
    sr_model_particles models;
    sr_backdrop backdrop; /* filled in by the rasteriser */
    sr_plan *mirror;      /* kept from frame to frame, and in use if `mirrors` */
    bool mirrors;
    int shrink;         /* of a mirror image against its frame; else 0 */
    sr_rgba background; /* in the blending space, with no coverage */
    SR_ARRAY(sr_pass) passes;
    /* These keep their memory from frame to frame, so `count` is how many exist, not how many are in use. */
    SR_ARRAY(sr_draw_batch) batches;
    SR_ARRAY(sr_image_buffer) buffers;
};

void sr_plan_start(sr_plan *plan, const sr_draw_scene *scene, sr_render_settings settings);
void sr_plan_release(sr_plan *plan);

/* `frame_seconds` is the scene time that a frame lasts. The plan keeps nothing that belongs to the simulation. */
void sr_plan_frame(sr_plan *plan, const sr_slice *slices, size_t slice_count, double seconds, double frame_seconds,
                   sr_pool *pool);
