/* One frame as a list of passes, worked out from the particles with no help from GL. */
#pragma once

#include "base/pool.h"
#include "draw/quads.h"

/* What some of one emitter's particles come to. */
typedef struct {
    const sr_look *look;
    const sr_slice *slices; /* only while planning */
    size_t slice_count;
    sr_needs needs;
    sr_marks marks;
    sr_quads quads[SR_LEVELS];
    sr_speck_bins specks;
} sr_parcel;

typedef enum {
    SR_PASS_SPECKS,
    SR_PASS_LAYER,  /* quads on a clear layer, which is then laid on the picture */
    SR_PASS_DIRECT, /* quads on the picture so far, which the result replaces */
} sr_pass_kind;

typedef struct {
    sr_pass_kind kind;
    int level;
    bool covers;
    size_t first_parcel, past_parcel;
    sr_rect bounds; /* of its quads, in the level's pixels */
    sr_layer drawn; /* filled in by the rasteriser */
} sr_pass;

typedef struct {
    sr_shoot shoot;
    sr_grid grid; /* supersampled */
    double seconds;
    sr_view view;
    sr_rgba background; /* in the blending space, with no coverage */
    SR_ARRAY(sr_pass) passes;
    /* These keep their memory from frame to frame, so `count` is how many exist, not how many are in use. */
    SR_ARRAY(sr_parcel) parcels;
    SR_ARRAY(sr_sheet) sheets;
} sr_plan;

void sr_plan_start(sr_plan *plan, sr_shoot shoot);
void sr_plan_release(sr_plan *plan);

/* The plan keeps nothing that belongs to the simulation. */
void sr_plan_frame(sr_plan *plan, const sr_slice *slices, size_t slice_count, double seconds, sr_pool *pool);
