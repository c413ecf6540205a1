/* Where particles are born. A shape is one file here and one row in shape.c. */
#pragma once

#include "scene/keys.h"

typedef struct {
    sr_lanes random[3];   /* given: uniform in [0, 1). Under `even` the first two form a lattice */
    sr_lanes position[3]; /* relative to the emitter; 0 to begin with */
    sr_lanes outward[3];  /* the way out of the shape there; of any length */
    sr_lanes *color;      /* given: the four columns behind `source`, which a shape with colours overwrites */
    /* Given as false. A shape that has no place for some particles sets it, and says which: they die unseen. */
    bool any_barren, barren[SR_BLOCK];
} sr_shape_points;

typedef struct {
    sr_kind kind;
    void (*place)(const void *settings, const sr_block *block, sr_shape_points *points);
    /* Called once the settings are bound from `from`. May be NULL. */
    bool (*prepare)(void *settings, sr_scoped from, sr_where where, sr_error *error);
    bool colored; /* it sets `source` */
} sr_shape_kind;

extern const sr_shape_kind sr_shape_point, sr_shape_line, sr_shape_box, sr_shape_disc, sr_shape_ring, sr_shape_sphere,
    sr_shape_cone, sr_shape_polygon, sr_shape_path, sr_shape_model, sr_shape_image, sr_shape_text;
extern const sr_kind *const sr_shapes[];
