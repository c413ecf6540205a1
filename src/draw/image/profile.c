#include "draw/image/profile.h"

#include "draw/image/layer.h"

/* Of a picture whose light is kept but whose shape is lost. */
#define WORST_ERROR 0.25f

enum { MOST_PROBES = 192, MOST_SAMPLES = 1024, RIM = 3 };

/* One row or column of a picture. */
typedef struct {
    const float *first;
    size_t stride;
    int length;
} line;

static float detail_size(int step)
{
    return 4 * sr_exp2((float)step / 3);
}

void sr_profile_describe(sr_profile *profile, float mean, float variance, float error_at_8)
{
    *profile = (sr_profile){{mean, mean, mean, mean}, variance};
    /* A cubic filter's error falls with the cube of the size. */
    for (int step = 0; step < SR_DETAIL_STEPS; step++)
        profile->error[step] = error_at_8 > 0 ? error_at_8 * sr_pow(8 / detail_size(step), 3) : INFINITY;
}

/* `at` runs from 0 to 1. */
static sr_rgba sample_line(line from, float at)
{
    if (at < 0 || at > 1)
        return (sr_rgba){0};
    const float x = sr_clamp(at * (float)from.length - 0.5f, 0, (float)from.length - 1);
    const int left = (int)x, right = sr_min_int(left + 1, from.length - 1);
    const sr_rgba a = *(const sr_rgba *)(from.first + left * from.stride),
                  b = *(const sr_rgba *)(from.first + right * from.stride);
    return a + (b - a) * (x - (float)left);
}

/* Does to one line what a reduced layer would, and gives the mean squared error of the worst channel. */
static float line_error(line from, float size, float phase)
{
    sr_rgba reduced[MOST_SAMPLES + 2 * RIM + 2], sum = {0};
    for (int i = 0; i < (int)size + 2 * RIM + 2; i++)
        reduced[i] = sample_line(from, ((float)(i - RIM) + phase) / size);
    for (int probe = 0; probe < MOST_PROBES; probe++) {
        const float at = ((float)probe + phase) / MOST_PROBES, x = at * size - phase + RIM;
        float weight[4];
        sr_cubic_weights(x - sr_floor(x), weight);
        sr_rgba miss = -sample_line(from, at);
        for (int tap = 0; tap < 4; tap++)
            miss += reduced[(int)x - 1 + tap] * weight[tap];
        sum += miss * miss;
    }
    return sr_max(sr_max(sum[0], sum[1]), sr_max(sum[2], sum[3])) / MOST_PROBES;
}

static void measure_detail(sr_profile *profile, const float *rgba, int width, int height, int lines)
{
    float finer = 0;
    for (int step = SR_DETAIL_STEPS - 1; step >= 0; step--) {
        float sum = 0;
        for (int i = 0; i < lines; i++) {
            const size_t row = (size_t)(2 * i + 1) * height / (2 * (size_t)lines),
                         column = (size_t)(2 * i + 1) * width / (2 * (size_t)lines);
            const float golden = (float)(i + 1) * 0.618034f, phase = golden - sr_floor(golden);
            sum += line_error((line){rgba + row * width * 4, 4, width}, detail_size(step), phase);
            sum += line_error((line){rgba + column * 4, (size_t)width * 4, height}, detail_size(step), phase);
        }
        finer = profile->error[step] = sr_max(sqrtf(sum / (float)lines), finer);
    }
}

void sr_profile_measure(sr_profile *profile, const float *rgba, int width, int height, int lines)
{
    double sum[4] = {0}, light = 0, moment = 0;
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            const float *texel = rgba + ((size_t)y * width + x) * 4;
            const double across = (x + 0.5) / width - 0.5, down = (y + 0.5) / height - 0.5;
            const double weight = texel[0] + texel[1] + texel[2] + texel[3];
            for (int channel = 0; channel < 4; channel++)
                sum[channel] += texel[channel];
            light += weight;
            moment += weight * (across * across + down * down) / 2;
        }
    for (int channel = 0; channel < 4; channel++)
        profile->mean[channel] = (float)(sum[channel] / width / height);
    profile->variance = (float)((light > 0 ? moment / light : 0) + 1.0 / 12 / width / height);
    measure_detail(profile, rgba, width, height, lines);
}

float sr_profile_min_size(const sr_profile *profile, float tolerance)
{
    for (int step = 0; step < SR_DETAIL_STEPS; step++)
        if (profile->error[step] <= tolerance)
            return detail_size(step);
    return INFINITY;
}

float sr_profile_error(const sr_profile *profile, float pixels)
{
    const float place = sr_min(3 * sr_log2(sr_max(pixels, 1e-3f) / detail_size(0)), SR_DETAIL_STEPS - 1);
    if (place < 0)
        return WORST_ERROR;
    const int step = sr_min_int((int)place, SR_DETAIL_STEPS - 2);
    return sr_lerp(sr_min(profile->error[step], WORST_ERROR), sr_min(profile->error[step + 1], WORST_ERROR),
                   place - (float)step);
}
