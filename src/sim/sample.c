#include "sim/sample.h"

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

int sr_slice_census(const sr_slice *slice, sr_sample *sample)
{
    int shown = 0;
    sr_batch_ages(slice->batch, slice->tick, slice->fraction, slice->source->tick_rate, sample->age);
    mark_shown(slice->batch, sample, &shown);
    return shown;
}

SR_KERNEL(interpolate, (const sr_slice *slice, sr_sample *restrict sample), (slice, sample))
{
    const sr_batch *batch = slice->batch;
    const sr_lanes *before = (const sr_lanes *)sr_batch_read(batch, SR_EARLIER_POSITION);
    const sr_lanes *after = (const sr_lanes *)sr_batch_read(batch, SR_IN_POSITION);
    const sr_whole *birth_tick = (const sr_whole *)sr_batch_read(batch, SR_BIRTH_TICK);
    const float *birth_fraction = sr_batch_read(batch, SR_BIRTH_FRACTION);
    const int lanes = sample->block.lanes, tick = slice->tick;
    const float fraction = slice->fraction, tick_seconds = 1 / slice->source->tick_rate;
    if (fraction == 0) {
        for (int i = 0; i < lanes; i++) {
            SR_SET_LANE(sample->own_position, i, SR_LANE(before, i));
            SR_SET_LANE(sample->own_velocity, i, SR_LANE(before + 3, i));
        }
        return;
    }
    for (int i = 0; i < lanes; i++) {
        const float born = birth_fraction[i], unborn = birth_tick[i] == tick ? born : 0;
        sr_vec position, velocity;
        sr_between(SR_LANE(before, i), SR_LANE(before + 3, i), SR_LANE(after, i), SR_LANE(after + 3, i),
                   (1 - unborn) * tick_seconds, (fraction - unborn) / (1 - unborn), &position, &velocity);
        SR_SET_LANE(sample->own_position, i, position);
        SR_SET_LANE(sample->own_velocity, i, velocity);
    }
}

/* Adds `offset`, and its rate of change to the velocity, so that streaks and blur follow what is seen. */
SR_KERNEL(displace, (const sr_value *offset, sr_sample *sample), (offset, sample))
{
    const float moment = 0x1p-9f;
    sr_lanes now[3], soon[3], t, age;
    sr_block later = sample->block;
    for (int i = 0; i < later.lanes; i++) {
        t[i] = sample->t[i] + moment;
        age[i] = sample->age[i] + moment;
    }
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

SR_KERNEL(dress, (const sr_source *source, sr_sample *sample), (source, sample))
{
    const sr_emitter *emitter = source->emitter;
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
    for (int i = 0; i < lanes; i++) {
        SR_SET_LANE(sample->position, i, SR_LANE(sample->own_position, i));
        SR_SET_LANE(sample->velocity, i, SR_LANE(sample->own_velocity, i));
    }
    if (emitter->offset.width)
        displace(&emitter->offset, sample);

    const sr_vec origin = source->performance->position;
    const float scale = source->performance->scale, pace = (float)source->performance->pace;
    const int square = emitter->size.width == 1;
    for (int i = 0; i < lanes; i++) {
        SR_SET_LANE(sample->position, i, sr_along(origin, SR_LANE(sample->position, i), scale));
        SR_SET_LANE(sample->velocity, i, sr_scale(SR_LANE(sample->velocity, i), scale * pace));
        sample->size[0][i] *= scale;
        sample->alpha[i] = sr_clamp(sample->alpha[i], 0, 1);
    }
    for (int i = 0; i < lanes; i++)
        sample->size[1][i] = square ? sample->size[0][i] : sample->size[1][i] * scale;
}

int sr_slice_sample(const sr_slice *slice, sr_sample *sample)
{
    const int shown = sr_slice_census(slice, sample);
    if (!shown)
        return 0;
    sr_block *block = &sample->block;
    sr_batch_view(slice->batch, slice->source->performance->seed, block);
    const float now = ((float)slice->tick + slice->fraction) / slice->source->tick_rate;
    for (int i = 0; i < block->lanes; i++)
        sample->t[i] = now;
    block->input[SR_IN_T] = sample->t;
    block->input[SR_IN_AGE] = sample->age;
    for (int axis = 0; axis < 3; axis++) {
        block->input[SR_IN_POSITION + axis] = sample->own_position[axis];
        block->input[SR_IN_VELOCITY + axis] = sample->own_velocity[axis];
    }
    interpolate(slice, sample);
    dress(slice->source, sample);
    if (slice->source->emitter->clip.polygon.node)
        sr_clipping_apply(&slice->source->emitter->clip, (const sr_lanes *)sample->own_position, block->lanes,
                          sample->shown);
    return shown;
}
