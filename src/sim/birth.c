#include "sim/birth.h"

#include "sim/shape.h"

#include <stdlib.h>
#include <string.h>

enum { PLACE_SALT = 0x51a9e, AIM_SALT = 0xa13ed };

/* Every column of the newborn, whether or not their emitter keeps it. */
typedef struct {
    sr_lanes column[SR_COLUMN_COUNT];
    sr_block block;
} nursery;

static int compare_births(const void *first, const void *second)
{
    const sr_birth *a = first, *b = second;
    if (a->tick != b->tick)
        return a->tick < b->tick ? -1 : 1;
    if (a->fraction != b->fraction)
        return a->fraction < b->fraction ? -1 : 1;
    return (a->id > b->id) - (a->id < b->id);
}

void sr_births_sort(sr_births *births)
{
    for (size_t i = 1; i < births->count; i++)
        if (compare_births(&births->items[i - 1], &births->items[i]) > 0) {
            qsort(births->items, births->count, sizeof *births->items, compare_births);
            return;
        }
}

static void enrol(nursery *young, const sr_source *source, const sr_birth *births, int count)
{
    sr_lanes *column = young->column;
    young->block = (sr_block){.lanes = sr_lanes_for(count), .seed = source->performance->seed};
    for (int input = 0; input < SR_INPUT_COUNT; input++) {
        young->block.input[input] = column[input];
        const float unset = input >= SR_IN_SOURCE && input <= SR_IN_SOURCE_ALPHA ? 1 : 0;
        for (int i = 0; i < young->block.lanes; i++)
            column[input][i] = unset;
    }
    for (int i = 0; i < young->block.lanes; i++) {
        const sr_birth *birth = &births[i < count ? i : count - 1];
        ((sr_whole *)column[SR_BIRTH_TICK])[i] = birth->tick;
        column[SR_BIRTH_FRACTION][i] = birth->fraction;
        ((sr_word *)column[SR_SERIAL])[i] = birth->id;
        ((sr_word *)column[SR_IN_KEY])[i] = sr_hash(source->key, birth->id);
        column[SR_IN_T][i] = ((float)birth->tick + birth->fraction) / source->tick_rate;
        column[SR_IN_ID][i] = (float)(birth->id & 0xffffff);
        column[SR_IN_INDEX][i] = (float)birth->index;
        column[SR_IN_COUNT][i] = (float)birth->count;
    }
}

/* Three numbers in [0, 1) for each particle. Under `even` the first two are a golden-ratio lattice over its burst,
 * turned at random, or for a stream a sequence that fills the square evenly. */
SR_KERNEL(draw_numbers, (const nursery *young, const sr_source *source, uint32_t purpose, sr_lanes *restrict draw),
          (young, source, purpose, draw))
{
    const int lanes = young->block.lanes;
    const sr_word *key = (const sr_word *)young->column[SR_IN_KEY];
    for (uint32_t axis = 0; axis < 3; axis++) {
        const uint32_t salt = sr_hash(purpose, axis);
        for (int i = 0; i < lanes; i++)
            draw[axis][i] = sr_random(key[i], salt);
    }
    if (!source->emitter->even)
        return;
    const sr_word *serial = (const sr_word *)young->column[SR_SERIAL];
    const sr_word *parent = (const sr_word *)young->column[SR_IN_PARENT_KEY];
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

SR_KERNEL(turn_by, (sr_lanes *restrict vectors, sr_lanes *restrict degrees, int lanes), (vectors, degrees, lanes))
{
    for (int i = 0; i < lanes; i++)
        SR_SET_LANE(vectors, i, sr_turn(sr_basis_from_degrees(SR_LANE(degrees, i)), SR_LANE(vectors, i)));
}

static void orient(const sr_emitter *emitter, const sr_block *block, sr_lanes *vectors)
{
    if (sr_value_is(&emitter->rotation, 0))
        return;
    sr_lanes degrees[3];
    sr_eval(&emitter->rotation, block, degrees);
    turn_by(vectors, degrees, block->lanes);
}

SR_KERNEL(place, (nursery * young, const sr_source *source, sr_places *places), (young, source, places))
{
    const sr_emitter *emitter = source->emitter;
    const int lanes = young->block.lanes;
    draw_numbers(young, source, PLACE_SALT, places->draw);
    for (int i = 0; i < lanes; i++)
        SR_SET_LANE(places->position, i, (sr_vec){0, 0, 0});
    places->color = young->column + SR_IN_SOURCE;
    ((const sr_shape_kind *)emitter->shape.kind)->place(emitter->shape.settings, &young->block, places);
    orient(emitter, &young->block, places->position);

    sr_lanes centre[3];
    sr_eval(&emitter->position, &young->block, centre);
    const sr_basis aim = source->performance->rotation;
    sr_lanes *column = young->column;
    SR_INDEPENDENT
    for (int i = 0; i < lanes; i++) {
        const sr_vec from = sr_turn(aim, SR_LANE(centre, i));
        const sr_vec position = sr_add(from, sr_turn(aim, SR_LANE(places->position, i)));
        SR_SET_LANE(column + SR_IN_EMITTER, i, from);
        SR_SET_LANE(column + SR_IN_POSITION, i, position);
        SR_SET_LANE(column + SR_IN_ORIGIN, i, position);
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
            SR_SET_LANE(direction, i, sr_unit(SR_LANE(direction, i)));
    }
    if (sr_value_is(&emitter->spread, 0))
        return;

    sr_eval(&emitter->spread, &young->block, &spread);
    draw_numbers(young, source, AIM_SALT, draw);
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
                    sr_turn(sr_basis_around(SR_LANE(direction, i)), (sr_vec){around.x, around.y, 1 - drop}));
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
            SR_SET_LANE(velocity, i, sr_along(SR_LANE(velocity, i), sr_unit(SR_LANE(places->outward, i)), speed[i]));
    }
    if (emitter->velocity.width) {
        sr_eval(&emitter->velocity, &young->block, added);
        for (int i = 0; i < lanes; i++)
            SR_SET_LANE(velocity, i, sr_add(SR_LANE(velocity, i), SR_LANE(added, i)));
    }
    orient(emitter, &young->block, velocity);
    const sr_basis aim = source->performance->rotation;
    for (int i = 0; i < lanes; i++)
        SR_SET_LANE(young->column + SR_IN_VELOCITY, i, sr_turn(aim, SR_LANE(velocity, i)));
}

static sr_batch *keep(nursery *young, const sr_layout *layout, int count)
{
    const size_t bytes = (size_t)young->block.lanes * sizeof(float);
    memcpy(young->column[SR_END], young->column[SR_IN_LIFE], bytes);
    for (int part = 0; part < 6; part++)
        memcpy(young->column[SR_EARLIER_POSITION + part], young->column[SR_IN_POSITION + part], bytes);
    for (int column = SR_EARLIER_VARIABLE; column < SR_COLUMN_COUNT; column++)
        if (layout->slot[column] >= 0)
            memset(young->column[column], 0, bytes);
    sr_batch *batch = sr_batch_new(layout);
    batch->count = count;
    for (int column = 0; column < SR_COLUMN_COUNT; column++)
        if (layout->slot[column] >= 0)
            memcpy(sr_batch_column(batch, column), young->column[column], bytes);
    return batch;
}

sr_batch *sr_give_birth(const sr_source *source, const sr_birth *births, int count)
{
    _Alignas(64) nursery young;
    sr_places places;
    enrol(&young, source, births, count);
    place(&young, source, &places);
    sr_eval(&source->emitter->life, &young.block, &young.column[SR_IN_LIFE]);
    launch(&young, source, &places);
    return keep(&young, &source->emitter->layout, count);
}
