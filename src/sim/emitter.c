#include "sim/emitter.h"

#include "value/bounds.h"

#include <float.h>

/* Only for thinning a crowd, where an estimate will do. */
#define USUAL_BEAT_SECONDS 0.25

static double stop_bound(const sr_emitter *emitter)
{
    return emitter->stop.width ? emitter->stop.high[0] : INFINITY;
}

static double last_of_all(const sr_emitter *emitter, double rate_end)
{
    double last = emitter->min_alive             ? stop_bound(emitter)
                  : sr_emitter_has_rate(emitter) ? fmin(stop_bound(emitter), rate_end)
                                                 : -INFINITY;
    const sr_burst *bursts = emitter->bursts.items;
    for (size_t i = 0; i < emitter->bursts.count; i++)
        last = fmax(last, bursts[i].repeat && !bursts[i].moments
                              ? bursts[i].at.high[0] + (double)(bursts[i].repeat - 1) * bursts[i].every
                              : stop_bound(emitter));
    return last;
}

double sr_emitter_last_birth(const sr_emitter *emitter)
{
    return last_of_all(emitter, INFINITY);
}

static bool is_spent(const sr_value *rate, float from)
{
    /* An exponential decay never reaches 0. */
    const float negligible = 1e-3f;
    return rate->high[0] <= 0 || (rate->reads & SR_READS(SR_IN_T) &&
                                  sr_bounds_given(rate, SR_IN_T, (sr_bounds){from, FLT_MAX, false}).high < negligible);
}

double sr_emitter_births_end(const sr_emitter *emitter)
{
    float low = 0, high = INFINITY, guess = 1e6f;
    while (sr_emitter_has_rate(emitter) && guess < high && high - low > 1e-5f && guess > low) {
        if (is_spent(&emitter->rate, guess) && is_spent(&emitter->rate_per_distance, guess))
            high = guess;
        else
            low = guess;
        guess = (low + high) / 2;
    }
    return last_of_all(emitter, high);
}

double sr_emitter_most_alive(const sr_emitter *emitter)
{
    const double life = emitter->life.high[0],
                 rate = emitter->rate_per_distance.high[0] > 0 ? INFINITY : emitter->rate.high[0];
    double most = (double)emitter->min_alive;
    if (rate > 0)
        most += rate * fmin(life, fmax(stop_bound(emitter) - emitter->start.low[0], 0)) + 1;
    const sr_burst *bursts = emitter->bursts.items;
    for (size_t i = 0; i < emitter->bursts.count; i++) {
        const double every = bursts[i].moments ? USUAL_BEAT_SECONDS : bursts[i].every;
        const double overlapping = every > 0 ? floor(life / every) + 1 : 1;
        most +=
            bursts[i].count.high[0] * (bursts[i].repeat ? fmin(overlapping, (double)bursts[i].repeat) : overlapping);
    }
    return emitter->max_alive ? fmin(most, (double)emitter->max_alive) : most;
}
