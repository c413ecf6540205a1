#include "sim/gas/gas_state.h"

#include "sim/force/force.h"
#include "sim/sample.h"

#include <stdlib.h>

/* A fast particle is laid down so many times along its way in a tick, at most. */
enum { MOST_SMEARS = 8 };

/* What `swirl`, `disturbance` and `eddies` of 1 come to. */
#define CONFINEMENT 0.06f
#define DISTURBANCE 0.1f
#define EDDY_STRENGTH 0.7f
/* In steps. */
#define EDDY_LIFE 8.0f

_Static_assert(SR_LONGEST_RUN *SR_GAS_TILE == SR_BLOCK && (int)SR_LATTICE_POINTS == SR_BLOCK,
               "cells are forced as a block");

void sr_gas_state_start(sr_gas_state *state, const sr_gas *gas, const sr_effect_instance *instance, bool rough,
                        sr_memory_budget *budget)
{
    *state = (sr_gas_state){gas, instance, sr_gas_grid_of(gas, rough),
                            (float)gas->stride / (float)instance->effect->tick_rate, .budget = budget};
    state->grid.shape.seed = sr_hash_text(instance->seed, gas->name);
}

void sr_gas_state_release(sr_gas_state *state)
{
    sr_fluid_free(&state->fluid);
    free(state->deposits.items);
    state->budget->gas_bytes -= state->claimed;
}

static sr_vec in_cells(const sr_gas_state *state, sr_vec place)
{
    return sr_scale(sr_sub(place, state->grid.corner), 1 / state->grid.cell);
}

/* From cells a step to the scene's units a second. */
static float speed_unit(const sr_gas_state *state)
{
    return state->grid.cell / state->step_seconds;
}

static void add_deposit(sr_gas_state *state, sr_deposit deposit, float share_of_step)
{
    const float way = sr_length(deposit.velocity) * share_of_step;
    if (!(deposit.radius > 0 && deposit.radius + way + sr_length(deposit.place) < 1e6f))
        return;
    const int smears = (int)sr_min(1 + way / sr_max(deposit.radius, 0.6f), MOST_SMEARS);
    const sr_box all = sr_fluid_lattice(state->grid.shape).all;
    for (int i = 0; i < smears; i++) {
        if (!sr_box_empty(sr_box_meet(sr_deposit_cells(&deposit), all)))
            SR_PUSH(state->deposits, deposit);
        deposit.place = sr_madd(deposit.place, deposit.velocity, share_of_step / (float)smears);
    }
}

void sr_gas_state_feed(sr_gas_state *state, const sr_source *source, const sr_batch *batch, int32_t tick)
{
    const sr_feed *feed = &source->emitter->feed;
    const float *end = sr_batch_read(batch, SR_END);
    sr_sample sample;
    sr_batch_ages(batch, tick, 0, source->tick_rate, sample.age);
    for (int i = 0; i < sr_lanes_for(batch->count); i++) {
        sample.shown[i] = i < batch->count && (sample.age[i] < end[i] || sr_batch_birth_ticks(batch)[i] == tick);
        sample.age[i] = sample.shown[i] > 0 ? sr_max(sample.age[i], 0) : 0;
        sample.t[i] = (float)tick / source->tick_rate;
    }
    sr_sample_move(source, batch, tick, NULL, &sample);
    sample.block.live = sample.shown;
    sr_sample_locate(source, &sample);
    sr_sample_appearance(source->emitter, &sample);
    _Alignas(64) sr_lanes amounts[4];
    const sr_value *const values[] = {&feed->fuel, &feed->heat, &feed->smoke, &feed->push};
    for (size_t i = 0; i < SR_COUNT(values); i++)
        sr_eval(values[i], &sample.block, &amounts[i]);
    for (int i = 0; i < batch->count; i++) {
        if (!(sample.shown[i] * sample.alpha[i] > 0))
            continue;
        const sr_float4 matter = {amounts[0][i], amounts[1][i], 0, amounts[2][i]};
        float color[3] = {0};
        for (int channel = 0; state->gas->tinted && channel < 3; channel++)
            color[channel] = sr_srgb_to_linear(sr_clamp(sample.color[channel][i], 0, 1));
        add_deposit(state,
                    (sr_deposit){sr_float4_max(matter * sample.alpha[i], (sr_float4){0}),
                                 in_cells(state, SR_LANE(sample.position, i)),
                                 sr_scale(SR_LANE(sample.velocity, i), 1 / speed_unit(state)), sr_vec_of(color),
                                 sample.size[0][i] / 2 / state->grid.cell,
                                 sr_clamp(amounts[3][i] * sample.alpha[i], 0, 1)},
                    1 / (float)state->gas->stride);
    }
}

typedef struct {
    const sr_gas_state *state;
    sr_instant now;
} stepping;

SR_KERNEL(force_cells,
          (void *context, int count, const sr_run_lanes *place, const sr_run_lanes *velocity, sr_run_lanes *change),
          (context, count, place, velocity, change))
{
    static const sr_lanes zeros;
    const stepping *work = context;
    const sr_gas_grid grid = work->state->grid;
    const float unit = speed_unit(work->state), step = work->state->step_seconds, now = (float)work->now.seconds;
    _Alignas(64) sr_lanes position[3], speed[3], t, key, life, seconds;
    for (int i = 0; i < count; i++) {
        SR_SET_LANE(position, i, sr_madd(grid.corner, SR_LANE(place, i), grid.cell));
        SR_SET_LANE(speed, i, sr_scale(SR_LANE(velocity, i), unit));
        t[i] = now, key[i] = sr_from_bits(grid.shape.seed), life[i] = INFINITY, seconds[i] = step;
    }
    sr_motion motion = {{count, work->now.seed, .live = seconds, .period = work->now.period, .clip = work->now.clip},
                        seconds};
    for (int input = 0; input < SR_INPUT_COUNT; input++)
        motion.block.input[input] = zeros;
    for (int axis = 0; axis < 3; axis++) {
        motion.block.input[SR_IN_POSITION + axis] = position[axis];
        motion.block.input[SR_IN_VELOCITY + axis] = speed[axis];
    }
    motion.block.input[SR_IN_T] = motion.block.input[SR_IN_AGE] = t;
    motion.block.input[SR_IN_KEY] = key;
    motion.block.input[SR_IN_LIFE] = life;
    _Alignas(64) sr_force_sum total;
    sr_forces_add_up(&work->state->gas->acting, &motion, &total);
    for (int axis = 0; axis < 3; axis++)
        for (int i = 0; i < count; i++) {
            const float net = total.acceleration[axis][i] - total.drag[i] * speed[axis][i];
            change[axis][i] = sr_select(fabsf(net) < 1e12f, net * step / (1 + total.drag[i] * step) / unit, 0);
        }
}

static sr_vec obstacle_velocity(void *context, int number, sr_vec place)
{
    const sr_gas_state *state = ((const stepping *)context)->state;
    const sr_obstacle *obstacle = &state->solids.obstacles[number - 1];
    return obstacle->moves ? sr_scale(sr_obstacle_shift(obstacle, sr_madd(state->grid.corner, place, state->grid.cell)),
                                      (float)state->gas->stride / state->grid.cell)
                           : (sr_vec){0, 0, 0};
}

static sr_fluid_rules rules_of(stepping *work, int32_t tick)
{
    const sr_gas_state *state = work->state;
    const sr_gas *gas = state->gas;
    const sr_instant now = work->now;
    const float step = state->step_seconds, cell = state->grid.cell, lift = gas->up * step * step / cell;
    sr_vec wind = {0, 0, 0};
    for (size_t i = 0; i < gas->wind_count; i++)
        wind = sr_madd(wind, sr_eval_at(gas->winds[i], now), 1 / speed_unit(state));
    return (sr_fluid_rules){
        .buoyancy = sr_eval_at(&gas->buoyancy, now).x * lift,
        .weight = sr_eval_at(&gas->weight, now).x * lift,
        .swirl = sr_eval_at(&gas->swirl, now).x * CONFINEMENT,
        .disturbance = sr_eval_at(&gas->disturbance, now).x * DISTURBANCE,
        .eddies = sr_eval_at(&gas->eddies, now).x * EDDY_STRENGTH,
        .viscosity = sr_eval_at(&gas->viscosity, now).x * step / (cell * cell),
        .burn = 1 - sr_exp(-sr_eval_at(&gas->burn, now).x * step),
        .cooling = sr_eval_at(&gas->cooling, now).x * step,
        .soot = sr_eval_at(&gas->soot, now).x,
        .expansion = sr_eval_at(&gas->expansion, now).x,
        .fade = sr_eval_at(&gas->fade, now).x * step,
        .eddy_phase = (float)(tick / gas->stride % (1 << 20)) / EDDY_LIFE,
        .wind = sr_select_vec(sr_length(wind) < 1e4f, wind, (sr_vec){0, 0, 0}),
        .floor = state->solids.floored ? gas->up : 0,
        .context = work,
        .force = gas->acting.count ? force_cells : NULL,
        .solids = state->solids.field,
        .solid_velocity = state->solids.moving ? obstacle_velocity : NULL,
    };
}

static void make_fluid(sr_gas_state *state)
{
    state->fluid = sr_fluid_new(state->grid.shape);
    sr_solids_start(&state->solids, state->fluid->arena, state->gas, state->instance, state->grid);
}

bool sr_gas_state_advance(sr_gas_state *state, int32_t tick, sr_pool *pool, sr_error *error)
{
    if (tick % state->gas->stride != 0 || (!state->fluid && !state->deposits.count))
        return true;
    if (!state->fluid)
        make_fluid(state);
    sr_solids_move(&state->solids, tick);
    stepping work = {state, sr_instance_instant(state->instance, (double)tick / state->instance->effect->tick_rate,
                                                state->grid.shape.seed)};
    const sr_fluid_rules rules = rules_of(&work, tick);
    sr_fluid_step(state->fluid, &rules, state->deposits.items, state->deposits.count, pool);
    state->deposits.count = 0;
    const size_t before = state->claimed;
    state->claimed = sr_fluid_bytes(state->fluid);
    const size_t growth = state->claimed - before;
    const size_t total = atomic_fetch_add(&state->budget->gas_bytes, growth) + growth;
    return (double)total <= SR_MAX_GAS_BYTES ||
           sr_fail(error, SR_BAD_INPUT, state->gas->where,
                   "gas \"%s\" takes the scene past the limit of %.0f GB of gases at once; lower its \"cells\" or "
                   "\"detail\", or cue it less often",
                   state->gas->name, SR_MAX_GAS_BYTES / 1e9);
}

SR_PUBLIC_KERNEL(sr_gas_state_velocity,
                 (const sr_gas_state *state, const sr_block *block, const float *weight, sr_lanes *velocity),
                 (state, block, weight, velocity))
{
    const sr_fluid *fluid = state->fluid;
    const sr_vec first = sr_madd(state->grid.corner, sr_vec_splat(0.5f), state->grid.cell);
    const float per_cell = 1 / state->grid.cell, unit = speed_unit(state);
    const int lanes = block->lanes;
    sr_lattice_points points;
    for (int i = 0; fluid && i < lanes; i++)
        sr_lattice_points_set(&points, i, &fluid->cells,
                              sr_scale(sr_sub(SR_INPUT_LANE(block, SR_IN_POSITION, i), first), per_cell));
    for (int i = 0; i < lanes; i++) {
        const sr_float4 own =
            fluid ? sr_trilinear4(fluid->flow, &fluid->cells, sr_lattice_points_get(&points, i)) : (sr_float4){0};
        SR_SET_LANE(velocity, i,
                    sr_scale(sr_add((sr_vec){own[0], own[1], own[2]}, fluid ? fluid->wind : (sr_vec){0, 0, 0}),
                             weight ? weight[i] * unit : unit));
    }
}

void sr_gas_state_transfer(sr_gas_state *state, sr_archive *archive, sr_pool *pool)
{
    state->deposits.count = sr_archive_count(archive, state->deposits.count, sizeof(sr_deposit));
    sr_archive_bytes(archive, SR_RESERVE(state->deposits, state->deposits.count),
                     state->deposits.count * sizeof(sr_deposit));
    if (!sr_archive_count(archive, state->fluid != NULL, 1))
        return;
    if (archive->loading)
        make_fluid(state);
    sr_fluid_transfer(state->fluid, archive);
    if (archive->loading)
        sr_fluid_refresh(state->fluid, pool);
}
