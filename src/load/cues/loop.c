/* A clip that repeats with no seam: one period's births, shown at t, t + P, t + 2P... together. */
#include "load/cues/expand.h"

#include "scene/bind.h"
#include "sim/emitter_keys.h"
#include "sim/gas/gas.h"
#include "sim/shape/shape.h"

enum { MOST_COPIES = 1000, MOST_INSTANCES = 2 * SR_MAX_INSTANCES, LIVES_SAMPLED = 2048, MOST_WARNINGS = 10 };

/* In scene seconds: how long a gas has run at a loop's start, at least, and the longest dissolve. */
#define LEAST_PREWARM 1.0
#define LONGEST_DISSOLVE 0.5

static void warn(sr_loader *loader, const char *subject, const char *fault)
{
    sr_scene *scene = loader->scene;
    const char *text = sr_arena_printf(loader->arena, "%s %s, so the loop may show a seam", subject, fault);
    if (!scene->facts.seam)
        scene->facts.seam = sr_arena_printf(loader->arena, "%s %s", subject, fault);
    for (size_t i = 0; i < loader->warnings.count; i++)
        if (i == MOST_WARNINGS || strcmp(loader->warnings.items[i], text) == 0)
            return;
    SR_PUSH(loader->warnings, text);
}

/* A period as some values see it: those of the scene, or those of an instance. */
typedef struct {
    double from, length;
    uint32_t seed;
    bool periodic; /* its noise repeats */
} cycle;

static bool returns(const sr_value *value, cycle lap, bool degrees)
{
    if (!(value->reads & SR_READS(SR_IN_T)))
        return true;
    sr_instant probe = {lap.from, lap.seed, lap.seed, .period = lap.periodic ? (float)lap.length : 0};
    const sr_vec first = sr_eval_at(value, probe);
    probe.seconds += lap.length;
    sr_vec gap = sr_sub(sr_eval_at(value, probe), first);
    if (degrees)
        gap = (sr_vec){remainderf(gap.x, 360), remainderf(gap.y, 360), remainderf(gap.z, 360)};
    return sr_length(gap) <= 1e-3f * sr_max(sr_length(first), 1);
}

/* Looks at the values of `target` that `keys` describes; with `names`, only at those. */
static void check_return(sr_loader *loader, const char *what, const sr_key *keys, const void *target,
                         const char *const *names, cycle lap)
{
    for (const sr_key *key = keys; key->name; key++) {
        bool wanted = !names;
        for (size_t i = 0; names && names[i]; i++)
            wanted = wanted || strcmp(names[i], key->name) == 0;
        const bool degrees = key->unit && strcmp(key->unit, "degrees") == 0;
        if (wanted && sr_is_value_type(key->type) &&
            !returns((const sr_value *)((const char *)target + key->offset), lap, degrees))
            warn(loader, sr_arena_printf(loader->arena, "\"%s\" of %s", key->name, what),
                 "does not return to where it began");
    }
}

static void check_camera(sr_loader *loader, const sr_camera *camera, cycle lap)
{
    check_return(loader, "the camera", sr_camera_keys, camera, NULL, lap);
    check_return(loader, "the camera's frame", sr_framing_keys, &camera->frame, NULL, lap);
    check_return(loader, "the camera's orbit", sr_orbit_keys, &camera->orbit, NULL, lap);
    check_return(loader, "the camera's shake", sr_shake_keys, &camera->shake, NULL, lap);
    if (fabs(remainder(camera->orbit.speed * lap.length, 360)) > 0.01)
        warn(loader, "the camera's orbit",
             sr_arena_printf(loader->arena, "is not a whole turn, as it would be at %g degrees a second",
                             360 / lap.length));
}

/* How long a particle holds its place on average. min_alive fills a place only at the next tick. */
static double mean_occupancy(const sr_emitter *emitter, double period, double tick_rate)
{
    double sum = 0;
    for (uint32_t i = 0; i < LIVES_SAMPLED; i++) {
        const double life = sr_eval_at(&emitter->life, (sr_instant){period * i / LIVES_SAMPLED, 0, sr_mix(i)}).x;
        sum += emitter->min_alive ? fmax(ceil(life * tick_rate - 1e-4), 1) / tick_rate : life;
    }
    return sum / LIVES_SAMPLED;
}

/* Gives an emitter that runs all the way round a rate that fits a whole number of births into the period. Copies
 * cannot count one another's particles, so min_alive and max_alive become the rate that keeps so many alive. */
static void fit_rate(sr_loader *loader, sr_emitter *emitter, const char *what, double period, double tick_rate)
{
    const double occupancy = emitter->min_alive || emitter->max_alive ? mean_occupancy(emitter, period, tick_rate) : 1;
    const double least = (double)emitter->min_alive / occupancy;
    const double most = emitter->max_alive && occupancy > 0 ? (double)emitter->max_alive / occupancy : INFINITY;
    const double rate = fmin(fmax(emitter->rate.low[0], least), most);
    if (rate != fmin(fmax(emitter->rate.high[0], least), most)) {
        if (emitter->rate.low[0] < least || (emitter->rate.high[0] > most && emitter->rate.high[0] < 1e8f))
            warn(loader, what, "has min_alive or max_alive and a rate that varies");
        return;
    }
    if (rate == 0)
        return;
    const double births = fmax(fmin(round(rate * period), floor(most * period + 1e-4)), 1);
    /* A hair slow, so that no rounding lets in the birth that is the next period's first. */
    const float fitted = (float)(births / (period + 0.001 / tick_rate) * (1 - 0x1p-22));
    emitter->rate = (sr_value){1, .low = {fitted}, .high = {fitted}, .where = emitter->rate.where};
    emitter->min_alive = 0;
}

static void close_emitter(sr_loader *loader, sr_emitter *emitter, cycle lap, double tick_rate)
{
    static const char *const moving[] = {"position", "rotation", "direction", "heading", NULL};
    if (sr_emitter_births_end(emitter) < lap.length || !sr_value_is(&emitter->start, 0))
        return;
    const char *what = sr_arena_printf(loader->arena, "emitter \"%s\"", emitter->name);
    check_return(loader, what, sr_emitter_keys, emitter, moving, lap);
    /* A force that differs on the two sides of the seam shows only in a thread, where those born together stay so. */
    const sr_chosen *forces = emitter->forces.items;
    const size_t count = emitter->shape.kind == &sr_shape_point.kind ? emitter->forces.count : 0;
    for (const sr_chosen *force = forces; force < forces + count; force++)
        if (force->kind->keys)
            check_return(loader, sr_arena_printf(loader->arena, "the %s of %s", force->kind->name, what),
                         force->kind->keys, force->settings, NULL, lap);
    fit_rate(loader, emitter, what, lap.length, tick_rate);
}

static void close_instance(sr_loader *loader, sr_effect_instance *instance, double period)
{
    const sr_effect *effect = instance->effect;
    const double origin = sr_instance_when(instance, 0);
    if (instance->last_birth < sr_instance_time(instance, origin + period) - 1e-9)
        return;
    /* A cue that plays out within a period has no seam, and is left as it is. */
    bool periodic = !instance->cue || !effect->emitter_count;
    for (size_t i = 0; i < effect->emitter_count; i++)
        periodic = periodic || sr_emitter_births_end(effect->emitters[i]) >= instance->last_birth;
    const cycle lap = {0, instance->last_birth, instance->seed, periodic};
    instance->period = periodic ? (float)lap.length : 0;
    for (size_t i = 0; i < effect->emitter_count; i++)
        close_emitter(loader, effect->emitters[i], lap, effect->tick_rate);
    for (size_t i = 0; i < effect->object_count; i++)
        check_return(loader, sr_arena_printf(loader->arena, "object \"%s\"", effect->objects[i]->name), sr_object_keys,
                     effect->objects[i], NULL, lap);
}

static bool runs_for_ever(const sr_effect_instance *instance)
{
    const sr_effect *effect = instance->effect;
    bool lasts = (effect->gas_count || effect->interacts) && sr_document_of(instance)->endless;
    for (size_t i = 0; i < effect->emitter_count; i++)
        lasts |= effect->emitters[i]->interacts && isinf(effect->emitters[i]->life.low[0]);
    return instance->period > 0 && instance->shown_from < 0 && lasts;
}

/* Gases, flocks and piles do not add up as plain particles do. So the instance goes on, and at the loop's start the
 * copy that has run a period longer dissolves into the other. */
static void add_dissolving_copies(sr_scene *scene, sr_effect_instance copy, double from, double period)
{
    const double run = from - sr_instance_when(&copy, 0);
    copy.last_birth = INFINITY;
    copy.ahead = run < LEAST_PREWARM ? ceil((2 * LEAST_PREWARM - run) / period) * period : 0;
    copy.dissolve.from = from;
    copy.dissolve.seconds = fmin(period / 2, LONGEST_DISSOLVE);
    SR_PUSH(scene->simulated, copy);
    copy.ahead += period;
    copy.dissolve.out = true;
    SR_PUSH(scene->simulated, copy);
}

/* Adds a copy for each period in which something of an instance can be seen. */
static bool add_copies(sr_scene *scene, sr_effect_instance copy, double from, double period, sr_error *error)
{
    const sr_emitter *longest_lived = NULL;
    double end = 0;
    if (!sr_instance_last_death(&copy, &end, &longest_lived, error))
        return false;
    const sr_gas *gas = longest_lived ? longest_lived->feed.gas : NULL;
    if (isinf(end) && gas && isinf(gas->linger))
        return sr_fail(error, SR_BAD_INPUT, gas->where,
                       "gas \"%s\" cannot loop: it never empties. Give it a \"fade\" above 0", gas->name);
    if (isinf(end) && longest_lived && isinf(longest_lived->family_life))
        return sr_fail(error, SR_BAD_INPUT, longest_lived->where,
                       "emitter \"%s\" cannot loop: its particles, or those they spawn, live forever and would pile "
                       "up. Give them a \"life\" with an end, such as 10",
                       longest_lived->name);
    const double first = floor((sr_instance_begin(&copy) - from) / period);
    const double more = floor((end - from) / period) - first;
    if (!(more < MOST_COPIES) || (double)scene->simulated.count + more > MOST_INSTANCES)
        return sr_fail(error, SR_BAD_INPUT, scene->top->duration.node->where,
                       "the loop is too short: its particles outlive the limit of %d periods, or of %d among all its "
                       "cues; lengthen \"duration\" or shorten \"life\"",
                       MOST_COPIES, MOST_INSTANCES);
    for (int i = 0; i <= more; i++) {
        copy.ahead = (first + i) * period;
        SR_PUSH(scene->simulated, copy);
    }
    return true;
}

bool sr_loop_close(sr_loader *loader, double period, sr_error *error)
{
    sr_scene *scene = loader->scene;
    const sr_document *top = scene->top;
    const uint32_t seed = sr_seed_hash(top->seed);
    const double from = top->clock.start;
    scene->facts.loops = !sr_scene_waits(scene, 0);
    scene->draw_scene.camera.period = period;
    check_camera(loader, &top->camera, (cycle){from, period, seed, true});
    check_return(loader, "the scene", sr_scene_keys, top, NULL,
                 (cycle){0, sr_clock_read(scene->clock->outer, top->adjust.start + scene->loop_seconds), seed});
    if (scene->facts.loops && !loader->shot)
        check_return(loader, "\"adjust\"", sr_adjust_keys, &top->adjust, NULL, (cycle){0, scene->loop_seconds, seed});
    for (size_t i = 0; i < scene->instances.count; i++)
        close_instance(loader, &scene->instances.items[i], period);
    for (size_t i = 0; i < scene->instances.count; i++)
        if (runs_for_ever(&scene->instances.items[i]))
            add_dissolving_copies(scene, scene->instances.items[i], from, period);
        else if (!add_copies(scene, scene->instances.items[i], from, period, error))
            return false;
    return true;
}
