/* When within a step an event is set off. */
#include "sim/event/dispatch.h"

#include "sim/birth/music_moments.h"

#include <string.h>

enum { MOST_FIRINGS = 1000, TEST_HALVINGS = 8 };

/* Ten steps of 0.1 must come to 1, however they round. */
#define EARLY 1e-4f

SR_KERNEL(find_times,
          (const sr_batch_step *step, const float *restrict share, float *restrict fraction,
           sr_sample *restrict sample),
          (step, share, fraction, sample))
{
    const sr_lane_int *birth_tick = sr_batch_birth_ticks(step->batch);
    const float *birth_fraction = sr_batch_read(step->batch, SR_BIRTH_FRACTION), *age = step->age,
                *seconds = step->seconds;
    const int32_t tick = step->tick;
    const float tick_rate = step->source->tick_rate;
    for (int i = 0, lanes = sr_lanes_for(step->batch->count); i < lanes; i++) {
        const float born = birth_fraction[i], unborn = birth_tick[i] == tick ? born : 0,
                    held = sr_clamp(share[i], 0, 1);
        fraction[i] = sr_min(unborn + held * (1 - unborn), 0x1.fffffep-1f);
        sample->t[i] = ((float)tick + fraction[i]) / tick_rate;
        sample->age[i] = age[i] + held * seconds[i];
    }
}

void sr_batch_step_sample(const sr_batch_step *step, const float *share, float *fraction, sr_sample *sample)
{
    find_times(step, share, fraction, sample);
    sr_sample_move(step->source, step->batch, step->tick, share, sample);
}

SR_INLINE void fill(float *values, int lanes, float value)
{
    for (int i = 0; i < lanes; i++)
        values[i] = value;
}

/* Evaluates a value at the same share of every step. */
static void evaluate_at(const sr_batch_step *step, const sr_value *value, float share, sr_lanes *result)
{
    const int lanes = sr_lanes_for(step->batch->count);
    if (!value->program) {
        fill(*result, lanes, value->low[0]);
        return;
    }
    sr_lanes shares, fraction;
    sr_sample sample;
    fill(shares, lanes, share);
    sr_batch_step_sample(step, shares, fraction, &sample);
    sample.block.live = step->seconds;
    sr_eval(value, &sample.block, result);
}

/* The same test decides whether a particle is alive at the next tick, so exactly one step passes it. */
SR_KERNEL(reach_age, (const sr_batch_step *step, const float *restrict goal, float *restrict first),
          (step, goal, first))
{
    sr_lanes later;
    sr_batch_ages(step->batch, step->tick + 1, 0, step->source->tick_rate, later);
    const sr_lane_int *birth_tick = sr_batch_birth_ticks(step->batch);
    const float *age = step->age, *seconds = step->seconds;
    const int32_t tick = step->tick;
    for (int i = 0, lanes = sr_lanes_for(step->batch->count); i < lanes; i++) {
        const int now = ((age[i] < goal[i]) | (birth_tick[i] == tick)) & (goal[i] <= later[i]);
        const float share = sr_clamp((goal[i] - age[i]) / seconds[i], 0, 1);
        first[i] = now ? share : SR_NEVER;
    }
}

/* `gain` is how many intervals the step covers. */
SR_KERNEL(advance_phase,
          (const sr_batch_step *step, const float *restrict gain, float *restrict phase,
           sr_trigger_times *restrict times),
          (step, gain, phase, times))
{
    for (int i = 0, lanes = sr_lanes_for(step->batch->count); i < lanes; i++) {
        const float gained = step->seconds[i] > 0 ? sr_clamp(gain[i], 0, MOST_FIRINGS) : 0;
        const float left = 1 - EARLY - phase[i], passed = sr_max(sr_floor(gained - left) + 1, 0);
        times->first[i] = passed > 0 ? sr_clamp(left / gained, 0, 1) : SR_NEVER;
        times->spacing[i] = passed > 1 ? 1 / gained : SR_NEVER;
        phase[i] += gained - passed;
    }
}

SR_KERNEL(measure_paths, (const sr_batch_step *step, float *restrict length), (step, length))
{
    const sr_batch *batch = step->batch;
    const sr_lanes *from = sr_batch_vector(batch, SR_EARLIER_POSITION);
    const sr_lanes *to = sr_batch_vector(batch, SR_IN_POSITION);
    for (int i = 0, lanes = sr_lanes_for(batch->count); i < lanes; i++)
        length[i] = sr_length(sr_sub(SR_LANE(to, i), SR_LANE(from, i)));
}

static void repeat(const sr_batch_step *step, const sr_event *event, float *phase, sr_trigger_times *times)
{
    sr_lanes interval, gain;
    const int lanes = sr_lanes_for(step->batch->count);
    evaluate_at(step, &event->settings->value, 0.5f, &interval);
    if (event->trigger == SR_ON_DISTANCE)
        measure_paths(step, gain);
    else
        memcpy(gain, step->seconds, (size_t)lanes * sizeof(float));
    for (int i = 0; i < lanes; i++)
        gain[i] /= interval[i];
    advance_phase(step, gain, phase, times);
}

/* Homes in on the moment that the condition turned true, so that what it sets off does not fall into bands. */
static void test(const sr_batch_step *step, const sr_value *condition, float *held, float *first)
{
    const int lanes = sr_lanes_for(step->batch->count);
    sr_lanes holds, probe, fraction;
    evaluate_at(step, condition, 1, &holds);
    int rising = 0;
    for (int i = 0; i < lanes; i++) {
        const int stepped = step->seconds[i] > 0, rises = stepped & (holds[i] != 0) & (held[i] == 0);
        first[i] = rises ? 1 : SR_NEVER;
        held[i] = stepped ? (float)(holds[i] != 0) : held[i];
        rising |= rises;
    }
    sr_sample sample;
    for (int halving = 1; rising && halving <= TEST_HALVINGS; halving++) {
        for (int i = 0; i < lanes; i++)
            probe[i] = first[i] - 1 / (float)(1 << halving);
        sr_batch_step_sample(step, probe, fraction, &sample);
        sr_eval(condition, &sample.block, &holds);
        for (int i = 0; i < lanes; i++)
            first[i] = first[i] <= 1 && holds[i] != 0 ? probe[i] : first[i];
    }
}

static void hit(const sr_batch_step *step, const char *object, float *first)
{
    const sr_impacts *impacts = step->impacts;
    for (int i = 0; impacts && i < step->batch->count; i++)
        if (impacts->share[i] <= 1 && (!object || strcmp(impacts->object[i]->name, object) == 0))
            first[i] = impacts->share[i];
}

/* A particle does not hear the moment that it is born on, or what it spawned then would spawn again without end. */
static void hear(const sr_batch_step *step, const sr_event *event, float *first)
{
    const sr_moment_clock clock = {event->moments, step->source->instance->clip, step->source->tick_rate};
    const int64_t number = sr_moment_from(clock, step->tick);
    if (number == sr_moment_from(clock, step->tick + 1))
        return;
    const float fraction = (float)(sr_moment_ticks(clock, number, step->tick, step->tick + 1) - step->tick);
    const sr_lane_int *birth_tick = sr_batch_birth_ticks(step->batch);
    const float *born = sr_batch_read(step->batch, SR_BIRTH_FRACTION);
    for (int i = 0; i < step->batch->count; i++)
        if (birth_tick[i] < step->tick)
            first[i] = fraction;
        else if (birth_tick[i] == step->tick && fraction > born[i] + EARLY)
            first[i] = (fraction - born[i]) / (1 - born[i]);
}

void sr_trigger_find_times(const sr_batch_step *step, const sr_event *event, sr_trigger_times *times)
{
    sr_batch *batch = step->batch;
    const int lanes = sr_lanes_for(batch->count);
    const sr_event *events = step->source->emitter->events.items;
    float *state = sr_event_has_state(event) ? *sr_batch_column(batch, SR_EVENT_STATE + (int)(event - events)) : NULL;
    sr_lanes age;
    fill(times->first, lanes, SR_NEVER);
    fill(times->spacing, lanes, SR_NEVER);
    switch (event->trigger) {
    case SR_ON_BIRTH:
        fill(age, lanes, 0);
        reach_age(step, age, times->first);
        break;
    case SR_ON_DEATH:
        reach_age(step, sr_batch_read(batch, SR_END), times->first);
        break;
    case SR_ON_AGE:
        evaluate_at(step, &event->settings->value, 0, &age);
        reach_age(step, age, times->first);
        break;
    case SR_ON_COLLISION:
        hit(step, event->settings->object, times->first);
        break;
    default:
        if (event->moments)
            hear(step, event, times->first);
        else if (state && event->trigger == SR_ON_TEST)
            test(step, &event->settings->value, state, times->first);
        else if (state)
            repeat(step, event, state, times);
    }
}
