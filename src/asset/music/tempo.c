/* A tempogram of windowed autocorrelations, and Viterbi's path through it, which holds a tempo until another is
 * clearly better. */
#include "asset/music/tempo.h"

#include "asset/music/spectrogram.h"

#include <stdlib.h>
#include <string.h>

/* In frames. Periods run from 188 to 60 bpm. */
enum { SHORTEST = 32, LONGEST = 100, PERIODS = LONGEST - SHORTEST + 1, LAGS = 208, STEP = 50, WINDOW = 600 };

#define LIKELIEST_PERIOD 50.0f
#define PRIOR_OCTAVES 1.4f
/* In the units of a step's score, which is at most 1.5: the cost of drifting by one frame, of any change of tempo,
 * and of halving or doubling it, which a change of drum pattern would otherwise bring about. */
#define DRIFT_COST 0.15f
#define JUMP_COST 3.0f
#define OCTAVE_COST 14.0f

/* `samples` has LAGS zeros after the window. */
SR_KERNEL(correlate, (const float *restrict samples, float *restrict sums), (samples, sums))
{
    for (int i = 0; i < WINDOW; i++)
        for (int lag = 0; lag < LAGS; lag++)
            sums[lag] += samples[i] * samples[i + lag];
}

/* Normalised, of the flux around a frame. That is blurred, since beats fall between frames and players are not exact.
 */
static void autocorrelate(const float *flux, int frames, int middle, float result[LAGS])
{
    static const float blur[] = {0.05f, 0.12f, 0.2f, 0.26f, 0.2f, 0.12f, 0.05f};
    float samples[WINDOW + LAGS] = {0}, mean = 0;
    const int count = sr_min_int(WINDOW, frames),
              first = sr_min_int(sr_max_int(middle - WINDOW / 2, 0), frames - count);
    for (int i = 0; i < count; i++) {
        for (int k = 0, at = first + i - 3; k < (int)SR_COUNT(blur); k++, at++)
            samples[i] += at >= 0 && at < frames ? blur[k] * flux[at] : 0;
        mean += samples[i] / (float)count;
    }
    for (int i = 0; i < count; i++)
        samples[i] -= mean;
    memset(result, 0, LAGS * sizeof *result);
    correlate(samples, result);
    const float energy = result[0] + 1e-4f;
    for (int lag = 0; lag < LAGS; lag++)
        result[lag] = sr_max(result[lag], 0) / energy * (float)count / (float)sr_max_int(count - lag, count / 2 + 1);
}

static float octaves_between(float a, float b)
{
    return fabsf(sr_log2(a / b));
}

/* A pulse also repeats at twice its period. So a period loses if what falls halfway is nearly as strong. */
static float score_period(const float correlation[LAGS], int period)
{
    const float *twice = correlation + 2 * (ptrdiff_t)period;
    const float own = correlation[period], half = sr_max(correlation[period / 2], correlation[(period + 1) / 2]);
    const float halved = period >= 2 * SHORTEST ? sr_smoothstep((half / (own + 1e-6f) - 0.55f) / 0.3f) : 0;
    const float distance = octaves_between((float)period, LIKELIEST_PERIOD) / PRIOR_OCTAVES;
    return (own + 0.5f * sr_max(twice[0], sr_max(twice[-1], twice[1]))) * (1 - 0.5f * halved) *
           sr_exp(-0.5f * distance * distance);
}

static float change_cost(int from, int to)
{
    const bool octave = fabsf(octaves_between((float)from, (float)to) - 1) < 0.08f;
    return octave ? OCTAVE_COST : sr_min(DRIFT_COST * (float)((to - from) * (to - from)), JUMP_COST);
}

int *sr_beat_periods(const float *flux, int frames)
{
    const int steps = frames / STEP + 1;
    uint8_t(*came_from)[PERIODS] = sr_alloc((size_t)steps, sizeof *came_from);
    float costs[PERIODS][PERIODS], totals[PERIODS] = {0};
    for (int to = 0; to < PERIODS; to++)
        for (int from = 0; from < PERIODS; from++)
            costs[to][from] = change_cost(SHORTEST + from, SHORTEST + to);
    int best = (int)LIKELIEST_PERIOD - SHORTEST;
    for (int step = 0; step < steps; step++) {
        float correlation[LAGS], next[PERIODS];
        autocorrelate(flux, frames, step * STEP + STEP / 2, correlation);
        for (int to = 0; to < PERIODS; to++) {
            int chosen = to;
            for (int from = 0; from < PERIODS; from++)
                chosen = totals[from] - costs[to][from] > totals[chosen] - costs[to][chosen] ? from : chosen;
            came_from[step][to] = (uint8_t)chosen;
            next[to] = totals[chosen] - costs[to][chosen] + score_period(correlation, SHORTEST + to);
        }
        for (int i = 0; i < PERIODS; i++)
            best = next[i] > next[best] ? i : best;
        for (int i = 0; i < PERIODS; i++)
            totals[i] = next[i] - next[best];
    }
    int *periods = sr_alloc((size_t)steps * STEP, sizeof *periods);
    for (int step = steps - 1; step >= 0; best = came_from[step--][best])
        for (int i = 0; i < STEP; i++)
            periods[step * STEP + i] = SHORTEST + best;
    free(came_from);
    return periods;
}
