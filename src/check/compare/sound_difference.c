#include "check/compare/sound_difference.h"

#include <math.h>

enum { WINDOW = SR_SAMPLE_RATE / 10 };

/* What a tolerance of 1 allows, where full scale is 1. man/check.md gives the formula. */
static const double SAMPLE_ALLOWANCE = 0.1, WINDOW_ALLOWANCE = 0.0002, SHARE_OF_LEVEL = 0.03;
static const double PADDING_SECONDS = 0.1;

static bool is_sounding(const float stereo[2 * WINDOW])
{
    for (int i = 0; i < 2 * WINDOW; i++)
        if (stereo[i] != 0)
            return true;
    return false;
}

/* Each points to one channel of a stereo window. */
static double score_channel(const float *a, const float *b)
{
    double squares[2] = {0}, error = 0, largest = 0;
    for (size_t i = 0; i < 2 * (size_t)WINDOW; i += 2) {
        const double step = (double)b[i] - a[i];
        squares[0] += (double)a[i] * a[i];
        squares[1] += (double)b[i] * b[i];
        error += step * step;
        largest = fmax(largest, fabs(step));
    }
    const double level = sqrt(fmax(squares[0], squares[1]) / WINDOW);
    return fmax(largest / SAMPLE_ALLOWANCE, sqrt(error / WINDOW) / (WINDOW_ALLOWANCE + SHARE_OF_LEVEL * level));
}

bool sr_sound_difference_measure(sr_sound_stream *const sides[2], double tolerance, sr_sound_difference *difference,
                                 sr_error *error)
{
    sr_sound_difference found = {.first_at = NAN, .worst_at = NAN};
    for (int side = 0; side < 2; side++)
        found.seconds[side] = sides[side] ? sr_sound_stream_seconds(sides[side]) : 0;
    const double apart = fabs(found.seconds[0] - found.seconds[1]);
    found.other_length = sides[0] && sides[1] && apart > PADDING_SECONDS;

    /* A file may hold more than it states, so reading goes on for as long as there is sound. */
    const int64_t end = llround(fmax(found.seconds[0], found.seconds[1]) * SR_SAMPLE_RATE);
    bool sounding = end <= 0;
    for (int64_t first = 0; first < end || sounding; first += WINDOW) {
        float a[2 * WINDOW] = {0}, b[2 * WINDOW] = {0};
        if ((sides[0] && !sr_sound_stream_read(sides[0], first, WINDOW, a, error)) ||
            (sides[1] && !sr_sound_stream_read(sides[1], first, WINDOW, b, error)))
            return false;
        sounding = first + WINDOW >= end && (is_sounding(a) || is_sounding(b));
        const double score = fmax(score_channel(a, b), score_channel(a + 1, b + 1));
        const double seconds = (double)first / SR_SAMPLE_RATE;
        if (score > tolerance && isnan(found.first_at))
            found.first_at = seconds;
        if (score > found.score) {
            found.score = score;
            found.worst_at = seconds;
        }
    }
    found.differs = found.score > tolerance || found.other_length;
    found.identical = found.score == 0 && sides[0] && sides[1] && apart * SR_SAMPLE_RATE < 0.5;
    *difference = found;
    return true;
}
