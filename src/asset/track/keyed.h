/* One animated property, as files store it. */
#pragma once

#include "base/vector.h"

#include <stddef.h>

typedef enum { SR_KEYS_LINEAR, SR_KEYS_ANGLES, SR_KEYS_STEP, SR_KEYS_CUBIC } sr_keyed_way;

/* Start as {0}, which has no keys. Angles are degrees, and take the shorter way. Four parts are a quaternion. */
typedef struct {
    double *times;
    float *values; /* `width` for each key; a cubic one has the slope in, the value and the slope out */
    size_t count;
    int width;
    sr_keyed_way way;
} sr_keyed;

/* A step comes this much early, so that rounding cannot put a frame before its own key. */
#define SR_STEP_LEAD 1e-3

/* With no keys, `value` stays as it is. The ends hold. */
void sr_keyed_at(const sr_keyed *keyed, double at, float *value);
sr_vec sr_keyed_vector(const sr_keyed *keyed, double at, sr_vec otherwise);
