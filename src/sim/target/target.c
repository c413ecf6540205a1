#include "sim/target/target.h"

#include "base/maths.h"
#include "scene/key_values.h"
#include "sim/columns.h"

static const float usual_interval = 3; /* seconds from one arrival to the next */

static const char *const pairings[] = {
    [SR_PAIR_AUTO] = "auto", [SR_PAIR_RANDOM] = "random", [SR_PAIR_NEAR] = "near", NULL};

#define FIELD(name) offsetof(sr_target_settings, name)

const sr_key sr_target_keys[] = {
    {"by", SR_NUMBER, FIELD(by), SR_WHEN_DRAWN, .unit = "s",
     .help = "the time at which the particle is in its place; by default 3, or 3 s after the target before"},
    {"over", SR_NUMBER, FIELD(over), SR_WHEN_DRAWN, .unit = "s", .preset = "forever", .max = INFINITY,
     .help = "how long before that it starts on its way. `forever` is from its birth, or half the time since the "
             "target before"},
    {"position", SR_VECTOR, FIELD(position), SR_AT_BIRTH, .unit = "m", .preset = "[0, 0, 0]",
     .help = "of the shape's middle"},
    {"rotation", SR_VECTOR, FIELD(rotation), SR_AT_BIRTH, .unit = "degrees",
     .help = "turns the shape about x, then y, then z"},
    {"color", SR_COLOR, FIELD(color), SR_AT_BIRTH,
     .help = "the particle's `source` there; it tints an image or a model"},
    {"pair", SR_CHOICE, FIELD(pair), .choices = pairings, .preset = "auto",
     .help = "who gets which place: `near` keeps neighbours together. `auto` is that in a series, or else `random`"},
    {0},
};

bool sr_targets_prepare(const sr_items *targets, sr_error *error)
{
    if (targets->count > SR_MAX_TARGETS)
        return sr_fail(error, SR_BAD_INPUT, sr_target_at(targets, SR_MAX_TARGETS)->where,
                       "\"target\" lists at most %d shapes", SR_MAX_TARGETS);
    float earliest = -INFINITY;
    for (size_t i = 0; i < targets->count; i++) {
        sr_target_settings *settings = sr_target_at(targets, i)->common;
        if (settings->pair == SR_PAIR_AUTO && targets->count > 1)
            settings->pair = SR_PAIR_NEAR;
        if (i == 0 && !settings->by.width)
            settings->by = (sr_value){.width = 1, .low = {usual_interval}, .high = {usual_interval}};
        if (settings->by.width && settings->by.high[0] <= earliest)
            return sr_fail(error, SR_BAD_INPUT, settings->by.where,
                           "targets come in order of time, so this \"by\" must be later than %g", earliest);
        earliest = settings->by.width ? settings->by.low[0] : earliest + usual_interval;
    }
    return true;
}

double sr_targets_end(const sr_items *targets)
{
    double end = 0;
    for (size_t i = 0; i < targets->count; i++) {
        const sr_value *by = &sr_target_settings_at(targets, i)->by;
        end = by->width ? fmax(end, by->high[0]) : end + usual_interval;
    }
    return end;
}

SR_PUBLIC_KERNEL(sr_target_timing,
                 (const sr_items *targets, size_t index, const sr_block *block, sr_lanes *by, sr_lanes *seconds),
                 (targets, index, block, by, seconds))
{
    const sr_target_settings *settings = sr_target_settings_at(targets, index);
    const int lanes = block->lanes;
    const float *t = block->input[SR_IN_T], *age = block->input[SR_IN_AGE];
    sr_lanes arrival, over;
    if (settings->by.width)
        sr_eval(&settings->by, block, &arrival);
    else
        for (int i = 0; i < lanes; i++)
            arrival[i] = (*by)[i] + usual_interval;
    sr_eval(&settings->over, block, &over);
    if (index > 0 && isinf(settings->over.low[0]))
        for (int i = 0; i < lanes; i++)
            over[i] = (arrival[i] - (*by)[i]) / 2;
    SR_INDEPENDENT
    for (int i = 0; i < lanes; i++) {
        (*by)[i] = arrival[i];
        (*seconds)[i] = sr_max(sr_min(over[i], arrival[i] - t[i] + age[i]), 1e-6f);
    }
}

/* One target alone has no number in its path, as baselines of it have none. */
void sr_targets_describe(sr_key_values *values, const char *path, const sr_key *key, const void *owner)
{
    const sr_items *targets = (const sr_items *)((const char *)owner + key->offset);
    if (!targets->count)
        sr_key_values_add(values, path, 0, NULL, false);
    for (size_t i = 0; i < targets->count; i++) {
        const sr_chosen *target = sr_target_at(targets, i);
        const char *name = target->kind->name;
        const char *own = targets->count > 1 ? sr_arena_printf(values->arena, "%s.%zu", path, i) : path;
        sr_key_values_add(values, own, sr_fold_text(1, name), name, true);
        own = sr_arena_printf(values->arena, "%s.%s", own, name);
        sr_key_values_add_keys(values, own, target->kind->keys, target->settings, targets->sources[i]);
        sr_key_values_add_keys(values, own, key->keys, target->common, targets->sources[i]);
    }
}
