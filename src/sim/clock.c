#include "sim/clock.h"

#include "base/out_of_memory.h"

#include <stdlib.h>

/* The steps of a second fill one block, and end on every frame at 24, 30 and 60 fps and on every tenth of a second. */
enum { STEPS = 240, LONGEST_SEARCH = 10 * 3600 };

struct sr_ramp {
    const sr_value *pace;
    uint32_t seed;
    double opening; /* its pace before it starts, which a loop with a prewarm reaches back into */
    const sr_clip_clock *clip;
    pthread_mutex_t lock;
    SR_ARRAY(double) sums; /* the integral up to each whole second, as far as anyone has asked */
};

static void release_ramp(void *object)
{
    sr_ramp *ramp = object;
    pthread_mutex_destroy(&ramp->lock);
    free(ramp->sums.items);
}

sr_ramp *sr_ramp_new(sr_arena *arena, const sr_value *pace, uint32_t seed)
{
    sr_ramp *ramp = sr_arena_alloc(arena, 1, sizeof *ramp);
    const float opening = sr_eval_at(pace, (sr_instant){0, seed, seed}).x;
    *ramp = (sr_ramp){pace, seed, opening > 0 ? opening : 1};
    pthread_mutex_init(&ramp->lock, NULL);
    SR_PUSH(ramp->sums, 0);
    sr_arena_adopt(arena, ramp, release_ramp);
    return ramp;
}

void sr_ramp_set_clip(sr_ramp *ramp, const sr_clip_clock *clip)
{
    ramp->clip = clip;
    ramp->sums.count = 1;
}

/* The pace in the middle of each step of one second. */
static void sample_second(const sr_ramp *ramp, size_t second, sr_lanes *paces)
{
    sr_lanes times, keys;
    for (int i = 0; i < STEPS; i++) {
        times[i] = (float)((double)second + (i + 0.5) / STEPS);
        ((sr_lane_uint *)keys)[i] = ramp->seed;
    }
    sr_eval(ramp->pace, &(sr_block){STEPS, ramp->seed, {[SR_IN_T] = times, [SR_IN_KEY] = keys}, .clip = ramp->clip},
            paces);
}

static double sum_steps(const float *paces, double steps)
{
    double sum = 0;
    for (int i = 0; i < STEPS && i < steps; i++)
        sum += paces[i] * fmin(steps - i, 1);
    return sum / STEPS;
}

typedef struct {
    sr_ramp *ramp;
    size_t second;
    double sum;
} sum_request;

static void find_sum(void *context)
{
    sum_request *request = context;
    sr_ramp *ramp = request->ramp;
    while (ramp->sums.count <= request->second) {
        sr_lanes paces;
        sample_second(ramp, ramp->sums.count - 1, &paces);
        const double sum = ramp->sums.items[ramp->sums.count - 1] + sum_steps(paces, STEPS);
        SR_PUSH(ramp->sums, sum);
    }
    request->sum = ramp->sums.items[request->second];
}

static double sum_until(sr_ramp *ramp, size_t second)
{
    sum_request request = {ramp, second};
    sr_with_lock(&ramp->lock, find_sum, &request);
    return request.sum;
}

static double integral(sr_ramp *ramp, double seconds)
{
    if (!ramp || seconds <= 0)
        return ramp ? seconds * ramp->opening : seconds;
    if (seconds > SR_MAX_SECONDS)
        return INFINITY;
    sr_lanes paces;
    sample_second(ramp, (size_t)seconds, &paces);
    return sum_until(ramp, (size_t)seconds) + sum_steps(paces, (seconds - floor(seconds)) * STEPS);
}

static double inverse(sr_ramp *ramp, double sum)
{
    if (!ramp || sum <= 0 || isinf(sum))
        return ramp ? sum / ramp->opening : sum;
    size_t short_of = 0, past = 1;
    while (sum_until(ramp, past) < sum) {
        if (past >= LONGEST_SEARCH)
            return INFINITY;
        short_of = past;
        past *= 2;
    }
    while (past - short_of > 1) {
        const size_t middle = (short_of + past) / 2;
        *(sum_until(ramp, middle) < sum ? &short_of : &past) = middle;
    }
    sr_lanes paces;
    sample_second(ramp, short_of, &paces);
    double left = (sum - sum_until(ramp, short_of)) * STEPS;
    for (int i = 0; i < STEPS; i++) {
        if (left <= paces[i])
            return (double)short_of + (i + left / paces[i]) / STEPS;
        left -= paces[i];
    }
    return (double)past;
}

static double elapsed(const sr_clock *clock, double seconds)
{
    return (sr_clock_read(clock->outer, seconds) - clock->at) * clock->pace;
}

double sr_clock_read(const sr_clock *clock, double seconds)
{
    return clock ? clock->start + integral(clock->ramp, elapsed(clock, seconds)) : seconds;
}

double sr_clock_pace(const sr_clock *clock, double seconds)
{
    if (!clock)
        return 1;
    float ramp = clock->ramp ? (float)clock->ramp->opening : 1;
    const double since = elapsed(clock, seconds);
    if (clock->ramp && since >= 0)
        ramp = sr_eval_at(clock->ramp->pace,
                          (sr_instant){since, clock->ramp->seed, clock->ramp->seed, .clip = clock->ramp->clip})
                   .x;
    return sr_clock_pace(clock->outer, seconds) * clock->pace * ramp;
}

double sr_clock_when(const sr_clock *clock, double reading)
{
    return clock ? sr_clock_when(clock->outer, clock->at + inverse(clock->ramp, reading - clock->start) / clock->pace)
                 : reading;
}
