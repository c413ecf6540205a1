#include "load/expectation.h"

typedef struct {
    sr_value first, second;
} limits;

static const sr_key count_keys[] = {
    {"range", SR_NUMBER, offsetof(limits, first), SR_ONCE, .required = true,
     .help = "a number, or the fewest and the most: 90..110"},
    {0},
};

static const sr_key inside_keys[] = {
    {"min", SR_VECTOR, offsetof(limits, first), .unit = "m", .required = true, .help = "the box's lowest corner"},
    {"max", SR_VECTOR, offsetof(limits, second), .unit = "m", .required = true, .help = "its highest corner"},
    {0},
};

static const sr_kind kinds[] = {
    [SR_EXPECT_COUNT] = {"count", "so many particles are alive, in every frame or `at` a time", count_keys,
                         sizeof(limits)},
    [SR_EXPECT_INSIDE] = {"inside", "each particle's centre is in a box, in every frame or `at` a time", inside_keys,
                          sizeof(limits)},
    [SR_EXPECT_EMPTY] = {"empty", "no particle is alive in the last frame, or `at` a time"},
    [SR_EXPECT_SEAMLESS] = {"seamless", "the clip can repeat with no jump"},
};

const sr_kind *const sr_expectation_kinds[] = {&kinds[SR_EXPECT_COUNT], &kinds[SR_EXPECT_INSIDE],
                                               &kinds[SR_EXPECT_EMPTY], &kinds[SR_EXPECT_SEAMLESS], NULL};

const sr_key sr_expectation_keys[] = {
    {"at", SR_RAW, offsetof(sr_expectation, moment), .unit = "s", .help = "the one moment of the clip to look at"},
    {"emitter", SR_TEXT, offsetof(sr_expectation, emitter), .refers = "emitters", .help = "look at this emitter alone"},
    {0},
};

static bool read_limits(sr_expectation *self, const limits *given, sr_error *error)
{
    if (self->claim == SR_EXPECT_COUNT) {
        self->low[0] = given->first.low[0];
        self->high[0] = given->first.high[0];
        return (self->low[0] >= 0 && isfinite(self->high[0]) && ceilf(self->low[0]) <= self->high[0]) ||
               sr_fail(error, SR_BAD_INPUT, given->first.where,
                       "a count is a whole number from 0 up, or a range that holds one, such as 90..110");
    }
    for (int axis = 0; self->claim == SR_EXPECT_INSIDE && axis < 3; axis++) {
        self->low[axis] = given->first.low[axis];
        self->high[axis] = given->second.low[axis];
        if (!(self->low[axis] <= self->high[axis]))
            return sr_fail(error, SR_BAD_INPUT, given->first.where, "the box's \"min\" is above its \"max\" in %c",
                           'x' + axis);
    }
    return true;
}

static bool read_expectation(sr_expectation *self, const sr_chosen *chosen, sr_error *error)
{
    static const sr_key at = {"at", SR_REAL, .max = SR_MAX_SECONDS};
    *self = *(const sr_expectation *)chosen->common;
    self->claim = (sr_expectation_kind)(chosen->kind - kinds);
    self->where = chosen->where;
    self->at = -1;
    if (self->claim == SR_EXPECT_SEAMLESS && (self->moment.node || self->emitter))
        return sr_fail(error, SR_BAD_INPUT, self->where,
                       "\"seamless\" is about the whole clip, and takes no \"at\" or \"emitter\"");
    return sr_bind_key(&at, &self->at, self->moment, "\"expect\"", "", error) &&
           read_limits(self, chosen->settings, error);
}

bool sr_expectations_read(sr_scene *scene, const sr_items *list, sr_error *error)
{
    sr_expectation *all = sr_arena_alloc(scene->arena, list->count, sizeof *all);
    scene->expectations = all;
    scene->expectation_count = list->count;
    for (size_t i = 0; i < list->count; i++)
        if (!read_expectation(&all[i], (const sr_chosen *)list->items + i, error))
            return false;
    return true;
}
