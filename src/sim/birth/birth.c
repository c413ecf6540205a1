#include "sim/birth/birth.h"

#include "sim/birth/pose.h"
#include "sim/shape/shape.h"

#include <string.h>

enum { PLACE_SALT = 0x51a9e, AIM_SALT = 0xa13ed, TARGET_SALT = 0x7a26e7 };

/* Every column of the newborn, whether or not their emitter keeps it. */
typedef struct {
    sr_lanes column[SR_EARLIER_POSITION];
    sr_block block;
    sr_lanes live;
    const sr_birth *births;
    int count;
    bool spawned, taken_over; /* any of them */
} nursery;

static void take_after(sr_lanes *column, int i, const sr_parent *parent)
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

static void enrol(nursery *young, const sr_source *source, const sr_birth *births, int count)
{
    sr_lanes *column = young->column;
    young->block = (sr_block){.lanes = sr_lanes_for(count),
                              .seed = source->instance->seed,
                              .live = young->live,
                              .period = source->instance->period};
    young->births = births;
    young->count = count;
    young->spawned = young->taken_over = false;
    for (int input = 0; input < SR_IN_VARIABLE + source->emitter->rules.slots; input++) {
        young->block.input[input] = column[input];
        const float unset = input >= SR_IN_SOURCE && input <= SR_IN_SOURCE_ALPHA ? 1 : 0;
        for (int i = 0; i < young->block.lanes; i++)
            column[input][i] = unset;
    }
    for (int i = 0; i < young->block.lanes; i++) {
        const sr_birth *birth = &births[i < count ? i : count - 1];
        young->live[i] = i < count ? 1 : 0;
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
            take_after(column, i, birth->parent);
        young->spawned |= birth->parent != NULL;
        young->taken_over |= birth->was != NULL;
    }
}

/* Three numbers in [0, 1) for each particle. Under `even` the first two are a golden-ratio lattice over its burst,
 * turned at random, or for a stream a sequence that fills the square evenly. */
SR_KERNEL(draw_numbers,
          (const nursery *young, const sr_source *source, uint32_t purpose, bool even, sr_lanes *restrict draw),
          (young, source, purpose, even, draw))
{
    const int lanes = young->block.lanes;
    const sr_lane_uint *key = (const sr_lane_uint *)young->column[SR_IN_KEY];
    for (uint32_t axis = 0; axis < 3; axis++) {
        const uint32_t salt = sr_hash(purpose, axis);
        for (int i = 0; i < lanes; i++)
            draw[axis][i] = sr_random(key[i], salt);
    }
    if (!even)
        return;
    const sr_lane_uint *serial = (const sr_lane_uint *)young->column[SR_SERIAL];
    const sr_lane_uint *parent = (const sr_lane_uint *)young->column[SR_IN_PARENT_KEY];
    const float *index = young->column[SR_IN_INDEX], *count = young->column[SR_IN_COUNT];
    const uint32_t source_key = source->key;
    for (int i = 0; i < lanes; i++) {
        const uint32_t turn = sr_hash(source_key, parent[i]);
        const uint32_t first = serial[i] * 0xc13fa9a9U;
        const uint32_t second =
            turn + (count[i] > 0 ? (uint32_t)(int32_t)index[i] * 0x9e3779b9U : serial[i] * 0x91e10da5U);
        draw[0][i] = count[i] > 0 ? (index[i] + 0.5f) / count[i] : (float)(int32_t)(first >> 8) * 0x1p-24f;
        draw[1][i] = (float)(int32_t)(second >> 8) * 0x1p-24f;
    }
}

static void pick_places(nursery *young, const sr_chosen *shape, sr_places *places)
{
    for (int axis = 0; axis < 3; axis++)
        memset(places->position[axis], 0, (size_t)young->block.lanes * sizeof(float));
    places->color = young->column + SR_IN_SOURCE;
    ((const sr_shape_kind *)shape->kind)->place(shape->settings, &young->block, places);
}

/* places->position stays in the emitter's own space. */
SR_KERNEL(place, (nursery * young, const sr_source *source, sr_places *places), (young, source, places))
{
    const sr_emitter *emitter = source->emitter;
    const int lanes = young->block.lanes;
    draw_numbers(young, source, PLACE_SALT, emitter->even, places->draw);
    pick_places(young, &emitter->shape, places);

    sr_lanes *column = young->column, centre[3];
    for (int i = 0; i < lanes; i++) {
        SR_SET_LANE(column + SR_IN_POSITION, i, SR_LANE(places->position, i));
        SR_SET_LANE(centre, i, (sr_vec){0, 0, 0});
    }
    if (emitter->space == SR_WORLD_SPACE)
        sr_pose_place(source, &young->block, column + SR_IN_POSITION, centre);
    for (int i = 0; young->taken_over && i < young->count; i++)
        if (young->births[i].was) {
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

static void pick_targets(nursery *young, const sr_source *source)
{
    const sr_chosen *target = &source->emitter->target;
    sr_places places;
    draw_numbers(young, source, TARGET_SALT, true, places.draw);
    pick_places(young, target, &places);
    sr_lanes centre[3];
    sr_eval(&((const sr_gathering *)target->common)->position, &young->block, centre);
    for (int i = 0; i < young->block.lanes; i++)
        SR_SET_LANE(young->column + SR_IN_TARGET, i, sr_add(SR_LANE(centre, i), SR_LANE(places.position, i)));
}

static void start_variables(nursery *young, const sr_rules *rules, bool late)
{
    for (size_t v = 0; v < rules->scope.variable_count; v++) {
        const sr_rule *rule = &rules->each[v];
        const sr_variable *variable = &rules->scope.variables[v];
        sr_lanes *column = young->column + SR_IN_VARIABLE + rule->slot;
        if (rule->late != late)
            continue;
        if (rule->start.width)
            sr_eval(&rule->start, &young->block, column);
        for (int i = 0; young->taken_over && i < young->count; i++) {
            const sr_birth *birth = &young->births[i];
            const int slot = birth->was ? sr_rules_find(&birth->was->rules, variable) : -1;
            for (int part = 0; slot >= 0 && part < variable->width; part++)
                column[part][i] = birth->parent->variables[slot + part];
        }
    }
}

SR_KERNEL(find_directions, (const nursery *young, const sr_source *source, sr_lanes *restrict direction),
          (young, source, direction))
{
    const sr_emitter *emitter = source->emitter;
    const int lanes = young->block.lanes;
    sr_lanes spread, heading, draw[3];
    if (emitter->heading.width) {
        sr_eval(&emitter->heading, &young->block, &heading);
        for (int i = 0; i < lanes; i++)
            SR_SET_LANE(direction, i, sr_on_sphere(0, heading[i] / 360));
    } else {
        sr_eval(&emitter->direction, &young->block, direction);
        for (int i = 0; i < lanes; i++)
            SR_SET_LANE(direction, i, sr_normalize(SR_LANE(direction, i)));
    }
    for (int i = 0; young->spawned && !emitter->aimed && i < lanes; i++) {
        const sr_vec normal = SR_LANE(young->column + SR_IN_NORMAL, i);
        SR_SET_LANE(direction, i, sr_select_vec(sr_dot(normal, normal) > 0, normal, SR_LANE(direction, i)));
    }
    if (sr_value_is(&emitter->spread, 0))
        return;

    sr_eval(&emitter->spread, &young->block, &spread);
    draw_numbers(young, source, AIM_SALT, emitter->even, draw);
    if (emitter->flat || emitter->heading.width) {
        for (int i = 0; i < lanes; i++) {
            const sr_vec axis = SR_LANE(direction, i), by = sr_on_sphere(0, spread[i] / 360 * (2 * draw[0][i] - 1));
            SR_SET_LANE(direction, i, (sr_vec){axis.x * by.x - axis.y * by.y, axis.x * by.y + axis.y * by.x, axis.z});
        }
        return;
    }
    for (int i = 0; i < lanes; i++) {
        /* Uniform over the cap, through half angles, which keep their precision in a narrow jet. */
        const float half = sr_sin_turns(spread[i] / 720), drop = 2 * half * half * draw[0][i];
        const sr_vec around = sr_scale(sr_on_sphere(0, draw[1][i]), sqrtf(sr_max(drop * (2 - drop), 0)));
        SR_SET_LANE(direction, i,
                    sr_rotate(sr_basis_around(SR_LANE(direction, i)), (sr_vec){around.x, around.y, 1 - drop}));
    }
}

SR_KERNEL(launch, (nursery * young, const sr_source *source, const sr_places *places), (young, source, places))
{
    const sr_emitter *emitter = source->emitter;
    const int lanes = young->block.lanes;
    sr_lanes velocity[3], speed, added[3];
    find_directions(young, source, velocity);
    sr_eval(&emitter->speed, &young->block, &speed);
    for (int i = 0; i < lanes; i++)
        SR_SET_LANE(velocity, i, sr_scale(SR_LANE(velocity, i), speed[i]));
    if (emitter->outward.width) {
        sr_eval(&emitter->outward, &young->block, &speed);
        for (int i = 0; i < lanes; i++)
            SR_SET_LANE(velocity, i,
                        sr_madd(SR_LANE(velocity, i), sr_normalize(SR_LANE(places->outward, i)), speed[i]));
    }
    if (emitter->velocity.width) {
        sr_eval(&emitter->velocity, &young->block, added);
        for (int i = 0; i < lanes; i++)
            SR_SET_LANE(velocity, i, sr_add(SR_LANE(velocity, i), SR_LANE(added, i)));
    }
    if (emitter->space == SR_WORLD_SPACE)
        sr_pose_turn(source, &young->block, velocity);
    const sr_lanes *parents = (const sr_lanes *)young->column + SR_IN_PARENT_VELOCITY;
    if (emitter->inherit_velocity.width) {
        if (emitter->space == SR_WORLD_SPACE &&
            ((emitter->position.reads | emitter->rotation.reads) & SR_READS(SR_IN_T)))
            sr_pose_velocity(source, &young->block, places->position, added);
        else
            memset(added, 0, sizeof added);
        sr_eval(&emitter->inherit_velocity, &young->block, &speed);
        for (int i = 0; i < lanes; i++)
            SR_SET_LANE(velocity, i,
                        sr_madd(SR_LANE(velocity, i), sr_add(SR_LANE(added, i), SR_LANE(parents, i)), speed[i]));
    }
    for (int i = 0; young->taken_over && i < young->count; i++)
        if (young->births[i].was)
            SR_SET_LANE(velocity, i, SR_LANE(parents, i));
    for (int i = 0; i < lanes; i++)
        SR_SET_LANE(young->column + SR_IN_VELOCITY, i, SR_LANE(velocity, i));
}

static sr_batch *keep(nursery *young, const sr_layout *layout)
{
    const size_t bytes = (size_t)young->block.lanes * sizeof(float);
    memcpy(young->column[SR_END], young->column[SR_IN_LIFE], bytes);
    sr_batch *batch = sr_batch_new(layout);
    batch->count = young->count;
    for (int column = 0; column < (layout->slot[SR_TRAIL_START] < 0 ? SR_TRAIL_START : SR_COLUMN_COUNT); column++) {
        if (layout->slot[column] >= 0 && column < SR_EARLIER_POSITION)
            memcpy(sr_batch_column(batch, column), young->column[column], bytes);
        else if (layout->slot[column] >= 0)
            memset(sr_batch_column(batch, column), 0, bytes);
    }
    return batch;
}

sr_batch *sr_give_birth(const sr_source *source, const sr_birth *births, int count)
{
    const sr_emitter *emitter = source->emitter;
    _Alignas(64) nursery young;
    sr_places places;
    enrol(&young, source, births, count);
    place(&young, source, &places);
    if (emitter->target.kind)
        pick_targets(&young, source);
    start_variables(&young, &emitter->rules, false);
    sr_eval(&emitter->life, &young.block, &young.column[SR_IN_LIFE]);
    launch(&young, source, &places);
    start_variables(&young, &emitter->rules, true);
    if (emitter->rules.flows)
        sr_eval(&emitter->rules.position, &young.block, young.column + SR_IN_VELOCITY);
    sr_memos_work_out(&emitter->layout.memos, &young.block, young.column + SR_MEMO);
    return keep(&young, &emitter->layout);
}
