#include "sound/recording.h"

#include "sound/air.h"

enum { HIGHEST_PITCH = 8, MOST_REACH = 96, MOST_READ = SR_SPAN * HIGHEST_PITCH + 8, FADE = SR_SAMPLE_RATE / 100 };

/* A bell of weights that dulls the file as the air does, and takes off what a higher pitch would fold back. */
typedef struct {
    int reach;
    float weights[2 * MOST_REACH + 1];
} blur;

static blur blur_of(const sr_voice *voice)
{
    const float pitch = voice->playing.pitch, air = 0.187f * SR_SAMPLE_RATE * pitch / sr_air_cutoff(voice->distance);
    const float variance = air * air + 0.25f * sr_max(pitch * pitch - 1, 0);
    blur bell = {sr_min_int((int)(3.5f * sqrtf(variance)), MOST_REACH)};
    float sum = 0;
    for (int i = -bell.reach; i <= bell.reach; i++)
        sum += bell.weights[bell.reach + i] = sr_exp(-(float)(i * i) / (2 * variance));
    for (int i = 0; i <= 2 * bell.reach; i++)
        bell.weights[i] /= sum;
    return bell;
}

static void read_blurred(const sr_sound *sound, int ear, int64_t first, int count, const blur *bell, float *out)
{
    float plain[MOST_READ + 2 * MOST_REACH] = {0};
    for (int i = 0; i < count + 2 * bell->reach; i++) {
        const int64_t index = first - bell->reach + i;
        if (index >= 0 && index < (int64_t)sound->count)
            plain[i] = sound->stereo[2 * index + ear];
    }
    for (int tap = 0; tap <= 2 * bell->reach; tap++)
        for (int i = 0; i < count; i++)
            out[i] += bell->weights[tap] * plain[i + tap];
}

/* The Catmull-Rom curve between p[1] and p[2]. */
static float between(const float *p, float x)
{
    const float cubic = 3 * (p[1] - p[2]) + p[3] - p[0], square = 2 * p[0] - 5 * p[1] + 4 * p[2] - p[3];
    return p[1] + x / 2 * (p[2] - p[0] + x * (square + x * cubic));
}

void sr_recording_add(const sr_voice *voice, float level, sr_span *span)
{
    const sr_sound *sound = voice->sound->recording;
    const double pitch = voice->playing.pitch;
    const int64_t offset = voice->start - span->first, from = offset < 0 ? -offset : 0;
    const int64_t to = voice->length < SR_SPAN - offset ? voice->length : SR_SPAN - offset;
    const int64_t first = (int64_t)((double)from * pitch);
    const bool cut_short = (double)(voice->length + 1) * pitch < (double)sound->count;
    const blur bell = blur_of(voice);
    for (int ear = 0; ear < 2; ear++) {
        float dulled[MOST_READ] = {0};
        read_blurred(sound, ear, first - 1, (int)((double)(to - from) * pitch) + 5, &bell, dulled);
        /* In the middle, a file is as loud as it was recorded. */
        const float gain = level * sr_pan_gain(voice->pan, ear) / sr_pan_gain(0, ear);
        for (int64_t i = from; i < to; i++) {
            const double place = (double)i * pitch - (double)first;
            const float fade = cut_short ? sr_smoothstep((float)(voice->length - i) / FADE) : 1;
            span->channels[ear][offset + i] += gain * fade * between(&dulled[(int)place], (float)(place - (int)place));
        }
    }
}
