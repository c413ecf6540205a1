#include "sim/sample.h"

#include "sim/birth/birth.h"

#include <string.h>

SR_KERNEL(mark_shown, (const sr_batch *batch, sr_sample *restrict sample, int *shown), (batch, sample, shown))
{
    const float *end = sr_batch_read(batch, SR_END);
    const int count = batch->count, lanes = sr_lanes_for(count);
    int found = 0;
    for (int i = 0; i < lanes; i++) {
        const int alive = (sample->age[i] >= 0) & (sample->age[i] < end[i]) & (i < count);
        sample->shown[i] = alive ? 1 : 0;
        sample->age[i] = alive ? sample->age[i] : 0;
        found += alive;
    }
    *shown = found;
}

int sr_slice_count_alive(const sr_slice *slice, sr_sample *sample)
{
    int shown = 0;
    sr_batch_ages(slice->batch, slice->tick, slice->fraction, slice->source->tick_rate, sample->age);
    mark_shown(slice->batch, sample, &shown);
    return shown;
}

SR_KERNEL(interpolate,
          (const sr_source *source, const sr_batch *batch, int32_t tick, const float *restrict share,
           sr_sample *restrict sample),
          (source, batch, tick, share, sample))
{
    const sr_lanes *before = sr_batch_vector(batch, SR_EARLIER_POSITION);
    const sr_lanes *after = sr_batch_vector(batch, SR_IN_POSITION);
    const sr_lane_int *birth_tick = sr_batch_birth_ticks(batch);
    const float *birth_fraction = sr_batch_read(batch, SR_BIRTH_FRACTION);
    const int lanes = sample->block.lanes;
    const float tick_seconds = 1 / source->tick_rate;
    for (int i = 0; i < lanes; i++) {
        const float born = birth_fraction[i], unborn = birth_tick[i] == tick ? born : 0;
        sr_vec position, velocity;
        sr_hermite(SR_LANE(before, i), SR_LANE(before + 3, i), SR_LANE(after, i), SR_LANE(after + 3, i),
                   (1 - unborn) * tick_seconds, sr_clamp(share[i], 0, 1), &position, &velocity);
        SR_SET_LANE(sample->own_position, i, position);
        SR_SET_LANE(sample->own_velocity, i, velocity);
    }
    for (int slot = 0; slot < source->emitter->rules.slots; slot++) {
        const float *from = sr_batch_read(batch, SR_EARLIER_VARIABLE + slot),
                    *to = sr_batch_read(batch, SR_IN_VARIABLE + slot);
        for (int i = 0; i < lanes; i++)
            sample->variables[slot][i] = from[i] + (to[i] - from[i]) * sr_clamp(share[i], 0, 1);
    }
    if (!source->emitter->colliders.count)
        return;
    const float *bend = sr_batch_read(batch, SR_BEND_SHARE);
    const sr_lanes *corner = sr_batch_vector(batch, SR_BEND_POSITION);
    for (int i = 0; i < lanes; i++) {
        /* Events at an impact come back to its share by way of an age, which rounds it. */
        const float held = sr_clamp(share[i], 0, 1);
        const int bent = bend[i] <= 1, past = held > 0 && held >= bend[i] - 1e-3f;
        const sr_vec from = sr_select_vec(past, SR_LANE(corner, i), SR_LANE(before, i)),
                     to = sr_select_vec(past, SR_LANE(after, i), SR_LANE(corner, i));
        const float along = sr_clamp(past ? (held - bend[i]) / (1 - bend[i]) : held / bend[i], 0, 1);
        SR_SET_LANE(sample->own_position, i,
                    sr_select_vec(bent, sr_madd(from, sr_sub(to, from), along), SR_LANE(sample->own_position, i)));
        SR_SET_LANE(sample->own_velocity, i,
                    sr_select_vec(bent, sr_select_vec(past, SR_LANE(after + 3, i), SR_LANE(before + 3, i)),
                                  SR_LANE(sample->own_velocity, i)));
    }
}

static void take_earlier_state(const sr_source *source, const sr_batch *batch, sr_sample *sample)
{
    const size_t bytes = (size_t)sample->block.lanes * sizeof(float);
    for (int axis = 0; axis < 3; axis++) {
        memcpy(sample->own_position[axis], sr_batch_read(batch, SR_EARLIER_POSITION + axis), bytes);
        memcpy(sample->own_velocity[axis], sr_batch_read(batch, SR_EARLIER_VELOCITY + axis), bytes);
    }
    for (int slot = 0; slot < source->emitter->rules.slots; slot++)
        memcpy(sample->variables[slot], sr_batch_read(batch, SR_EARLIER_VARIABLE + slot), bytes);
}

static void blend_to_targets(const sr_emitter *emitter, const sr_batch *batch, sr_sample *sample)
{
    if (emitter->targets.count)
        sr_targets_blend(&emitter->targets, batch, &sample->block, sample->own_position, sample->own_velocity,
                         &sample->gathered);
}

static void view_own_state(sr_sample *sample)
{
    sr_block *block = &sample->block;
    block->input[SR_IN_T] = sample->t;
    block->input[SR_IN_AGE] = sample->age;
    for (int axis = 0; axis < 3; axis++) {
        block->input[SR_IN_POSITION + axis] = sample->own_position[axis];
        block->input[SR_IN_VELOCITY + axis] = sample->own_velocity[axis];
    }
}

void sr_sample_move(const sr_source *source, const sr_batch *batch, int32_t tick, const float *share, sr_sample *sample)
{
    sr_block *block = &sample->block;
    sr_batch_view(batch, source->instance->seed, source->instance->period, source->instance->clip, block);
    view_own_state(sample);
    for (int slot = 0; slot < source->emitter->rules.slots; slot++)
        block->input[SR_IN_VARIABLE + slot] = sample->variables[slot];
    if (share)
        interpolate(source, batch, tick, share, sample);
    else
        take_earlier_state(source, batch, sample);
    blend_to_targets(source->emitter, batch, sample);
}

/* Adds `offset`, and its rate of change to the velocity, so that streaks and blur follow what is seen. */
SR_KERNEL(add_offset, (const sr_value *offset, sr_sample *sample), (offset, sample))
{
    const float moment = 0x1p-9f;
    sr_lanes now[3], soon[3], t, age;
    sr_block later = sample->block;
    for (int i = 0; i < later.lanes; i++) {
        t[i] = sample->t[i] + moment;
        age[i] = sample->age[i] + moment;
    }
    later.live = NULL;
    later.input[SR_IN_T] = t;
    later.input[SR_IN_AGE] = age;
    sr_eval(offset, &sample->block, now);
    sr_eval(offset, &later, soon);
    for (int axis = 0; axis < 3; axis++)
        for (int i = 0; i < later.lanes; i++) {
            sample->position[axis][i] += now[axis][i];
            sample->velocity[axis][i] += (soon[axis][i] - now[axis][i]) / moment;
        }
}

/* `emitter` is where a spawned particle's parent was, which its own emitter moves about; otherwise it is 0. */
static void from_local_space(const sr_source *source, sr_sample *sample)
{
    const sr_block *block = &sample->block;
    sr_lanes carried[3], centre[3];
    for (int axis = 0; axis < 3; axis++)
        for (int i = 0; i < block->lanes; i++)
            sample->position[axis][i] -= block->input[SR_IN_EMITTER + axis][i];
    sr_pose_velocity(source, block, (const sr_lanes *)sample->position, carried);
    sr_pose_place(source, block, sample->position, centre);
    sr_pose_turn(source, block, sample->velocity);
    for (int axis = 0; axis < 3; axis++)
        for (int i = 0; i < block->lanes; i++) {
            sample->position[axis][i] += block->input[SR_IN_EMITTER + axis][i];
            sample->velocity[axis][i] += carried[axis][i];
        }
}

void sr_sample_locate(const sr_source *source, sr_sample *sample)
{
    const sr_emitter *emitter = source->emitter;
    for (int axis = 0; axis < 3; axis++) {
        memcpy(sample->position[axis], sample->own_position[axis], (size_t)sample->block.lanes * sizeof(float));
        memcpy(sample->velocity[axis], sample->own_velocity[axis], (size_t)sample->block.lanes * sizeof(float));
    }
    if (emitter->offset.width)
        add_offset(&emitter->offset, sample);
    if (emitter->space == SR_LOCAL_SPACE)
        from_local_space(source, sample);
}

SR_PUBLIC_KERNEL(sr_sample_appearance, (const sr_emitter *emitter, sr_sample *sample), (emitter, sample))
{
    const sr_block *block = &sample->block;
    const int lanes = block->lanes;
    sr_eval(&emitter->size, block, sample->size);
    sr_eval(&emitter->angle, block, &sample->angle);
    sr_eval(&emitter->color, block, sample->color);
    sr_eval(&emitter->alpha, block, &sample->alpha);
    if (emitter->spin.width) {
        sr_lanes spin;
        sr_eval(&emitter->spin, block, &spin);
        for (int i = 0; i < lanes; i++)
            sample->angle[i] += spin[i] * sample->age[i];
    }
    for (int i = 0; i < lanes; i++)
        sample->alpha[i] = sr_clamp(sample->alpha[i], 0, 1);
    if (emitter->size.width == 1)
        memcpy(sample->size[1], sample->size[0], (size_t)lanes * sizeof(float));
}

SR_KERNEL(to_scene_space, (const sr_effect_instance *instance, float pace, sr_sample *sample), (instance, pace, sample))
{
    const sr_vec origin = instance->position;
    const float scale = instance->scale, up = instance->flipped ? -1 : 1;
    const sr_vec scales = {scale, scale * up, scale};
    for (int i = 0, lanes = sample->block.lanes; i < lanes; i++) {
        SR_SET_LANE(sample->position, i, sr_add(origin, sr_mul(SR_LANE(sample->position, i), scales)));
        SR_SET_LANE(sample->velocity, i, sr_mul(SR_LANE(sample->velocity, i), sr_scale(scales, pace)));
        sample->angle[i] *= up;
        sample->size[0][i] *= scale;
        sample->size[1][i] *= scale;
    }
}

SR_KERNEL(find_shares, (const sr_slice *slice, float *restrict share, float *restrict t), (slice, share, t))
{
    const sr_lane_int *birth_tick = sr_batch_birth_ticks(slice->batch);
    const float *birth_fraction = sr_batch_read(slice->batch, SR_BIRTH_FRACTION);
    const int32_t tick = slice->tick;
    const float fraction = slice->fraction, now = ((float)tick + fraction) / slice->source->tick_rate;
    const int lanes = sr_lanes_for(slice->batch->count);
    for (int i = 0; i < lanes; i++)
        t[i] = now;
    for (int i = 0; fraction > 0 && i < lanes; i++) {
        const float born = birth_fraction[i], unborn = birth_tick[i] == tick ? born : 0;
        share[i] = (fraction - unborn) / (1 - unborn);
    }
}

int sr_slice_sample(const sr_slice *slice, sr_sample *sample)
{
    const sr_source *source = slice->source;
    sr_batch_prefetch(slice->batch, slice->fraction > 0 ? SR_IN_POSITION : SR_BIRTH_TICK);
    const int shown = sr_slice_count_alive(slice, sample);
    if (!shown)
        return 0;
    _Alignas(64) sr_lanes share = {0};
    find_shares(slice, share, sample->t);
    sr_sample_move(source, slice->batch, slice->tick, slice->fraction > 0 ? share : NULL, sample);
    sample->block.live = sample->shown;
    sr_sample_locate(source, sample);
    if (source->emitter->clip.polygon.node)
        sr_clipping_apply(&source->emitter->clip, (const sr_lanes *)sample->position, sample->block.lanes,
                          sample->shown);
    sr_sample_appearance(source->emitter, sample);
    for (int i = 0; slice->faded > 0 && i < sample->block.lanes; i++)
        sample->alpha[i] *= 1 - slice->faded;
    to_scene_space(source->instance, slice->pace, sample);
    return shown;
}

void sr_slice_locate_earlier(const sr_slice *slice, const sr_sample *now, sr_sample *then)
{
    const sr_source *source = slice->source;
    then->block = now->block;
    view_own_state(then);
    for (int i = 0; i < now->block.lanes; i++) {
        then->t[i] = now->t[i] - (now->age[i] - then->age[i]);
        then->size[0][i] = then->size[1][i] = then->angle[i] = 0;
    }
    blend_to_targets(source->emitter, slice->batch, then);
    sr_sample_locate(source, then);
    to_scene_space(source->instance, 1, then);
}
