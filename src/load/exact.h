/* A number that keeps double precision if it is constant: ten minutes in, a float can miss its frame. */
#pragma once

#include "scene/keys.h"

typedef struct {
    sr_value value;
    double constant; /* or else its lower bound */
} sr_exact;

/* Fills `constant`, once `value` is bound from this key of `map`. */
void sr_exact_resolve(sr_exact *exact, sr_scoped map, const char *key);
double sr_exact_eval(const sr_exact *exact, sr_instant instant);
