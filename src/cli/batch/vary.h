/* --vary: "seed=1-8", "amount=0-10x2", "color=red,gold,cyan". Several make every combination. */
#pragma once

#include "cli/options.h"

typedef struct {
    const char *key;
    sr_texts values;
} sr_vary_axis;

typedef struct {
    const char *label;         /* "seed=2  color=red"; empty if nothing varies */
    const char *const *values; /* one for each --vary */
    sr_scene_options scene;
} sr_variant;

typedef struct {
    const sr_variant *items; /* the last --vary changes fastest */
    size_t count;
    size_t last_count;        /* how many values that one has */
    const sr_vary_axis *axes; /* one for each --vary */
} sr_variants;

/* Sets a key in a way that outranks the rest of the command line. `cell` is as for sr_tree_set. */
void sr_vary_set(sr_arena *arena, sr_scene_options *scene, const char *key, const char *value, const char *cell);

/* With no --vary there is one variant, `base` itself. Refuses more than `most`. The arena owns the result. */
bool sr_vary_expand(sr_arena *arena, sr_texts varies, const sr_scene_options *base, size_t most, sr_variants *variants,
                    sr_error *error);
