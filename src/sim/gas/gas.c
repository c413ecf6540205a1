#include "sim/gas/gas.h"

#include "scene/bind.h"
#include "sim/budget.h"
#include "sim/force/force.h"
#include "sim/world/collide.h"

#include <string.h>

enum { MOST_CELLS = 1024, ROUGH_CELLS = 32 };

#define FIELD(name) offsetof(sr_gas, name)

const sr_key sr_gas_keys[] = {
    {"box", SR_EXTENT, FIELD(box), SR_AT_LOAD, .unit = "m", .preset = "[2, 3, 2]", .pixel_preset = "[600, 900, 600]",
     .min = 1e-4, .max = 1e6, .help = "the most that it may fill. It fades as it nears the walls"},
    {"position", SR_VECTOR, FIELD(position), SR_AT_LOAD, .unit = "m",
     .help = "the box's middle; by default such that the origin is a tenth of the way up"},
    {"cells", SR_INTEGER, FIELD(cells), .preset = "96", .min = 8, .max = MOST_CELLS,
     .help = "of motion, along the longest side"},
    {"detail", SR_INTEGER, FIELD(detail), .preset = "2", .min = 1, .max = SR_MOST_DETAIL,
     .help = "smoke and flame are this many times finer"},
    {"steps", SR_REAL, FIELD(steps), .unit = "1/s", .min = 1, .max = SR_MAX_TICK_RATE,
     .help = "how often it is stepped, at most once a tick; by default as often as its cells need"},
    {"buoyancy", SR_NUMBER, FIELD(buoyancy), SR_OVER_TIME, .unit = "m/s^2", .preset = "14", .pixel_preset = "4200",
     .min = -1e6, .max = 1e6, .help = "lifts a heat of 1"},
    {"weight", SR_NUMBER, FIELD(weight), SR_OVER_TIME, .unit = "m/s^2", .preset = "0", .min = -1e6, .max = 1e6,
     .help = "pulls down 1 of smoke or soot"},
    {"swirl", SR_NUMBER, FIELD(swirl), SR_OVER_TIME, .preset = "1", .max = 100,
     .help = "keeps small vortices alive; 0 for a smooth flow"},
    {"disturbance", SR_NUMBER, FIELD(disturbance), SR_OVER_TIME, .preset = "1", .max = 100,
     .help = "random pushes a few cells wide wherever it turns or swells, which break up smooth billows"},
    {"eddies", SR_NUMBER, FIELD(eddies), SR_OVER_TIME, .preset = "1", .max = 100,
     .help = "stirs and mottles the finer cells of `detail` wherever it turns or swells"},
    {"viscosity", SR_NUMBER, FIELD(viscosity), SR_OVER_TIME, .unit = "m^2/s", .preset = "0", .max = 1e6,
     .help = "smooths the flow, as in a liquid"},
    {"burn", SR_NUMBER, FIELD(burn), SR_OVER_TIME, .unit = "1/s", .preset = "2", .max = 1000,
     .help = "how fast hot fuel turns into heat; the higher, the shorter the flames"},
    {"cooling", SR_NUMBER, FIELD(cooling), SR_OVER_TIME, .unit = "1/s", .preset = "2.5", .max = 1000,
     .help = "how fast heat is lost. The hottest goes first"},
    {"soot", SR_NUMBER, FIELD(soot), SR_OVER_TIME, .preset = "0.06", .max = 100,
     .help = "the dark smoke that 1 of fuel leaves"},
    {"expansion", SR_NUMBER, FIELD(expansion), SR_OVER_TIME, .preset = "0.1", .min = -10, .max = 10,
     .help = "the share by which it swells as 1 of fuel burns"},
    {"fade", SR_NUMBER, FIELD(fade), SR_OVER_TIME, .unit = "1/s", .preset = "0.7", .max = 1000,
     .help = "everything in it thins to 37% in 1 / fade seconds"},
    {"forces", SR_KINDS, FIELD(forces), .kinds = sr_forces, .keys = sr_force_mask_keys,
     .item_size = sizeof(sr_force_mask), .help = "what else acts on it, as on particles"},
    {"collide", SR_RAW, FIELD(collide), .refers = "objects",
     .help = "the objects that it flows around: a name, a list, or `all`"},
    {0},
};

const sr_key sr_feed_keys[] = {
    {"gas", SR_TEXT, offsetof(sr_feed, name), .refers = "gases",
     .help = "its name, which the scene's only gas can do without"},
    {"fuel", SR_NUMBER, offsetof(sr_feed, fuel), SR_EACH_TICK, .max = SR_MOST_MATTER,
     .help = "1 makes a wood fire. That is the default, unless `heat` or `smoke` is given"},
    {"heat", SR_NUMBER, offsetof(sr_feed, heat), SR_EACH_TICK, .max = SR_MOST_MATTER,
     .help = "1 is that of a flame, and the default if there is fuel"},
    {"smoke", SR_NUMBER, offsetof(sr_feed, smoke), SR_EACH_TICK, .preset = "0", .presence_counts = true,
     .max = SR_MOST_MATTER, .help = "smoke of the particle's colour"},
    {"push", SR_NUMBER, offsetof(sr_feed, push), SR_EACH_TICK, .preset = "1", .max = 1,
     .help = "how far it brings the gas up to its own speed"},
    {0},
};

static float longest_side(const sr_gas *gas)
{
    return sr_vec_extent(sr_vec_of(gas->box.low));
}

sr_gas_grid sr_gas_grid_of(const sr_gas *gas, bool rough)
{
    const float cell = longest_side(gas) / (float)(rough && gas->cells > ROUGH_CELLS ? ROUGH_CELLS : gas->cells);
    const sr_fluid_shape shape = {sr_vec_max(sr_scale(sr_vec_of(gas->box.low), 1 / cell), sr_vec_splat(2)),
                                  rough ? 1 : (int)gas->detail, gas->tinted};
    const sr_box all = sr_fluid_lattice(shape).all;
    const sr_vec size = {(float)all.high[0], (float)all.high[1], (float)all.high[2]};
    return (sr_gas_grid){shape, sr_madd(sr_vec_of(gas->position.low), size, -cell / 2), cell};
}

static bool check_size(const sr_gas *gas, sr_error *error)
{
    const double bytes = sr_fluid_most_bytes(sr_gas_grid_of(gas, false).shape);
    return bytes <= SR_MAX_GAS_BYTES ||
           sr_fail(error, SR_BAD_INPUT, gas->where,
                   "gas \"%s\" would take %.1f GB when full, past the limit of %.0f GB; lower its \"cells\" or "
                   "\"detail\", or narrow its \"box\"",
                   gas->name, bytes / 1e9, SR_MAX_GAS_BYTES / 1e9);
}

/* A wind that is the same everywhere is the air that the gas rests in, so it costs nothing and is there at once. */
static bool prepare_forces(sr_gas *gas, sr_arena *arena, sr_error *error)
{
    sr_inputs reads = 0;
    if (!sr_forces_prepare(&gas->forces, &reads, &(bool){false}, error))
        return false;
    const sr_chosen *forces = gas->forces.items;
    gas->winds = sr_arena_alloc(arena, gas->forces.count, sizeof(sr_value *));
    for (const sr_chosen *force = forces; force < forces + gas->forces.count; force++) {
        const sr_value *velocity = force->settings;
        if (force->kind == &sr_force_flow.kind)
            return sr_fail(error, SR_BAD_INPUT, force->where, "\"flow\" carries particles, and cannot act on a gas");
        if (force->kind == &sr_force_wind.kind && !((const sr_force_mask *)force->common)->limited &&
            !(velocity->reads & ~(SR_READS(SR_IN_T) | SR_READS(SR_IN_KEY))))
            gas->winds[gas->wind_count++] = velocity;
        else
            ((sr_chosen *)gas->acting.items)[gas->acting.count++] = *force;
    }
    return true;
}

static bool find_obstacles(sr_gas *gas, const sr_effect *effect, sr_arena *arena, sr_error *error)
{
    sr_collider collider = {gas->collide};
    if (!gas->collide.node)
        return true;
    if (!sr_collider_find_objects(&collider, effect, sr_arena_printf(arena, "gas \"%s\"", gas->name), error))
        return false;
    if (collider.object_count > SR_MAX_GAS_OBSTACLES)
        return sr_fail(error, SR_BAD_INPUT, gas->collide.node->where,
                       "gas \"%s\" collides with more than the limit of %d objects", gas->name, SR_MAX_GAS_OBSTACLES);
    gas->obstacles = sr_arena_alloc(arena, collider.object_count, sizeof *gas->obstacles);
    for (; gas->obstacle_count < collider.object_count; gas->obstacle_count++) {
        const sr_object *object = collider.objects[gas->obstacle_count];
        gas->obstacles[gas->obstacle_count] = (sr_gas_obstacle){object, sr_object_mesh(object, arena)};
    }
    return true;
}

/* By default, what has risen freely through a quarter of the box then crosses no more than about five cells a step. */
static int stride_of(const sr_gas *gas, int tick_rate)
{
    const float lift = sr_max(fabsf(gas->buoyancy.low[0]), fabsf(gas->buoyancy.high[0]));
    const float needed = sqrtf(lift / (2 * longest_side(gas))) * (float)gas->cells / 4;
    return (int)fmax(floor(tick_rate / (gas->steps > 0 ? gas->steps : sr_clamp(needed, 30, 60)) + 1e-6), 1);
}

bool sr_gas_prepare(sr_gas *gas, const sr_effect *effect, sr_scoped from, sr_error *error)
{
    sr_arena *arena = from.scope->arena;
    gas->name = from.node->key;
    gas->where = from.node->key_where;
    gas->index = effect->gas_count;
    gas->up = from.scope->pixels ? -1 : 1;
    if (!gas->position.width)
        gas->position.low[1] = 0.4f * gas->up * gas->box.low[1];
    gas->stride = stride_of(gas, effect->tick_rate);
    const float step = (float)gas->stride / (float)effect->tick_rate;
    const float halvings = sr_log2(1 + gas->fade.low[0] * step);
    gas->linger = halvings > 0 ? step * (2 + sr_log2(SR_MOST_MATTER / SR_FADE_FLOOR + 1) / halvings) : INFINITY;
    gas->acting.items = sr_arena_alloc(arena, gas->forces.count, sizeof(sr_chosen));
    return check_size(gas, error) && prepare_forces(gas, arena, error) && find_obstacles(gas, effect, arena, error);
}

/* `name` is NULL if it was left out. */
static sr_gas *find_gas(const sr_effect *effect, const char *name, sr_where where, sr_error *error)
{
    sr_suggestion suggestion = {.typed = name};
    for (size_t i = 0; i < effect->gas_count; i++) {
        if (name ? strcmp(effect->gases[i]->name, name) == 0 : effect->gas_count == 1)
            return effect->gases[i];
        if (name)
            sr_suggest(&suggestion, effect->gases[i]->name);
    }
    if (!effect->gas_count)
        return sr_fail_null(error, SR_BAD_INPUT, where, "the scene has no \"gases\"; add gases: {%s: {}}",
                            name ? name : "air");
    return name ? sr_fail_null(error, SR_BAD_INPUT, where, "there is no gas \"%s\"%s", name,
                               sr_suggestion_hint(&suggestion))
                : sr_fail_null(error, SR_BAD_INPUT, where, "the scene has several gases; name one with \"gas\"");
}

static bool add_tint(sr_gas *gas, const sr_value *color, sr_error *error)
{
    const sr_vec tint = {sr_srgb_to_linear(color->low[0]), sr_srgb_to_linear(color->low[1]),
                         sr_srgb_to_linear(color->low[2])};
    gas->tinted |= color->program || (gas->smokes && sr_length(sr_sub(tint, gas->tint)) > 0);
    gas->tint = tint;
    gas->smokes = true;
    return check_size(gas, error);
}

static bool link_feed(sr_emitter *emitter, const sr_effect *effect, sr_scoped from, sr_error *error)
{
    sr_feed *feed = &emitter->feed;
    if (!sr_resolve(&from, error))
        return false;
    if (!from.node)
        return true;
    sr_gas *gas = find_gas(effect, feed->name, from.node->where, error);
    if (!gas)
        return false;
    feed->gas = gas;
    gas->fed = true;
    if (!feed->fuel.width)
        feed->fuel = sr_constant_value(!feed->heat.width && !sr_node_get(from.node, "smoke"));
    if (!feed->heat.width)
        feed->heat = sr_constant_value(feed->fuel.high[0] > 0);
    return !(feed->smoke.high[0] > 0) || add_tint(gas, &emitter->color, error);
}

bool sr_gases_link(sr_emitter *emitter, const sr_effect *effect, sr_scoped from, sr_error *error)
{
    const sr_chosen *forces = emitter->forces.items;
    for (const sr_chosen *force = forces; force < forces + emitter->forces.count; force++) {
        if (force->kind != &sr_force_flow.kind)
            continue;
        if (emitter->space == SR_LOCAL_SPACE)
            return sr_fail(error, SR_BAD_INPUT, force->where,
                           "emitter \"%s\" is in local space, so no gas can carry it", emitter->name);
        sr_flow *flow = force->settings;
        sr_gas *gas = find_gas(effect, flow->name, force->where, error);
        if (!gas)
            return false;
        flow->gas = gas->index;
        emitter->carried = gas->carries = true;
    }
    return link_feed(emitter, effect, (sr_scoped){sr_node_get(from.node, "feed"), from.scope}, error);
}
