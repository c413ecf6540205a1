#include "sim/birth/schedule.h"

#include "sim/birth/music_moments.h"

#include <stdlib.h>

/* The births being gathered, and the terms. */
typedef struct {
    int32_t from, to;
    uint32_t thinning;
    size_t most;
    sr_births *births;
} birth_request;

/* The float nearest 0.1 s is a hair past 6 ticks, and would be born a frame late. */
static double snap(double ticks)
{
    return round(ticks * 1000) / 1000;
}

static float eval_once(const sr_source *source, const sr_value *value)
{
    return sr_eval_at(value, sr_instance_instant(source->instance, 0, source->key)).x;
}

static double in_ticks(const sr_source *source, const sr_value *seconds)
{
    return snap((double)eval_once(source, seconds) * source->tick_rate);
}

static bool count_changes(const sr_burst *burst)
{
    return burst->count.reads & SR_READS(SR_IN_T);
}

void sr_schedule_start(sr_schedule *schedule, const sr_source *source)
{
    const sr_emitter *emitter = source->emitter;
    const double last = snap(source->instance->last_birth * source->tick_rate);
    *schedule = (sr_schedule){
        .source = *source,
        .start = in_ticks(source, &emitter->start),
        .stop = fmin(emitter->stop.width ? in_ticks(source, &emitter->stop) : INFINITY, last),
        .bursts = sr_alloc(emitter->bursts.count, sizeof(sr_burst_plan)),
    };
    const sr_burst *bursts = emitter->bursts.items;
    uint32_t next_id = 0;
    for (size_t i = 0; i < emitter->bursts.count; i++) {
        sr_burst_plan *plan = &schedule->bursts[i];
        *plan = (sr_burst_plan){.first = in_ticks(source, &bursts[i].at),
                                .every = bursts[i].every > 0 ? bursts[i].every * source->tick_rate : 1,
                                .burst = &bursts[i],
                                .count =
                                    (uint32_t)sr_round(count_changes(&bursts[i]) ? bursts[i].count.high[0]
                                                                                 : eval_once(source, &bursts[i].count)),
                                .first_id = next_id,
                                .id_step = 1};
        const double until = bursts[i].repeat ? last : schedule->stop;
        plan->repeat = fmin(bursts[i].repeat ? (double)bursts[i].repeat : INFINITY,
                            bursts[i].moments ? INFINITY : ceil(snap((until - plan->first) / plan->every)));
        next_id += plan->count * (uint32_t)bursts[i].repeat;
        schedule->id_step += !bursts[i].repeat;
    }
    const bool has_rate = sr_emitter_has_rate(emitter);
    schedule->id_step += has_rate + (emitter->min_alive > 0);
    for (size_t i = 0; i < emitter->bursts.count; i++)
        if (!bursts[i].repeat) {
            schedule->bursts[i].first_id = next_id++;
            schedule->bursts[i].id_step = schedule->id_step;
        }
    schedule->rate_first_id = next_id;
    schedule->refill_first_id = next_id + has_rate;
}

void sr_schedule_release(sr_schedule *schedule)
{
    free(schedule->bursts);
    schedule->bursts = NULL;
}

static sr_birth born_at(int32_t tick, double ticks, uint32_t id)
{
    return (sr_birth){.tick = tick, .fraction = sr_clamp((float)(ticks - tick), 0, 0x1.fffffep-1f), .id = id};
}

static bool make_room(const birth_request *request, double count)
{
    const double total = (double)request->births->count + ceil(count / request->thinning);
    if (total > (double)request->most)
        return false;
    SR_RESERVE(*request->births, (size_t)total);
    return true;
}

static bool gather_round(const sr_source *source, const sr_burst_plan *plan, int64_t round, double ticks,
                         const birth_request *request)
{
    const sr_instant now = sr_instance_instant(source->instance, ticks / source->tick_rate, source->key);
    const uint32_t count =
        count_changes(plan->burst) ? (uint32_t)sr_round(sr_eval_at(&plan->burst->count, now).x) : plan->count;
    if (!make_room(request, count))
        return false;
    for (uint32_t index = 0; index < count; index += request->thinning) {
        sr_birth birth =
            born_at((int32_t)ticks, ticks, plan->first_id + ((uint32_t)round * plan->count + index) * plan->id_step);
        birth.index = index;
        birth.count = count;
        request->births->items[request->births->count++] = birth;
    }
    return true;
}

static bool gather_burst(const sr_source *source, const sr_burst_plan *plan, const birth_request *request)
{
    for (int64_t round = (int64_t)fmax(floor((request->from - plan->first) / plan->every), 0);
         (double)round < plan->repeat; round++) {
        const double ticks = snap(plan->first + (double)round * plan->every);
        if (ticks >= request->to)
            break;
        if (ticks >= request->from && !gather_round(source, plan, round, ticks, request))
            return false;
    }
    return true;
}

static bool gather_on_music(const sr_schedule *schedule, const sr_burst_plan *plan, const birth_request *request)
{
    const sr_source *source = &schedule->source;
    const sr_moment_clock clock = {plan->burst->moments, source->instance->clip, source->tick_rate};
    const double start = fmax(plan->first, schedule->start);
    const double from = fmax(start, request->from), to = fmin(schedule->stop, request->to);
    if (from >= to)
        return true;
    const int64_t first = sr_moment_from(clock, start), past = sr_moment_from(clock, to);
    for (int64_t number = sr_moment_from(clock, from); number < past && (double)(number - first) < plan->repeat;) {
        const double ticks = sr_moment_ticks(clock, number, from, to);
        if (!gather_round(source, plan, number - first, ticks, request))
            return false;
        /* All that pass while the clock is frozen make one burst. */
        number = sr_moment_from(clock, ticks + 0.001);
    }
    return true;
}

/* The rate over the active part of each of `count` ticks. */
static void sample_rate(const sr_schedule *schedule, int32_t first, int count, sr_lanes *rate)
{
    static const sr_lanes zeros;
    const sr_source *source = &schedule->source;
    const sr_emitter *emitter = source->emitter;
    sr_lanes begin, middle, end, keys, live;
    sr_block block = {sr_lanes_for(count), source->instance->seed, .live = live, .period = source->instance->period,
                      .clip = source->instance->clip};
    for (int input = 0; input < SR_IN_KEY; input++)
        block.input[input] = zeros;
    block.input[SR_IN_T] = middle;
    block.input[SR_IN_KEY] = keys;
    for (int i = 0; i < block.lanes; i++) {
        const double tick = (double)first + i;
        const double from = tick > schedule->start ? tick : schedule->start,
                     to = tick + 1 < schedule->stop ? tick + 1 : schedule->stop;
        begin[i] = (float)(from / source->tick_rate);
        middle[i] = (float)((from + to) / 2 / source->tick_rate);
        end[i] = (float)(to / source->tick_rate);
        live[i] = i < count && to > from ? 1 : 0;
        ((sr_lane_uint *)keys)[i] = source->key;
    }
    sr_eval(&emitter->rate, &block, rate);
    if (!emitter->rate_per_distance.width)
        return;

    sr_lanes density, from[3], to[3];
    sr_eval(&emitter->rate_per_distance, &block, &density);
    block.input[SR_IN_T] = begin;
    sr_eval(&emitter->position, &block, from);
    block.input[SR_IN_T] = end;
    sr_eval(&emitter->position, &block, to);
    for (int i = 0; i < block.lanes; i++)
        (*rate)[i] +=
            sr_clamp(density[i] * sr_length(sr_sub(SR_LANE(to, i), SR_LANE(from, i))) / (end[i] - begin[i]), 0, 1e12f);
}

static bool gather_tick(sr_schedule *schedule, int32_t tick, double rate, const birth_request *request)
{
    const double begin = tick > schedule->start ? tick : schedule->start;
    const double end = tick + 1 < schedule->stop ? tick + 1 : schedule->stop;
    const double before = schedule->rate_sum, spacing = schedule->source.tick_rate;
    if (!(end > begin && rate > 0))
        return true;
    schedule->rate_sum += rate * (end - begin);
    if (tick < request->from)
        return true;
    const int64_t past = (int64_t)ceil(schedule->rate_sum / spacing);
    int64_t n = ((int64_t)ceil(before / spacing) + request->thinning - 1) / request->thinning * request->thinning;
    if (n < past && !make_room(request, (double)(past - n)))
        return false;
    for (; n < past; n += request->thinning)
        request->births->items[request->births->count++] =
            born_at(tick, begin + ((double)n * spacing - before) / rate,
                    schedule->rate_first_id + (uint32_t)n * schedule->id_step);
    return true;
}

/* Ticks that a seek skips are still summed, one by one, so that every birth keeps its id and its moment. */
static bool gather_rate(sr_schedule *schedule, const birth_request *request)
{
    const int32_t until = (int32_t)fmin(request->to, ceil(schedule->stop));
    schedule->summed_until = (int32_t)fmax(schedule->summed_until, floor(schedule->start));
    while (schedule->summed_until < until) {
        const int count = sr_min_int(until - schedule->summed_until, SR_BLOCK);
        sr_lanes rate;
        sample_rate(schedule, schedule->summed_until, count, &rate);
        for (int i = 0; i < count; i++)
            if (!gather_tick(schedule, schedule->summed_until++, rate[i], request))
                return false;
    }
    return true;
}

bool sr_schedule_births(sr_schedule *schedule, int32_t from, int32_t to, uint32_t thinning, size_t most,
                        sr_births *births)
{
    const birth_request request = {from, to, thinning, most, births};
    const sr_emitter *emitter = schedule->source.emitter;
    for (size_t i = 0; i < emitter->bursts.count; i++)
        if (schedule->bursts[i].burst->moments ? !gather_on_music(schedule, &schedule->bursts[i], &request)
                                               : !gather_burst(&schedule->source, &schedule->bursts[i], &request))
            return false;
    return !sr_emitter_has_rate(emitter) || gather_rate(schedule, &request);
}

void sr_schedule_refill(sr_schedule *schedule, int32_t tick, size_t count, sr_births *births)
{
    if (tick < schedule->start || tick >= schedule->stop)
        return;
    for (size_t i = 0; i < count; i++)
        SR_PUSH(*births, born_at(tick, tick, schedule->refill_first_id + schedule->refilled++ * schedule->id_step));
}
