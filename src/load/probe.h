/* Evaluating a value at load, where there is no particle. */
#pragma once

#include "base/vector.h"
#include "value/value.h"

/* What the value may read. Every other input is 0. */
typedef struct {
    double seconds;
    uint32_t seed, key;
    float index, count, period;
} sr_probe;

/* Components that the value lacks are 0. */
sr_vec sr_probe_value(const sr_value *value, sr_probe probe);
