#include "load/cues/expand.h"

enum { MOST_EMITTERS = 2 * 1000 * 1000, MOST_NAMED = 20 };

/* Sums of seconds round, and an instance that falls on an end must not slip in before it. */
#define INSTANT 1e-9

typedef struct {
    sr_loader *loader;
    double until, period;
    size_t instances, emitters;
    sr_error *error;
    size_t omitted; /* cues that the loop is too short for */
    const char *omitted_names;
} expansion;

/* An instance, and the scene times at which its births and its own cues stop. */
typedef struct {
    sr_effect_instance instance;
    double stop;     /* by the `duration` of a cue */
    double loop_end; /* after one period of a loop */
} expanded_cue;

static sr_vec flip_if(bool flip, sr_vec a)
{
    return (sr_vec){a.x, flip ? -a.y : a.y, a.z};
}

static void place_in_space(sr_effect_instance *self, const sr_effect_instance *parent, const sr_cue *cue,
                           sr_instant instant)
{
    const sr_document *outer = sr_document_of(parent), *inner = cue->document;
    const bool flip = outer->scope.pixels != inner->scope.pixels;
    const float units = outer->units == inner->units ? 1
                        : inner->units == SR_PIXELS  ? 1.0f / SR_PIXELS_A_METRE
                                                     : SR_PIXELS_A_METRE;
    const sr_vec degrees = sr_eval_at(&cue->rotation, instant);
    const sr_basis aim = sr_value_is(&cue->rotation, 0)
                             ? parent->rotation
                             : sr_basis_mul(parent->rotation, sr_basis_from_degrees(degrees));
    /* The same turn, as seen from a space whose y runs the other way. */
    self->rotation =
        (sr_basis){flip_if(flip, aim.x), sr_scale(flip_if(flip, aim.y), flip ? -1 : 1), flip_if(flip, aim.z)};
    self->flipped = parent->flipped != flip;
    self->scale = parent->scale * sr_eval_at(&cue->scale, instant).x * units;
    self->position = sr_instance_point(parent, sr_eval_at(&cue->position, instant));
    if (flip && inner->scope.pixels)
        self->position = sr_instance_point(
            self, (sr_vec){(float)inner->camera.scene_width / -2, (float)inner->camera.scene_height / -2, 0});
}

/* Applies a cued scene's own prewarm and time_scale. */
static void apply_clock(sr_arena *arena, sr_effect_instance *self, const sr_clock *own)
{
    if (!own->ramp) {
        self->pace *= own->pace;
        self->at -= own->start / self->pace;
        return;
    }
    const sr_clock clock = {self->clock, self->at, self->pace, own->start, own->ramp};
    self->clock = sr_arena_copy(arena, &clock, sizeof clock);
    self->at = 0;
    self->pace = 1;
}

/* In a loop, an instance has one period's worth of births. One that ends by itself plays out across the seam; one
 * that does not is stopped there, or as much sooner as it had a head start. */
static double loop_end_of(const expansion *work, const expanded_cue *self)
{
    if (work->period == 0)
        return INFINITY;
    const double origin = sr_instance_when(&self->instance, 0);
    if (!sr_document_of(&self->instance)->endless || isfinite(self->stop))
        return origin + work->period;
    return (self->instance.shown_from > 0 ? 0 : fmin(origin, 0)) + work->period;
}

sr_instant sr_cue_instant(const sr_effect_instance *outer, const sr_cue *cue, int64_t index, double *pace)
{
    sr_instant instant = {(double)index * cue->every,
                          outer->seed,
                          sr_hash(sr_hash(outer->seed, cue->identity), (uint32_t)index),
                          .index = (float)index,
                          .count = (float)fmax((double)cue->repeat, 0),
                          .clip = outer->clip};
    instant.seconds += sr_exact_eval(&cue->at, instant);
    *pace = sr_exact_eval(&cue->time_scale, instant);
    instant.seconds -= cue->lead / *pace;
    return instant;
}

static expanded_cue instantiate(const expansion *work, const expanded_cue *parent, const sr_cue *cue, int64_t index)
{
    const sr_effect_instance *outer = &parent->instance;
    const sr_document *document = cue->document;
    double pace = 1;
    const sr_instant instant = sr_cue_instant(outer, cue, index, &pace);

    const uint32_t pinned = index ? sr_hash(sr_seed_hash(cue->seed), (uint32_t)index) : sr_seed_hash(cue->seed);
    const double begins = fmax(sr_instance_when(outer, instant.seconds), outer->shown_from);
    expanded_cue self = {{.effect = &document->effect,
                          .seed = cue->seeded ? pinned : sr_hash(instant.key, sr_seed_hash(document->seed)),
                          .at = outer->at + instant.seconds / outer->pace,
                          .pace = outer->pace * pace,
                          .clock = outer->clock,
                          .cue = cue,
                          /* What is there from the start is there before it too, which a loop needs. */
                          .shown_from = begins > 0 ? begins : -INFINITY},
                         .stop = fmin(parent->stop, cue->duration > 0
                                                        ? sr_instance_when(outer, instant.seconds + cue->duration)
                                                        : INFINITY)};
    sr_arena *arena = work->loader->arena;
    self.instance.name = cue->repeat == 1
                             ? sr_arena_printf(arena, "%s%s/", outer->name, cue->name)
                             : sr_arena_printf(arena, "%s%s[%lld]/", outer->name, cue->name, (long long)index);
    apply_clock(arena, &self.instance, &document->clock);
    place_in_space(&self.instance, outer, cue, instant);
    self.loop_end = loop_end_of(work, &self);
    return self;
}

static bool expand(expansion *work, expanded_cue *self);

static void omit(expansion *work, const expanded_cue *parent, const sr_cue *cue, int64_t index)
{
    if (work->omitted++ >= MOST_NAMED)
        return;
    sr_arena *arena = work->loader->arena;
    work->omitted_names = sr_arena_printf(
        arena, "%s%s\"%s%s\"%s", work->omitted_names, work->omitted > 1 ? ", " : "", parent->instance.name, cue->name,
        index ? sr_arena_printf(arena, " from its instance %lld on", (long long)index + 1) : "");
}

static bool expand_cue(expansion *work, const expanded_cue *parent, const sr_cue *cue)
{
    const bool endless = cue->repeat < 0;
    const double first = cue->at.constant - cue->lead / cue->time_scale.constant;
    double end = fmin(parent->stop, parent->loop_end) - INSTANT;
    if (endless && work->period > 0)
        end = fmin(end, sr_instance_when(&parent->instance, first) + work->period - INSTANT);
    for (int64_t index = 0; endless || index < cue->repeat; index++) {
        const double earliest = sr_instance_when(&parent->instance, first + (double)index * cue->every);
        if (earliest >= end && earliest < parent->stop - INSTANT && (!endless || index == 0))
            omit(work, parent, cue, index);
        if (earliest >= end || (endless && isinf(end) && earliest > work->until))
            break;
        work->emitters += cue->document->effect.emitter_count;
        if (++work->instances > SR_MAX_INSTANCES || work->emitters > MOST_EMITTERS)
            return sr_fail(work->error, SR_BAD_INPUT, cue->where,
                           "with their repeats, cues pass the limit of %d instances, or of %d emitters among them",
                           SR_MAX_INSTANCES, MOST_EMITTERS);
        expanded_cue next = instantiate(work, parent, cue, index);
        if (next.instance.shown_from < parent->stop - INSTANT && !expand(work, &next))
            return false;
    }
    return true;
}

static bool expand(expansion *work, expanded_cue *self)
{
    const sr_document *document = sr_document_of(&self->instance);
    self->instance.last_birth = sr_instance_time(&self->instance, fmin(self->stop, self->loop_end));
    self->instance.clip = sr_clip_clock_of(work->loader->scene, &self->instance);
    SR_PUSH(work->loader->scene->instances, self->instance);
    for (size_t i = 0; i < document->cue_count; i++)
        if (!expand_cue(work, self, &document->cues[i]))
            return false;
    return true;
}

bool sr_cues_expand(sr_loader *loader, double until, double period, sr_error *error)
{
    sr_scene *scene = loader->scene;
    expansion work = {loader, until, period, .error = error, .omitted_names = ""};
    expanded_cue top = {{&scene->top->effect, sr_seed_hash(scene->top->seed), .pace = 1, .rotation = SR_NO_ROTATION,
                         .scale = 1, .shown_from = -INFINITY, .name = ""},
                        INFINITY,
                        period > 0 ? period : INFINITY};
    scene->instances.count = 0;
    if (!expand(&work, &top))
        return false;
    const char *rest =
        work.omitted > MOST_NAMED ? sr_arena_printf(loader->arena, " and %zu more", work.omitted - MOST_NAMED) : "";
    if (work.omitted)
        SR_PUSH(loader->warnings,
                sr_arena_printf(loader->arena, "the loop ends before these cues start, and leaves them out: %s%s",
                                work.omitted_names, rest));
    return true;
}
