/* Where a force acts, and how strongly: what every force takes beside its own keys. */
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
} sr_region;

typedef struct {
    sr_falloff falloff;
    sr_region region;
    bool limited; /* by either */
} sr_force_limits;

extern const sr_key sr_force_limit_keys[];

/* `centre` is the force's own place, or NULL. */
bool sr_reach_prepare(sr_force_limits *limits, const sr_value *centre, sr_where where, sr_inputs *reads,
                      sr_error *error);

/* From 0 to 1 for each lane. */
void sr_reach_weigh(const sr_force_limits *limits, const sr_block *block, float *weight);
