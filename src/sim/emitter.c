#include "sim/emitter.h"

#include "sim/force.h"
#include "sim/shape.h"
#include "sim/world/collide.h"

static const sr_key burst_keys[] = {
    {"count", SR_NUMBER, offsetof(sr_burst, count), SR_ONCE, .preset = "100", .max = SR_MAX_PARTICLES,
     .help = "particles born at once"},
    {"at", SR_NUMBER, offsetof(sr_burst, at), SR_ONCE, .unit = "s", .preset = "0", .max = 1e6, .help = "when"},
    {"every", SR_REAL, offsetof(sr_burst, every), .unit = "s", .min = 0.001, .max = 1e6,
     .help = "the time from one burst to the next, if it repeats"},
    {"repeat", SR_INTEGER, offsetof(sr_burst, repeat), .min = 1, .max = 1e9,
     .help = "how many bursts in all; with `every` alone they go on until `stop`"},
    {0},
};

#define FIELD(name) offsetof(sr_emitter, name)

const sr_key sr_emitter_keys[] = {
    {"rate", SR_NUMBER, FIELD(rate), SR_OVER_TIME, .unit = "1/s", .preset = "0", .max = 1e8,
     .help = "births a second, evenly spaced, the first at `start`"},
    {"start", SR_NUMBER, FIELD(start), SR_ONCE, .unit = "s", .preset = "0", .max = 1e6, .help = "when the rate begins"},
    {"stop", SR_NUMBER, FIELD(stop), SR_ONCE, .unit = "s", .max = 1e6, .help = "when the rate ends; by default never"},
    {"bursts", SR_ITEMS, FIELD(bursts), .keys = burst_keys, .item_size = sizeof(sr_burst),
     .help = "many births at one moment"},
    {"max_alive", SR_INTEGER, FIELD(max_alive), .min = 1, .max = SR_MAX_PARTICLES,
     .help = "births are dropped while this many are alive"},
    {"min_alive", SR_INTEGER, FIELD(min_alive), .max = SR_MAX_PARTICLES,
     .help = "each tick from `start` to `stop` tops the count up to this"},

    {"position", SR_VECTOR, FIELD(position), SR_AT_BIRTH, .unit = "m", .preset = "[0, 0, 0]",
     .help = "where the emitter is; it may move with t"},
    {"rotation", SR_VECTOR, FIELD(rotation), SR_AT_BIRTH, .unit = "degrees", .preset = "[0, 0, 0]",
     .help = "turns the shape and the launch about x, then y, then z"},
    {"shape", SR_KIND, FIELD(shape), .kinds = sr_shapes, .preset = "point",
     .help = "where around the emitter particles are born"},
    {"even", SR_FLAG, FIELD(even), .preset = "false",
     .help = "space places and directions evenly, like the stars of a shell, instead of at random"},

    {"life", SR_NUMBER, FIELD(life), SR_AFTER_PLACED, .unit = "s", .preset = "2", .max = INFINITY,
     .help = "how long a particle lives"},
    {"direction", SR_VECTOR, FIELD(direction), SR_AFTER_PLACED, .preset = "[0, 1, 0]", .pixel_preset = "[0, -1]",
     .help = "the axis of the launch; of any length"},
    {"heading", SR_NUMBER, FIELD(heading), SR_AFTER_PLACED, .unit = "degrees",
     .help = "the direction as an angle in the xy plane, from +x toward +y"},
    {"spread", SR_NUMBER, FIELD(spread), SR_AFTER_PLACED, .unit = "degrees", .preset = "25", .max = 180,
     .help = "the widest angle from the axis; 180 is every way. 0 if only a direction or heading is given"},
    {"flat", SR_FLAG, FIELD(flat), .preset = "false", .pixel_preset = "true",
     .help = "spread as a fan in the xy plane instead of a cone; always so with `heading`"},
    {"speed", SR_NUMBER, FIELD(speed), SR_AFTER_PLACED, .unit = "m/s", .preset = "1", .pixel_preset = "200",
     .help = "along the direction. 0 if only `velocity` or `outward` is given"},
    {"outward", SR_NUMBER, FIELD(outward), SR_AFTER_PLACED, .unit = "m/s", .help = "added speed away from the shape"},
    {"velocity", SR_VECTOR, FIELD(velocity), SR_AFTER_PLACED, .unit = "m/s", .help = "added to the launch"},
    {"forces", SR_KINDS, FIELD(forces), .kinds = sr_forces, .keys = sr_force_limit_keys,
     .item_size = sizeof(sr_force_limits), .help = "what acts on particles in flight"},
    {"collide", SR_ITEMS, FIELD(colliders), .keys = sr_collider_keys, .item_size = sizeof(sr_collider),
     .help = "the objects that particles hit, and what happens then"},
    {"clip", SR_GROUP, FIELD(clip), .keys = sr_clipping_keys, .help = "hides particles inside or outside a polygon"},

    {"size", SR_PAIR, FIELD(size), SR_WHEN_DRAWN, .unit = "m", .preset = "0.1", .pixel_preset = "24", .max = INFINITY,
     .help = "a diameter, or [width, height]"},
    {"angle", SR_NUMBER, FIELD(angle), SR_WHEN_DRAWN, .unit = "degrees", .preset = "0",
     .help = "turns the particle on the screen, from +x toward +y"},
    {"spin", SR_NUMBER, FIELD(spin), SR_WHEN_DRAWN, .unit = "degrees/s", .help = "adds spin times age to the angle"},
    {"color", SR_COLOR, FIELD(color), SR_WHEN_DRAWN, .preset = "white", .help = "the particle's colour"},
    {"alpha", SR_NUMBER, FIELD(alpha), SR_WHEN_DRAWN, .preset = "1", .help = "its opacity, held within 0 to 1"},
    {"offset", SR_VECTOR, FIELD(offset), SR_WHEN_DRAWN, .unit = "m",
     .help = "shows the particle this far from where it is simulated"},
    {0},
};

static bool given(sr_bound from, const char *key)
{
    return sr_node_get(from.node, key) != NULL;
}

/* A bare emitter sprays, so that it shows something. One that says how its particles leave gets only that. */
static void drop_unasked_launch(sr_emitter *emitter, sr_bound from)
{
    const sr_value zero = {.width = 1};
    const bool aimed = given(from, "direction") || given(from, "heading");
    if (aimed && !given(from, "spread"))
        emitter->spread = zero;
    if (!aimed && !given(from, "spread") && !given(from, "speed") &&
        (given(from, "velocity") || given(from, "outward")))
        emitter->speed = zero;
}

static void lay_out(sr_layout *layout, bool collides, sr_inputs reads)
{
    reads |=
        SR_READS(SR_IN_LIFE) | SR_READS(SR_IN_KEY) | SR_READS_VECTOR(SR_IN_POSITION) | SR_READS_VECTOR(SR_IN_VELOCITY);
    reads &= ~(SR_READS(SR_IN_T) | SR_READS(SR_IN_AGE));
    for (int column = 0; column < SR_COLUMN_COUNT; column++) {
        const bool kept =
            column < SR_INPUT_COUNT ? (reads & SR_READS(column)) != 0 : column < SR_EARLIER_VARIABLE || collides;
        layout->slot[column] = (short)(kept ? layout->slot_count++ : -1);
    }
}

static bool check_counts(sr_emitter *emitter, sr_error *error)
{
    sr_burst *bursts = emitter->bursts.items;
    for (size_t i = 0; i < emitter->bursts.count; i++) {
        if (bursts[i].repeat > 1 && bursts[i].every == 0)
            return sr_fail(error, SR_BAD_INPUT, emitter->bursts.sources[i].node->where,
                           "a burst that repeats needs \"every\", the seconds between bursts");
        if (bursts[i].every == 0)
            bursts[i].repeat = 1;
    }
    if (emitter->max_alive && emitter->min_alive > emitter->max_alive)
        return sr_fail(error, SR_BAD_INPUT, emitter->where, "min_alive is more than max_alive in emitter \"%s\"",
                       emitter->name);
    return true;
}

bool sr_emitter_prepare(sr_emitter *emitter, const sr_effect *effect, sr_bound from, sr_inputs drawn_reads,
                        sr_error *error)
{
    if (given(from, "direction") && given(from, "heading"))
        return sr_fail(error, SR_BAD_INPUT, emitter->heading.where, "give \"direction\" or \"heading\", not both");
    if (!check_counts(emitter, error))
        return false;
    drop_unasked_launch(emitter, from);

    const sr_shape_kind *shape = (const sr_shape_kind *)emitter->shape.kind;
    if ((shape->prepare && !shape->prepare(emitter->shape.settings, from, emitter->shape.where, error)) ||
        !sr_forces_prepare(&emitter->forces, &emitter->tick_reads, &emitter->drags, error) ||
        !sr_clipping_prepare(&emitter->clip, error) || !sr_colliders_prepare(emitter, effect, error))
        return false;
    lay_out(&emitter->layout, emitter->colliders.count > 0,
            emitter->tick_reads | drawn_reads | emitter->size.reads | emitter->angle.reads | emitter->spin.reads |
                emitter->color.reads | emitter->alpha.reads | emitter->offset.reads);

    emitter->reach = emitter->life.high[0];
    emitter->horizon = emitter->max_alive || emitter->min_alive ? INFINITY : emitter->reach;
    return true;
}

static double stop_bound(const sr_emitter *emitter)
{
    return emitter->stop.width ? emitter->stop.high[0] : INFINITY;
}

double sr_emitter_last_birth(const sr_emitter *emitter)
{
    double last = emitter->rate.high[0] > 0 || emitter->min_alive ? stop_bound(emitter) : -INFINITY;
    const sr_burst *bursts = emitter->bursts.items;
    for (size_t i = 0; i < emitter->bursts.count; i++)
        last = fmax(last, bursts[i].repeat ? bursts[i].at.high[0] + (double)(bursts[i].repeat - 1) * bursts[i].every
                                           : stop_bound(emitter));
    return last;
}

double sr_emitter_most_alive(const sr_emitter *emitter)
{
    const double life = emitter->life.high[0], rate = emitter->rate.high[0];
    double most = (double)emitter->min_alive;
    if (rate > 0)
        most += rate * fmin(life, fmax(stop_bound(emitter) - emitter->start.low[0], 0)) + 1;
    const sr_burst *bursts = emitter->bursts.items;
    for (size_t i = 0; i < emitter->bursts.count; i++) {
        const double overlapping = bursts[i].every > 0 ? floor(life / bursts[i].every) + 1 : 1;
        most +=
            bursts[i].count.high[0] * (bursts[i].repeat ? fmin(overlapping, (double)bursts[i].repeat) : overlapping);
    }
    return emitter->max_alive ? fmin(most, (double)emitter->max_alive) : most;
}

bool sr_emitter_declare(sr_emitter *emitter, sr_bound *from, sr_error *error)
{
    return emitter && from && error;
}
bool sr_effect_link(sr_effect *effect, sr_error *error)
{
    return effect && error;
}
