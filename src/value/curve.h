/* A value that passes through stops. */
#pragma once

#include "value/vocabulary.h"

typedef struct {
    float at;
    sr_term value;
    const sr_ease *ease; /* of the way into this stop */
} sr_stop;

typedef struct {
    const sr_stop *stops; /* `at` never falls; two stops in one place make a jump */
    size_t count;         /* at least 1 */
    bool repeat;          /* otherwise the first and last stops hold beyond the ends */
} sr_curve;

/* After a failure the curve is not looked at, so it may be unfinished. */
sr_term sr_curve_at(sr_graph *graph, sr_curve curve, sr_term x);
