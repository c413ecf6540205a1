/* Plays cues out into one flat list of showings. */
#include "load/loaded.h"

#include "load/probe.h"

enum { MOST_EMITTERS_SHOWN = 2 * 1000 * 1000, MOST_NAMED = 20 };

/* Sums of seconds round, and a showing that falls on an end must not slip in before it. */
#define INSTANT 1e-9

typedef struct {
    sr_scene *scene;
    double until, period;
    size_t showings, emitters;
    sr_error *error;
    size_t left_out; /* cues that the loop is too short for */
    const char *their_names;
} staging;

/* An instance, and the scene times at which its births and its own cues stop. */
typedef struct {
    sr_effect_instance instance;
    double stop;     /* by the `duration` of a cue */
    double loop_end; /* after one period of a loop */
} showing;

static sr_vec flip_if(bool flip, sr_vec a)
{
    return (sr_vec){a.x, flip ? -a.y : a.y, a.z};
}

static void place_in_space(sr_effect_instance *self, const sr_effect_instance *holder, const sr_cue *cue,
                           sr_probe probe)
{
    const sr_document *outer = sr_document_of(holder), *inner = cue->document;
    const bool flip = outer->scope.pixels != inner->scope.pixels;
    const float units = outer->units == inner->units ? 1
                        : inner->units == SR_PIXELS  ? 1.0f / SR_PIXELS_A_METRE
                                                     : SR_PIXELS_A_METRE;
    const sr_vec degrees = sr_probe_value(&cue->rotation, probe);
    const sr_basis aim = sr_value_is(&cue->rotation, 0)
                             ? holder->rotation
                             : sr_basis_mul(holder->rotation, sr_basis_from_degrees(degrees));
    /* The same turn, as seen from a space whose y runs the other way. */
    self->rotation =
        (sr_basis){flip_if(flip, aim.x), sr_scale(flip_if(flip, aim.y), flip ? -1 : 1), flip_if(flip, aim.z)};
    self->flipped = holder->flipped != flip;
    self->scale = holder->scale * sr_probe_value(&cue->scale, probe).x * units;
    self->position = sr_instance_point(holder, sr_probe_value(&cue->position, probe));
    if (flip && inner->scope.pixels)
        self->position = sr_instance_point(
            self, (sr_vec){(float)inner->camera.scene_width / -2, (float)inner->camera.scene_height / -2, 0});
}

/* Applies a cued scene's own prewarm and time_scale. */
static void wind_clock(sr_arena *arena, sr_effect_instance *self, const sr_clock *own)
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

/* In a loop, a showing has one period's worth of births. One that ends by itself plays out across the seam; one
 * that does not is stopped there, or as much sooner as it had a head start. */
static double loop_end_of(const staging *work, const showing *self)
{
    if (work->period == 0)
        return INFINITY;
    const double origin = sr_instance_when(&self->instance, 0);
    if (!sr_document_of(&self->instance)->endless || isfinite(self->stop))
        return origin + work->period;
    return (self->instance.shown_from > 0 ? 0 : fmin(origin, 0)) + work->period;
}

static showing show(const staging *work, const showing *holder, const sr_cue *cue, int64_t index)
{
    const sr_effect_instance *outer = &holder->instance;
    const sr_document *document = cue->document;
    const uint32_t key = sr_hash(sr_hash(outer->seed, cue->identity), (uint32_t)index);
    sr_probe probe = {(double)index * cue->every, outer->seed, key, (float)index, (float)fmax((double)cue->repeat, 0)};
    probe.seconds += sr_exact_draw(&cue->at, probe);
    const double pace = sr_exact_draw(&cue->time_scale, probe);
    probe.seconds -= cue->lead / pace;

    const uint32_t pinned = index ? sr_hash(sr_seed_hash(cue->seed), (uint32_t)index) : sr_seed_hash(cue->seed);
    const double begins = fmax(sr_instance_when(outer, probe.seconds), outer->shown_from);
    showing self = {
        {.effect = &document->effect,
         .seed = cue->seeded ? pinned : sr_hash(key, sr_seed_hash(document->seed)),
         .at = outer->at + probe.seconds / outer->pace,
         .pace = outer->pace * pace,
         .clock = outer->clock,
         .cue = cue,
         /* What is there from the start is there before it too, which a loop needs. */
         .shown_from = begins > 0 ? begins : -INFINITY},
        .stop =
            fmin(holder->stop, cue->duration > 0 ? sr_instance_when(outer, probe.seconds + cue->duration) : INFINITY)};
    sr_arena *arena = work->scene->arena;
    self.instance.name = cue->repeat == 1
                             ? sr_arena_printf(arena, "%s%s/", outer->name, cue->name)
                             : sr_arena_printf(arena, "%s%s[%lld]/", outer->name, cue->name, (long long)index);
    wind_clock(arena, &self.instance, &document->clock);
    place_in_space(&self.instance, outer, cue, probe);
    self.loop_end = loop_end_of(work, &self);
    return self;
}

static bool stage(staging *work, showing *self);

static void leave_out(staging *work, const showing *holder, const sr_cue *cue, int64_t index)
{
    if (work->left_out++ >= MOST_NAMED)
        return;
    sr_arena *arena = work->scene->arena;
    work->their_names = sr_arena_printf(
        arena, "%s%s\"%s%s\"%s", work->their_names, work->left_out > 1 ? ", " : "", holder->instance.name, cue->name,
        index ? sr_arena_printf(arena, " from its showing %lld on", (long long)index + 1) : "");
}

static bool stage_cue(staging *work, const showing *holder, const sr_cue *cue)
{
    const bool endless = cue->repeat < 0;
    const double first = cue->at.constant - cue->lead / cue->time_scale.constant;
    double end = fmin(holder->stop, holder->loop_end) - INSTANT;
    if (endless && work->period > 0)
        end = fmin(end, sr_instance_when(&holder->instance, first) + work->period - INSTANT);
    for (int64_t index = 0; endless || index < cue->repeat; index++) {
        const double earliest = sr_instance_when(&holder->instance, first + (double)index * cue->every);
        if (earliest >= end && earliest < holder->stop - INSTANT && (!endless || index == 0))
            leave_out(work, holder, cue, index);
        if (earliest >= end || (endless && isinf(end) && earliest > work->until))
            break;
        work->emitters += cue->document->effect.emitter_count;
        if (++work->showings > SR_MAX_SHOWINGS || work->emitters > MOST_EMITTERS_SHOWN)
            return sr_fail(work->error, SR_BAD_INPUT, cue->where,
                           "with their repeats, cues pass the limit of %d showings, or of %d emitters among them",
                           SR_MAX_SHOWINGS, MOST_EMITTERS_SHOWN);
        showing next = show(work, holder, cue, index);
        if (next.instance.shown_from < holder->stop - INSTANT && !stage(work, &next))
            return false;
    }
    return true;
}

static bool stage(staging *work, showing *self)
{
    const sr_document *document = sr_document_of(&self->instance);
    self->instance.last_birth = sr_instance_time(&self->instance, fmin(self->stop, self->loop_end));
    SR_PUSH(work->scene->showings, self->instance);
    for (size_t i = 0; i < document->cue_count; i++)
        if (!stage_cue(work, self, &document->cues[i]))
            return false;
    return true;
}

bool sr_cues_stage(sr_scene *scene, double until, double period, sr_error *error)
{
    staging work = {scene, until, period, .error = error, .their_names = ""};
    showing top = {{&scene->top->effect, sr_seed_hash(scene->top->seed), .pace = 1, .rotation = SR_NO_ROTATION,
                    .scale = 1, .shown_from = -INFINITY, .name = ""},
                   INFINITY,
                   period > 0 ? period : INFINITY};
    scene->showings.count = 0;
    if (!stage(&work, &top))
        return false;
    if (work.left_out)
        SR_PUSH(scene->warnings,
                sr_arena_printf(scene->arena, "the loop ends before these cues start, and leaves them out: %s%s",
                                work.their_names,
                                work.left_out > MOST_NAMED
                                    ? sr_arena_printf(scene->arena, " and %zu more", work.left_out - MOST_NAMED)
                                    : ""));
    return true;
}

double sr_cues_end(const sr_scene *scene)
{
    double end = scene->top->endless ? INFINITY : 0;
    for (size_t i = 0; isfinite(end) && i < scene->showings.count; i++)
        end = fmax(end, sr_instance_end(&scene->showings.items[i]));
    return end;
}

bool sr_cues_repeat_for_ever(const sr_scene *scene)
{
    for (size_t i = 0; i < scene->showings.count; i++) {
        const sr_document *document = sr_document_of(&scene->showings.items[i]);
        for (size_t cue = 0; cue < document->cue_count; cue++)
            if (document->cues[cue].repeat < 0)
                return true;
    }
    return false;
}
