#include "sim/birth/birth.h"

#include "sim/shape/shape.h"
#include "sim/target/pairing.h"

#include <string.h>

enum { PLACE_SALT = 0x51a9e, AIM_SALT = 0xa13ed, TARGET_SALT = 0x7a26e7 };

/* Every column of the newborn, whether or not their emitter keeps it. */
typedef struct {
    sr_lanes column[SR_EARLIER_POSITION];
    sr_block block;
    sr_lanes live;
    const sr_birth *births;
    int count;
    bool any_spawned, any_become; /* any of them */
} newborns;

static void inherit(sr_lanes *column, int i, const sr_parent *parent)
{
    SR_SET_LANE(column + SR_IN_EMITTER, i, parent->position);
    SR_SET_LANE(column + SR_IN_PARENT_VELOCITY, i, parent->velocity);
    SR_SET_LANE(column + SR_IN_NORMAL, i, parent->normal);
    for (int channel = 0; channel < 4; channel++)
        column[SR_IN_SOURCE + channel][i] = parent->color[channel];
    column[SR_IN_PARENT_AGE][i] = parent->age;
    column[SR_IN_PARENT_LIFE][i] = parent->life;
    column[SR_IN_PARENT_SIZE][i] = parent->size;
    ((sr_lane_uint *)column[SR_IN_PARENT_KEY])[i] = parent->key;
}

static void init_columns(newborns *born, const sr_source *source, const sr_birth *births, int count)
{
    sr_lanes *column = born->column;
    born->block = (sr_block){.lanes = sr_lanes_for(count),
                             .seed = source->instance->seed,
                             .live = born->live,
                             .period = source->instance->period,
                             .clip = source->instance->clip};
    born->births = births;
    born->count = count;
    born->any_spawned = born->any_become = false;
    for (int input = 0; input < SR_IN_VARIABLE + source->emitter->rules.slots; input++) {
        born->block.input[input] = column[input];
        const float unset = input >= SR_IN_SOURCE && input <= SR_IN_SOURCE_ALPHA ? 1 : 0;
        for (int i = 0; i < born->block.lanes; i++)
            column[input][i] = unset;
    }
    for (int i = 0; i < born->block.lanes; i++) {
        const sr_birth *birth = &births[i < count ? i : count - 1];
        born->live[i] = i < count ? 1 : 0;
        ((sr_lane_int *)column[SR_BIRTH_TICK])[i] = birth->tick;
        column[SR_BIRTH_FRACTION][i] = birth->fraction;
        ((sr_lane_uint *)column[SR_SERIAL])[i] = birth->id;
        ((sr_lane_uint *)column[SR_IN_KEY])[i] =
            birth->was && birth->parent ? birth->parent->key : sr_hash(source->key, birth->id);
        column[SR_IN_T][i] = ((float)birth->tick + birth->fraction) / source->tick_rate;
        column[SR_IN_ID][i] = (float)(birth->id & 0xffffff);
        column[SR_IN_INDEX][i] = (float)birth->index;
        column[SR_IN_COUNT][i] = (float)birth->count;
        if (birth->parent)
            inherit(column, i, birth->parent);
        born->any_spawned |= birth->parent != NULL;
        born->any_become |= birth->was != NULL;
    }
}

/* Three numbers in [0, 1) for each particle. Under `even` the first two are a golden-ratio lattice over its burst,
 * turned at random, or for a rate a sequence that fills the square evenly. */
SR_KERNEL(random_numbers,
          (const newborns *born, const sr_source *source, uint32_t salt_base, bool even, sr_lanes *restrict random),
          (born, source, salt_base, even, random))
{
    const int lanes = born->block.lanes;
    const sr_lane_uint *key = (const sr_lane_uint *)born->column[SR_IN_KEY];
    for (uint32_t axis = 0; axis < 3; axis++) {
        const uint32_t salt = sr_hash(salt_base, axis);
        for (int i = 0; i < lanes; i++)
            random[axis][i] = sr_random(key[i], salt);
    }
    if (!even)
        return;
    const sr_lane_uint *serial = (const sr_lane_uint *)born->column[SR_SERIAL];
    const sr_lane_uint *parent = (const sr_lane_uint *)born->column[SR_IN_PARENT_KEY];
    const float *index = born->column[SR_IN_INDEX], *count = born->column[SR_IN_COUNT];
    const uint32_t source_key = source->key;
    for (int i = 0; i < lanes; i++) {
        const uint32_t turn = sr_hash(source_key, parent[i]);
        const uint32_t first = serial[i] * 0xc13fa9a9U;
        const uint32_t second =
            turn + (count[i] > 0 ? (uint32_t)(int32_t)index[i] * 0x9e3779b9U : serial[i] * 0x91e10da5U);
        random[0][i] = count[i] > 0 ? (index[i] + 0.5f) / count[i] : (float)(int32_t)(first >> 8) * 0x1p-24f;
        random[1][i] = (float)(int32_t)(second >> 8) * 0x1p-24f;
    }
}

static void sample_shape(newborns *born, const sr_chosen *shape, sr_shape_points *points)
{
    for (int axis = 0; axis < 3; axis++)
        memset(points->position[axis], 0, (size_t)born->block.lanes * sizeof(float));
    points->any_barren = false;
    points->color = born->column + SR_IN_SOURCE;
    ((const sr_shape_kind *)shape->kind)->place(shape->settings, &born->block, points);
}

/* points->position stays in the emitter's own space. */
SR_KERNEL(place, (newborns * born, const sr_source *source, sr_shape_points *points), (born, source, points))
{
    const sr_emitter *emitter = source->emitter;
    const int lanes = born->block.lanes;
    random_numbers(born, source, PLACE_SALT, emitter->even, points->random);
    sample_shape(born, &emitter->shape, points);

    sr_lanes *column = born->column, centre[3];
    for (int i = 0; i < lanes; i++) {
        SR_SET_LANE(column + SR_IN_POSITION, i, SR_LANE(points->position, i));
        SR_SET_LANE(centre, i, (sr_vec){0, 0, 0});
    }
    if (emitter->space == SR_WORLD_SPACE)
        sr_pose_place(source, &born->block, column + SR_IN_POSITION, centre);
    for (int i = 0; born->any_become && i < born->count; i++)
        if (born->births[i].was) {
            SR_SET_LANE(column + SR_IN_POSITION, i, (sr_vec){0, 0, 0});
            SR_SET_LANE(centre, i, (sr_vec){0, 0, 0});
        }
    SR_INDEPENDENT
    for (int i = 0; i < lanes; i++) {
        const sr_vec parent = SR_LANE(column + SR_IN_EMITTER, i),
                     position = sr_add(parent, SR_LANE(column + SR_IN_POSITION, i));
        SR_SET_LANE(column + SR_IN_EMITTER, i, sr_add(parent, SR_LANE(centre, i)));
        SR_SET_LANE(column + SR_IN_POSITION, i, position);
        SR_SET_LANE(column + SR_IN_ORIGIN, i, position);
    }
}

static bool is_colored(const sr_chosen *shape)
{
    return ((const sr_shape_kind *)shape->kind)->colored;
}

/* Sets `target`, and `source` if the target has colours, which the result tells. */
static bool draw_places(newborns *born, const sr_source *source, size_t index)
{
    const sr_chosen *target = sr_target_at(&source->emitter->targets, index);
    const sr_target_settings *settings = target->common;
    sr_shape_points points;
    random_numbers(born, source, TARGET_SALT + (uint32_t)index, true, points.random);
    sample_shape(born, target, &points);
    if (settings->rotation.width)
        sr_pose_rotate(&settings->rotation, &born->block, points.position);
    sr_lanes centre[3], tint[3], *color = born->column + SR_IN_SOURCE;
    sr_eval(&settings->position, &born->block, centre);
    for (int i = 0; i < born->block.lanes; i++)
        SR_SET_LANE(born->column + SR_IN_TARGET, i, sr_add(SR_LANE(centre, i), SR_LANE(points.position, i)));
    if (!settings->color.width)
        return is_colored(target);
    sr_eval(&settings->color, &born->block, tint);
    for (int i = 0; i < born->block.lanes; i++)
        SR_SET_LANE(color, i, is_colored(target) ? sr_mul(SR_LANE(color, i), SR_LANE(tint, i)) : SR_LANE(tint, i));
    return true;
}

void sr_target_places(const sr_source *source, size_t target, const sr_birth *births, int count, sr_vec *places)
{
    _Alignas(64) newborns born;
    init_columns(&born, source, births, count);
    draw_places(&born, source, target);
    for (int i = 0; i < count; i++)
        places[i] = SR_LANE(born.column + SR_IN_TARGET, i);
}

/* Fills the batch's record of each target. A particle that was not paired draws its own places. */
static void take_paired_places(newborns *born, const sr_source *source, sr_batch *batch)
{
    const sr_emitter *emitter = source->emitter;
    const sr_assignment *assigned[SR_BLOCK];
    const sr_lane_uint *key = (const sr_lane_uint *)born->column[SR_IN_KEY];
    for (int i = 0; i < born->count; i++)
        assigned[i] = source->pairings ? sr_pairings_find(source->pairings, born->births[i].tick, key[i]) : NULL;
    const bool keeps_colors = emitter->layout.slot[sr_target_column(0) + 3] >= 0;
    const sr_lanes *color = (const sr_lanes *)born->column + SR_IN_SOURCE;
    for (size_t target = 0; target < emitter->targets.count; target++) {
        sr_birth births[SR_BLOCK];
        for (int i = 0; i < born->count; i++)
            births[i] = assigned[i] ? sr_stand_in(born->births[i], assigned[i]->index[target], assigned[i]->count)
                                    : born->births[i];
        _Alignas(64) newborns drawn;
        init_columns(&drawn, source, births, born->count);
        const bool colored = draw_places(&drawn, source, target);
        const size_t bytes = (size_t)born->block.lanes * sizeof(float);
        sr_lanes *record = sr_batch_column(batch, sr_target_column(target));
        for (int axis = 0; axis < 3; axis++)
            memcpy(record[axis], drawn.column[SR_IN_TARGET + axis], bytes);
        for (int channel = 0; keeps_colors && channel < 4; channel++)
            memcpy(record[3 + channel], colored ? drawn.column[SR_IN_SOURCE + channel] : color[channel], bytes);
        color = keeps_colors ? (const sr_lanes *)record + 3 : color;
        if (target > 0)
            continue;
        for (int axis = 0; axis < 3; axis++)
            memcpy(born->column[SR_IN_TARGET + axis], record[axis], bytes);
        /* With no colours of their own, particles have those of their first target from the start. */
        for (int channel = 0; colored && !is_colored(&emitter->shape) && !emitter->spawned && channel < 4; channel++)
            memcpy(born->column[SR_IN_SOURCE + channel], drawn.column[SR_IN_SOURCE + channel], bytes);
    }
}

static void start_variables(newborns *born, const sr_rules *rules, bool late)
{
    for (size_t v = 0; v < rules->scope.variable_count; v++) {
        const sr_rule *rule = &rules->each[v];
        const sr_variable *variable = &rules->scope.variables[v];
        sr_lanes *column = born->column + SR_IN_VARIABLE + rule->slot;
        if (rule->late != late)
            continue;
        if (rule->start.width)
            sr_eval(&rule->start, &born->block, column);
        for (int i = 0; born->any_become && i < born->count; i++) {
            const sr_birth *birth = &born->births[i];
            const int slot = birth->was ? sr_rules_find(&birth->was->rules, variable) : -1;
            for (int part = 0; slot >= 0 && part < variable->width; part++)
                column[part][i] = birth->parent->variables[slot + part];
        }
    }
}

SR_KERNEL(find_directions, (const newborns *born, const sr_source *source, sr_lanes *restrict direction),
          (born, source, direction))
{
    const sr_emitter *emitter = source->emitter;
    const int lanes = born->block.lanes;
    sr_lanes spread, heading, random[3];
    if (emitter->heading.width) {
        sr_eval(&emitter->heading, &born->block, &heading);
        for (int i = 0; i < lanes; i++)
            SR_SET_LANE(direction, i, sr_on_sphere(0, heading[i] / 360));
    } else {
        sr_eval(&emitter->direction, &born->block, direction);
        for (int i = 0; i < lanes; i++)
            SR_SET_LANE(direction, i, sr_normalize(SR_LANE(direction, i)));
    }
    for (int i = 0; born->any_spawned && !emitter->aimed && i < lanes; i++) {
        const sr_vec normal = SR_LANE(born->column + SR_IN_NORMAL, i);
        SR_SET_LANE(direction, i, sr_select_vec(sr_dot(normal, normal) > 0, normal, SR_LANE(direction, i)));
    }
    if (sr_value_is(&emitter->spread, 0))
        return;

    sr_eval(&emitter->spread, &born->block, &spread);
    random_numbers(born, source, AIM_SALT, emitter->even, random);
    if (emitter->flat || emitter->heading.width) {
        for (int i = 0; i < lanes; i++) {
            const sr_vec axis = SR_LANE(direction, i), by = sr_on_sphere(0, spread[i] / 360 * (2 * random[0][i] - 1));
            SR_SET_LANE(direction, i, (sr_vec){axis.x * by.x - axis.y * by.y, axis.x * by.y + axis.y * by.x, axis.z});
        }
        return;
    }
    for (int i = 0; i < lanes; i++) {
        /* Uniform over the cap, through half angles, which keep their precision in a narrow jet. */
        const float half = sr_sin_turns(spread[i] / 720), drop = 2 * half * half * random[0][i];
        const sr_vec around = sr_scale(sr_on_sphere(0, random[1][i]), sqrtf(sr_max(drop * (2 - drop), 0)));
        SR_SET_LANE(direction, i,
                    sr_rotate(sr_basis_around(SR_LANE(direction, i)), (sr_vec){around.x, around.y, 1 - drop}));
    }
}

SR_KERNEL(launch, (newborns * born, const sr_source *source, const sr_shape_points *points), (born, source, points))
{
    const sr_emitter *emitter = source->emitter;
    const int lanes = born->block.lanes;
    sr_lanes velocity[3], speed, added[3];
    find_directions(born, source, velocity);
    sr_eval(&emitter->speed, &born->block, &speed);
    for (int i = 0; i < lanes; i++)
        SR_SET_LANE(velocity, i, sr_scale(SR_LANE(velocity, i), speed[i]));
    if (emitter->outward.width) {
        sr_eval(&emitter->outward, &born->block, &speed);
        for (int i = 0; i < lanes; i++)
            SR_SET_LANE(velocity, i,
                        sr_madd(SR_LANE(velocity, i), sr_normalize(SR_LANE(points->outward, i)), speed[i]));
    }
    if (emitter->velocity.width) {
        sr_eval(&emitter->velocity, &born->block, added);
        for (int i = 0; i < lanes; i++)
            SR_SET_LANE(velocity, i, sr_add(SR_LANE(velocity, i), SR_LANE(added, i)));
    }
    if (emitter->space == SR_WORLD_SPACE)
        sr_pose_turn(source, &born->block, velocity);
    const sr_lanes *parents = (const sr_lanes *)born->column + SR_IN_PARENT_VELOCITY;
    if (emitter->inherit_velocity.width) {
        if (emitter->space == SR_WORLD_SPACE &&
            ((emitter->position.reads | emitter->rotation.reads) & SR_READS(SR_IN_T)))
            sr_pose_velocity(source, &born->block, points->position, added);
        else
            memset(added, 0, sizeof added);
        sr_eval(&emitter->inherit_velocity, &born->block, &speed);
        for (int i = 0; i < lanes; i++)
            SR_SET_LANE(velocity, i,
                        sr_madd(SR_LANE(velocity, i), sr_add(SR_LANE(added, i), SR_LANE(parents, i)), speed[i]));
    }
    for (int i = 0; born->any_become && i < born->count; i++)
        if (born->births[i].was)
            SR_SET_LANE(velocity, i, SR_LANE(parents, i));
    for (int i = 0; i < lanes; i++)
        SR_SET_LANE(born->column + SR_IN_VELOCITY, i, SR_LANE(velocity, i));
}

static void fill_batch(newborns *born, sr_batch *batch)
{
    const sr_layout *layout = batch->layout;
    const size_t bytes = (size_t)born->block.lanes * sizeof(float);
    memcpy(born->column[SR_END], born->column[SR_IN_LIFE], bytes);
    batch->count = born->count;
    for (int column = 0; column < (layout->slot[SR_TRAIL_START] < 0 ? SR_TRAIL_START : SR_COLUMN_COUNT); column++) {
        if (layout->slot[column] >= 0 && column < SR_EARLIER_POSITION)
            memcpy(sr_batch_column(batch, column), born->column[column], bytes);
        else if (layout->slot[column] >= 0 && (column < SR_TARGETS || column >= SR_TRAIL_START))
            memset(sr_batch_column(batch, column), 0, bytes);
    }
}

sr_batch *sr_batch_spawn(const sr_source *source, const sr_birth *births, int count)
{
    const sr_emitter *emitter = source->emitter;
    _Alignas(64) newborns born;
    sr_shape_points points;
    init_columns(&born, source, births, count);
    place(&born, source, &points);
    sr_batch *batch = sr_batch_new(&emitter->layout);
    if (sr_targets_paired(&emitter->targets))
        take_paired_places(&born, source, batch);
    else if (emitter->targets.count)
        draw_places(&born, source, 0);
    start_variables(&born, &emitter->rules, false);
    sr_eval(&emitter->life, &born.block, &born.column[SR_IN_LIFE]);
    for (int i = 0; points.any_barren && i < born.block.lanes; i++)
        born.column[SR_IN_LIFE][i] = points.barren[i] ? 0 : born.column[SR_IN_LIFE][i];
    launch(&born, source, &points);
    start_variables(&born, &emitter->rules, true);
    if (emitter->rules.flows)
        sr_eval(&emitter->rules.position, &born.block, born.column + SR_IN_VELOCITY);
    sr_memos_compute(&emitter->layout.memos, &born.block, born.column + SR_MEMO);
    fill_batch(&born, batch);
    return batch;
}
