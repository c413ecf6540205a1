/* What a scene's `expect` list asserts. Loading only reads it; check/expect.c tries it. */
#pragma once

#include "load/compiled.h"

typedef enum { SR_EXPECT_COUNT, SR_EXPECT_INSIDE, SR_EXPECT_EMPTY, SR_EXPECT_SEAMLESS } sr_expectation_kind;

typedef struct sr_expectation {
    sr_expectation_kind claim;
    sr_where where;
    const char *emitter;   /* NULL for all of them */
    sr_scoped moment;      /* `at`, as written */
    double at;             /* seconds of the clip, or negative if the scene names no moment */
    float low[3], high[3]; /* a count's range, in the first of each; or a box's corners */
} sr_expectation;

/* Ends with NULL. */
extern const sr_kind *const sr_expectation_kinds[];
/* What every kind takes, bound into an sr_expectation. */
extern const sr_key sr_expectation_keys[];

/* Gives the scene the top document's list. */
bool sr_expectations_read(sr_scene *scene, const sr_items *list, sr_error *error);
