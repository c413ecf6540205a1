#include "sim/emitter_keys.h"

#include "sim/birth/music_moments.h"
#include "sim/event/event.h"
#include "sim/force/force.h"
#include "sim/gas/gas.h"
#include "sim/neighbour/prepare.h"
#include "sim/shape/shape.h"
#include "sim/trail.h"
#include "sim/world/collide.h"

#include <string.h>

static const char *const moment_kinds[] = {
    [SR_NO_MOMENTS] = "time", [SR_BEATS] = "beat", [SR_BARS] = "bar", [SR_ONSETS] = "onset", NULL};

static const sr_key burst_keys[] = {
    {"count", SR_NUMBER, offsetof(sr_burst, count), SR_OVER_TIME, .preset = "100", .max = SR_MAX_PARTICLES,
     .help = "particles born at once"},
    {"at", SR_NUMBER, offsetof(sr_burst, at), SR_ONCE, .unit = "s", .preset = "0", .max = 1e6, .help = "when"},
    {"every", SR_REAL, offsetof(sr_burst, every), .unit = "s", .min = 0.001, .max = 1e6,
     .help = "the time from one burst to the next, if it repeats"},
    {"repeat", SR_INTEGER, offsetof(sr_burst, repeat), .min = 1, .max = 1e9,
     .help = "how many bursts in all; with `every` alone they go on until `stop`"},
    {"on", SR_CHOICE, offsetof(sr_burst, on), .choices = moment_kinds, .preset = "time",
     .help = "a burst at each beat, bar or onset of the music, from `at` and `start` until `stop`"},
    {"band", SR_PAIR, offsetof(sr_burst, band), SR_AT_LOAD, .unit = "Hz",
     .help = "with `on: onset`, the frequencies to listen to: [low, high]"},
    {0},
};

static const char *const spaces[] = {[SR_WORLD_SPACE] = "world", [SR_LOCAL_SPACE] = "local", NULL};

#define FIELD(name) offsetof(sr_emitter, name)

const sr_key sr_emitter_keys[] = {
    {"rate", SR_NUMBER, FIELD(rate), SR_OVER_TIME, .unit = "1/s", .preset = "0", .max = 1e8,
     .help = "births a second, evenly spaced, the first at `start`"},
    {"rate_per_distance", SR_NUMBER, FIELD(rate_per_distance), SR_OVER_TIME, .unit = "1/m", .max = 1e8,
     .help = "more births, for each metre that the emitter moves"},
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
    {"space", SR_CHOICE, FIELD(space), .choices = spaces, .preset = "world",
     .help = "`local` particles move and turn with the emitter, and their forces do too"},
    {"shape", SR_KIND, FIELD(shape), .kinds = sr_shapes, .preset = "point",
     .help = "where around the emitter particles are born"},
    {"even", SR_FLAG, FIELD(even), .preset = "false",
     .help = "space places and directions evenly, like the stars of a shell, instead of at random"},

    {"life", SR_NUMBER, FIELD(life), SR_AFTER_PLACED, .unit = "s", .preset = "2", .max = INFINITY,
     .help = "how long a particle lives, or `forever`"},
    {"direction", SR_VECTOR, FIELD(direction), SR_AFTER_PLACED, .preset = "[0, 1, 0]", .presence_counts = true,
     .pixel_preset = "[0, -1]", .help = "the axis of the launch; of any length"},
    {"heading", SR_NUMBER, FIELD(heading), SR_AFTER_PLACED, .unit = "degrees",
     .help = "the direction as an angle in the xy plane, from +x toward +y"},
    {"spread", SR_NUMBER, FIELD(spread), SR_AFTER_PLACED, .unit = "degrees", .preset = "25", .presence_counts = true,
     .max = 180, .help = "the widest angle from the axis; 180 is every way. 0 if only a direction or heading is given"},
    {"flat", SR_FLAG, FIELD(flat), .preset = "false", .pixel_preset = "true",
     .help = "spread as a fan in the xy plane instead of a cone; always so with `heading`"},
    {"speed", SR_NUMBER, FIELD(speed), SR_AFTER_PLACED, .unit = "m/s", .preset = "1", .presence_counts = true,
     .pixel_preset = "200", .help = "along the direction. 0 if only `velocity` or `outward` is given"},
    {"outward", SR_NUMBER, FIELD(outward), SR_AFTER_PLACED, .unit = "m/s", .help = "added speed away from the shape"},
    {"velocity", SR_VECTOR, FIELD(velocity), SR_AFTER_PLACED, .unit = "m/s", .help = "added to the launch"},
    {"inherit_velocity", SR_NUMBER, FIELD(inherit_velocity), SR_AFTER_PLACED,
     .help = "the share of the moving emitter's or the parent's velocity that is added"},
    {"forces", SR_KINDS, FIELD(forces), .kinds = sr_forces, .keys = sr_force_mask_keys,
     .item_size = sizeof(sr_force_mask), .help = "what acts on particles in flight"},
    {"collide", SR_ITEMS, FIELD(colliders), .keys = sr_collider_keys, .item_size = sizeof(sr_collider),
     .help = "the objects that particles hit, and what happens then"},
    {"events", SR_ITEMS, FIELD(events), .keys = sr_event_keys, .item_size = sizeof(sr_event),
     .help = "what makes a particle spawn others, change or die"},
    {"rules", SR_GROUP, FIELD(rules), .keys = sr_rules_keys, .help = "a particle's own variables and equations"},
    {"feed", SR_GROUP, FIELD(feed), .keys = sr_feed_keys, .presence_counts = true,
     .help = "what its particles give to a gas, within their size and times their alpha"},
    {"target", SR_KINDS, FIELD(targets), .kinds = sr_shapes, .keys = sr_target_keys,
     .item_size = sizeof(sr_target_settings), .describe = sr_targets_describe,
     .help = "a shape that the particles gather into, or a series of them"},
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

static bool given(sr_scoped from, const char *key)
{
    return sr_node_get(from.node, key) != NULL;
}

/* A bare emitter sprays, so that it shows something. One that says how its particles move gets only that. */
static void drop_unasked_launch(sr_emitter *emitter, sr_scoped from)
{
    const sr_value zero = {.width = 1};
    const bool ruled = sr_node_get(emitter->rules.per_second.node, "position") ||
                       sr_node_get(emitter->rules.per_second.node, "velocity");
    emitter->aimed = given(from, "direction") || given(from, "heading");
    if (emitter->aimed && !given(from, "spread"))
        emitter->spread = zero;
    if (!emitter->aimed && !given(from, "spread") && !given(from, "speed") &&
        (given(from, "velocity") || given(from, "outward") || given(from, "inherit_velocity") || ruled))
        emitter->speed = zero;
}

static const sr_inputs source_inputs = SR_READS_VECTOR(SR_IN_SOURCE) | SR_READS(SR_IN_SOURCE_ALPHA);

static sr_inputs read_after_birth(const sr_emitter *emitter)
{
    sr_inputs reads = SR_READS(SR_IN_LIFE) | SR_READS(SR_IN_KEY) | SR_READS_VECTOR(SR_IN_POSITION) |
                      SR_READS_VECTOR(SR_IN_VELOCITY) | (SR_READS(emitter->rules.slots) - 1) << SR_IN_VARIABLE |
                      emitter->tick_reads | emitter->rules.reads | emitter->size.reads | emitter->angle.reads |
                      emitter->spin.reads | emitter->color.reads | emitter->alpha.reads | emitter->offset.reads |
                      sr_keys_read(sr_feed_keys, &emitter->feed);
    const sr_event *events = emitter->events.items;
    for (size_t i = 0; i < emitter->events.count; i++)
        reads |= sr_keys_read(sr_event_keys, &events[i]) |
                 (events[i].become.node ? SR_READS(SR_IN_INDEX) | SR_READS(SR_IN_COUNT) : 0);
    for (size_t i = 0; i < emitter->targets.count; i++)
        reads |=
            SR_READS_VECTOR(SR_IN_TARGET) | sr_keys_read(sr_target_keys, sr_target_settings_at(&emitter->targets, i));
    if (emitter->space == SR_LOCAL_SPACE)
        reads |= SR_READS_VECTOR(SR_IN_EMITTER) | SR_READS(SR_IN_PARENT_KEY) | emitter->position.reads |
                 emitter->rotation.reads;
    return reads;
}

static bool is_kept(const sr_emitter *emitter, sr_inputs reads, int column)
{
    if (column < SR_INPUT_COUNT)
        return column != SR_IN_T && column != SR_IN_AGE && (reads & SR_READS(column));
    if (column >= SR_MEMO && column < SR_MEMO + SR_MAX_MEMOS)
        return column < SR_MEMO + emitter->layout.memos.count;
    if (column < SR_BEND_SHARE)
        return column < SR_EARLIER_VARIABLE + emitter->rules.slots;
    if (column < SR_EVENT_STATE)
        return emitter->colliders.count > 0;
    if (column >= SR_TRAIL_START)
        return sr_trail_keeps(emitter, column);
    if (column >= SR_TARGETS)
        return sr_targets_paired(&emitter->targets) && column < sr_target_column(emitter->targets.count) &&
               ((column - SR_TARGETS) % SR_TARGET_RECORD < 3 || (reads & source_inputs));
    if (column >= SR_REST)
        return emitter->separate != NULL;
    if (column >= SR_STEERING)
        return column < SR_STEERING + 3 * emitter->flock_count;
    const size_t event = (size_t)(column - SR_EVENT_STATE);
    return event < emitter->events.count && sr_event_has_state((const sr_event *)emitter->events.items + event);
}

static void add_memos(void *context, const sr_value *value)
{
    sr_emitter *emitter = context;
    /* A memo takes these to be fixed at birth. */
    const sr_inputs changing = (emitter->targets.count > 1 ? SR_READS_VECTOR(SR_IN_TARGET) : 0) |
                               (sr_targets_paired(&emitter->targets) ? source_inputs : 0);
    if (!(value->reads & changing))
        sr_memos_add(&emitter->layout.memos, value);
}

static void lay_out(sr_emitter *emitter, sr_inputs reads)
{
    sr_keys_visit(sr_emitter_keys, emitter, add_memos, emitter);
    if (sr_targets_paired(&emitter->targets) && (reads & source_inputs))
        reads |= source_inputs;
    /* Vectors are found by their first column. */
    for (int first = SR_IN_ORIGIN; first < SR_IN_SOURCE; first += 3)
        reads |= reads & SR_READS_VECTOR(first) ? SR_READS_VECTOR(first) : 0;
    memset(emitter->layout.slot, -1, sizeof emitter->layout.slot);
    for (int column = 0; column < (emitter->trail.records ? SR_COLUMN_COUNT : SR_TRAIL_START); column++)
        emitter->layout.slot[column] = (short)(is_kept(emitter, reads, column) ? emitter->layout.slot_count++ : -1);
}

static bool check_birth_order(const sr_emitter *emitter, sr_error *error)
{
    if (emitter->life.reads & SR_READS(SR_IN_LIFE))
        return sr_fail(error, SR_BAD_INPUT, emitter->life.where, "\"life\" cannot read \"life\"");
    for (const sr_key *key = sr_emitter_keys; key->name; key++) {
        const sr_value *value = (const sr_value *)((const char *)emitter + key->offset);
        if (key->when == SR_AFTER_PLACED && (value->reads & emitter->rules.late))
            return sr_fail(error, SR_BAD_INPUT, value->where,
                           "\"%s\" cannot read a variable whose start needs the life or the velocity", key->name);
    }
    return true;
}

static bool prepare_shape(const sr_chosen *chosen, sr_scoped from, sr_error *error)
{
    const sr_shape_kind *shape = (const sr_shape_kind *)chosen->kind;
    return !shape || !shape->prepare || shape->prepare(chosen->settings, from, chosen->where, error);
}

static bool prepare_targets(const sr_items *targets, sr_scoped from, sr_error *error)
{
    bool ok = sr_targets_prepare(targets, error);
    for (size_t i = 0; ok && i < targets->count; i++)
        ok = prepare_shape(sr_target_at(targets, i), from, error);
    return ok;
}

static bool follow_music(sr_burst *burst, sr_scoped from, sr_error *error)
{
    if (burst->band.width && burst->on != SR_ONSETS)
        return sr_fail(error, SR_BAD_INPUT, burst->band.where, "\"band\" goes with \"on: onset\"");
    if (burst->on && burst->every > 0)
        return sr_fail(error, SR_BAD_INPUT, from.node->where,
                       "give \"on\" or \"every\", not both; for every other beat write count: 100 * (beat %% 2)");
    if (burst->on)
        burst->moments = sr_music_moments_new((sr_moment_kind)burst->on, &burst->band, from, error);
    return !burst->on || burst->moments;
}

static bool check_counts(sr_emitter *emitter, sr_error *error)
{
    sr_burst *bursts = emitter->bursts.items;
    for (size_t i = 0; i < emitter->bursts.count; i++) {
        if (!follow_music(&bursts[i], emitter->bursts.sources[i], error))
            return false;
        if (bursts[i].moments)
            continue;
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

bool sr_emitter_prepare(sr_emitter *emitter, const sr_effect *effect, sr_scoped from, sr_inputs drawn_reads,
                        sr_error *error)
{
    if (given(from, "direction") && given(from, "heading"))
        return sr_fail(error, SR_BAD_INPUT, emitter->heading.where, "give \"direction\" or \"heading\", not both");
    if (!check_counts(emitter, error))
        return false;
    drop_unasked_launch(emitter, from);

    if (emitter->space == SR_LOCAL_SPACE && emitter->colliders.count)
        return sr_fail(error, SR_BAD_INPUT, emitter->where,
                       "emitter \"%s\" is in local space, so it cannot collide with the world's objects; use "
                       "inherit_velocity instead",
                       emitter->name);
    const bool pushed = emitter->forces.count || !sr_value_is(&emitter->speed, 0) ||
                        !sr_value_is(&emitter->velocity, 0) || emitter->outward.width ||
                        emitter->inherit_velocity.width;
    if (!prepare_shape(&emitter->shape, from, error) || !prepare_targets(&emitter->targets, from, error) ||
        !sr_forces_prepare(&emitter->forces, &emitter->tick_reads, &emitter->drags, error) ||
        !sr_rules_prepare(&emitter->rules, pushed, emitter->tick_reads, error) ||
        !sr_clipping_prepare(&emitter->clip, error) || !sr_colliders_prepare(emitter, effect, error) ||
        !sr_neighbours_prepare(emitter, effect, error) || !sr_events_prepare(emitter, error) ||
        !sr_gases_link(emitter, effect, from, error) || !check_birth_order(emitter, error))
        return false;
    sr_trail_prepare(emitter, effect->tick_rate);
    const sr_inputs kept = read_after_birth(emitter) | drawn_reads;
    lay_out(emitter, kept);

    sr_inputs reads = kept | sr_keys_read(sr_emitter_keys, emitter);
    for (size_t i = 0; i < emitter->rules.scope.variable_count; i++)
        reads |= emitter->rules.each[i].start.reads;
    emitter->inherits_look = reads & (source_inputs | SR_READS(SR_IN_PARENT_SIZE));
    return true;
}
