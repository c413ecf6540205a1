/* The shapes that an emitter's particles gather into, one after another. */
#pragma once

#include "scene/keys.h"

enum { SR_PAIR_AUTO, SR_PAIR_RANDOM, SR_PAIR_NEAR };

/* The keys of a target beside its shape. */
typedef struct {
    sr_value by, over, position, rotation, color;
    int pair;
} sr_target_settings;

extern const sr_key sr_target_keys[];

/* `targets` holds sr_chosen, in all of these. */
static inline const sr_chosen *sr_target_at(const sr_items *targets, size_t index)
{
    return (const sr_chosen *)targets->items + index;
}

static inline const sr_target_settings *sr_target_settings_at(const sr_items *targets, size_t index)
{
    return sr_target_at(targets, index)->common;
}

/* Once prepared: whether places are shared out among the particles together, and not drawn by each alone. Particles
 * then keep a place and a colour for each target, and `target` and `source` change on the way. */
static inline bool sr_targets_paired(const sr_items *targets)
{
    return targets->count > 1 || (targets->count && sr_target_settings_at(targets, 0)->pair == SR_PAIR_NEAR);
}

bool sr_targets_prepare(const sr_items *targets, sr_error *error);
/* The time by which every particle is in its last place, or infinity. */
double sr_targets_end(const sr_items *targets);

/* When the particles of a block arrive at a target, and how long they take. The block's `target` must be that
 * target's place, and `by` must hold their arrival at the one before, if there is one. */
void sr_target_timing(const sr_items *targets, size_t index, const sr_block *block, sr_lanes *by, sr_lanes *seconds);

/* The `describe` of a key that holds targets. */
void sr_targets_describe(sr_key_values *values, const char *path, const sr_key *key, const void *owner);
