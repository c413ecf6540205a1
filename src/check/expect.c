#include "check/expect.h"

#include "base/file.h"
#include "base/text.h"
#include "check/seam.h"
#include "render/inspector.h"

#include <math.h>
#include <string.h>

/* One expectation, and what has been found of it. */
typedef struct {
    const sr_expectation *wanted;
    bool due;    /* at the moment being looked at */
    bool covers; /* the emitter being visited */
    int64_t alive;
    sr_particle stray; /* the first outside the box; it has no emitter if there is none */
    const char *failure;
    int64_t frame; /* of the failure, or negative if that is between frames */
} expectation_state;

typedef struct {
    sr_arena *arena;
    const sr_scene *scene;
    const sr_scene_facts *facts;
    expectation_state *states;
    size_t count;
    const char *emitter; /* being visited */
} expectation_run;

/* A name stands for that emitter, and for its namesake in every cue: "core" is also "sparks#2/core". */
static bool covers(const sr_expectation *wanted, const char *emitter)
{
    if (!wanted->emitter)
        return true;
    const size_t whole = strlen(emitter), part = strlen(wanted->emitter);
    return part <= whole && strcmp(emitter + whole - part, wanted->emitter) == 0 &&
           (part == whole || emitter[whole - part - 1] == '/');
}

/* A mistyped name or time would find no particle, and so would pass `empty` and `inside` for ever. These are not
 * errors of loading, since --duration can cause them in a render that never looks at `expect`. */
static bool can_evaluate(const expectation_run *self, const sr_expectation *wanted, const char *const *names,
                         size_t count, sr_error *error)
{
    const double length = sr_frame_seconds(self->facts, self->facts->frames);
    if (wanted->at > length + sr_frame_seconds(self->facts, 1) / 2)
        return sr_fail(error, SR_BAD_INPUT, wanted->where, "\"at\" is %g s, but the clip ends at %g s", wanted->at,
                       length);
    if (!wanted->emitter)
        return true;
    for (size_t i = 0; i < count; i++)
        if (covers(wanted, names[i]))
            return true;
    sr_suggestion suggestion = {.typed = wanted->emitter};
    for (size_t i = 0; i < count; i++)
        sr_suggest(&suggestion, sr_path_last_name(names[i]));
    return sr_fail(error, SR_BAD_INPUT, wanted->where, "unknown emitter \"%s\" in \"expect\"%s", wanted->emitter,
                   sr_suggestion_hint(&suggestion));
}

static bool is_inside(const sr_expectation *box, const float position[3])
{
    for (int axis = 0; axis < 3; axis++)
        if (!(position[axis] >= box->low[axis] && position[axis] <= box->high[axis]))
            return false;
    return true;
}

static void count_particle(void *context, const sr_particle *particle)
{
    expectation_run *self = context;
    const bool new_emitter = particle->emitter != self->emitter;
    self->emitter = particle->emitter;
    for (expectation_state *one = self->states; one < self->states + self->count; one++) {
        if (new_emitter)
            one->covers = one->due && covers(one->wanted, particle->emitter);
        if (!one->covers)
            continue;
        one->alive++;
        if (one->wanted->claim == SR_EXPECT_INSIDE && !one->stray.emitter &&
            !is_inside(one->wanted, particle->position)) {
            one->stray = *particle;
            one->stray.emitter = sr_arena_printf(self->arena, "%s", particle->emitter);
        }
    }
}

static void fail(sr_arena *arena, expectation_state *one, int64_t frame, const char *cause)
{
    sr_error placed = {0};
    sr_error_set(&placed, SR_BAD_INPUT, one->wanted->where, "%s", cause);
    one->failure = sr_arena_printf(arena, "%s", placed.message);
    one->frame = frame;
}

/* What is wrong at the moment just counted, or NULL. */
static const char *find_fault(sr_arena *arena, const expectation_state *one)
{
    const sr_expectation *wanted = one->wanted;
    const float *position = one->stray.position;
    if (one->stray.emitter)
        return sr_arena_printf(arena, "expected inside the box, but a particle of \"%s\" is at [%g, %g, %g]",
                               one->stray.emitter, position[0], position[1], position[2]);
    const double fewest = ceilf(wanted->low[0]), most = floorf(wanted->high[0]), alive = (double)one->alive;
    if (wanted->claim == SR_EXPECT_INSIDE || (alive >= fewest && alive <= most))
        return NULL;
    const char *range = most == 0        ? "no"
                        : fewest == most ? sr_arena_printf(arena, "%.0f", most)
                                         : sr_arena_printf(arena, "%.0f to %.0f", fewest, most);
    const char *whose = wanted->emitter ? sr_arena_printf(arena, " of \"%s\"", wanted->emitter) : "";
    return sr_arena_printf(arena, "expected %s particle%s%s, but found %.0f", range,
                           fewest == 1 && most == 1 ? "" : "s", whose, alive);
}

/* A negative frame stands for a moment that an expectation names. */
static bool is_due(const expectation_run *self, const expectation_state *one, int64_t frame, double seconds)
{
    const sr_expectation *wanted = one->wanted;
    if (one->failure || wanted->claim == SR_EXPECT_SEAMLESS)
        return false;
    if (wanted->at >= 0 || frame < 0)
        return frame < 0 && wanted->at == seconds;
    return wanted->claim != SR_EXPECT_EMPTY || frame == self->facts->frames - 1;
}

static bool look(expectation_run *self, sr_inspector *inspector, int64_t frame, double seconds, sr_error *error)
{
    bool any = false;
    for (expectation_state *one = self->states; one < self->states + self->count; one++) {
        one->due = is_due(self, one, frame, seconds);
        one->alive = 0;
        any = any || one->due;
    }
    if (!any)
        return true;
    self->emitter = NULL;
    if (!sr_inspector_seek(inspector, seconds, error))
        return false;
    sr_inspector_list(inspector, count_particle, self, NULL);
    for (expectation_state *one = self->states; one < self->states + self->count; one++) {
        const char *fault = one->due ? find_fault(self->arena, one) : NULL;
        if (fault)
            fail(self->arena, one, frame,
                 frame < 0 ? sr_arena_printf(self->arena, "%s at %g s", fault, seconds)
                           : sr_arena_printf(self->arena, "%s in frame %lld (%g s)", fault, (long long)frame, seconds));
    }
    return true;
}

static bool evaluate_particles(expectation_run *self, sr_pool *pool, sr_error *error)
{
    sr_inspector *inspector = sr_inspector_new(self->scene, false, pool);
    bool ok = true;
    for (size_t i = 0; ok && i < self->count; i++)
        ok = self->states[i].wanted->at < 0 || look(self, inspector, -1, self->states[i].wanted->at, error);
    for (int64_t frame = 0; ok && frame < self->facts->frames; frame++)
        ok = look(self, inspector, frame, sr_frame_seconds(self->facts, frame), error);
    sr_inspector_free(&inspector);
    return ok;
}

static bool evaluate_seam(const expectation_run *self, expectation_state *one, sr_render_context *render_context,
                          sr_error *error)
{
    const char *seam = NULL;
    if (!sr_seam_find(self->arena, self->scene, render_context, &seam, error))
        return false;
    if (seam)
        fail(self->arena, one, -1, sr_arena_printf(self->arena, "expected no seam, but %s", seam));
    return true;
}

static void record(const expectation_run *self, sr_check_result *result)
{
    const char **failures = sr_arena_alloc(self->arena, self->count, sizeof *failures);
    result->failed_expectations = failures;
    result->failed_expectation_count = 0;
    for (const expectation_state *one = self->states; one < self->states + self->count; one++) {
        if (!one->failure)
            continue;
        failures[result->failed_expectation_count++] = one->failure;
        if (result->failed_expectation_count > 1 || (result->verdict != SR_VERDICT_SAME && !result->updated))
            continue;
        result->verdict = SR_VERDICT_EXPECTATION;
        result->message = one->failure;
        result->first_frame = one->frame;
        result->count_before = result->count_after = -1;
        result->emitter = one->stray.emitter ? one->stray.emitter : sr_arena_text(self->arena, one->wanted->emitter);
    }
}

bool sr_expect_evaluate(sr_arena *arena, const sr_scene *scene, sr_render_context *render_context,
                        sr_check_result *result, sr_error *error)
{
    expectation_run self = {arena, scene, sr_scene_describe(scene), .count = scene->expectation_count};
    const sr_expectation *list = scene->expectations;
    if (!self.count)
        return true;
    self.states = sr_arena_alloc(arena, self.count, sizeof(expectation_state));
    size_t name_count = 0;
    const char *const *names = sr_scene_emitters(scene, arena, &name_count);
    for (size_t i = 0; i < self.count; i++) {
        self.states[i].wanted = &list[i];
        if (!can_evaluate(&self, &list[i], names, name_count, error) ||
            (list[i].claim == SR_EXPECT_SEAMLESS && !evaluate_seam(&self, &self.states[i], render_context, error)))
            return false;
    }
    if (!evaluate_particles(&self, sr_render_context_pool(render_context), error))
        return false;
    record(&self, result);
    return true;
}
