/* Where a force acts, and how strongly: the `falloff` and `region` that every force takes. */
#pragma once

#include "base/vector.h"
#include "scene/keys.h"

typedef struct {
    sr_value radius, position;
    int curve;
} sr_falloff;

typedef struct {
    sr_value box, sphere, position, rotation, soft;
    int side;
} sr_force_region;

typedef struct {
    sr_falloff falloff;
    sr_force_region region;
    bool limited; /* by either */
} sr_force_mask;

extern const sr_key sr_force_mask_keys[];

/* `centre` is the force's own `position`, or NULL. */
bool sr_force_mask_prepare(sr_force_mask *mask, const sr_value *centre, sr_where where, sr_inputs *reads,
                           sr_error *error);

/* From 0 to 1 for each lane. */
void sr_force_mask_eval(const sr_force_mask *mask, const sr_block *block, float *weight);
