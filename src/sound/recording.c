#include "sound/recording.h"

#include "sound/propagation.h"

enum { HIGHEST_PITCH = 8, MOST_RADIUS = 96, MOST_READ = SR_CHUNK * HIGHEST_PITCH + 8, FADE = SR_SAMPLE_RATE / 100 };

/* A Gaussian filter that dulls the file as the air does, and takes off what a higher pitch would alias. */
typedef struct {
    int radius;
    float weights[2 * MOST_RADIUS + 1];
} low_pass;

static low_pass low_pass_of(const sr_voice *voice)
{
    const float pitch = voice->params.pitch, air = 0.187f * SR_SAMPLE_RATE * pitch / sr_air_cutoff(voice->distance);
    const float variance = air * air + 0.25f * sr_max(pitch * pitch - 1, 0);
    low_pass filter = {sr_min_int((int)(3.5f * sqrtf(variance)), MOST_RADIUS)};
    float sum = 0;
    for (int i = -filter.radius; i <= filter.radius; i++)
        sum += filter.weights[filter.radius + i] = sr_exp(-(float)(i * i) / (2 * variance));
    for (int i = 0; i <= 2 * filter.radius; i++)
        filter.weights[i] /= sum;
    return filter;
}

static void read_filtered(const sr_sound *sound, int channel, int64_t first, int count, const low_pass *filter,
                          float *out)
{
    float plain[MOST_READ + 2 * MOST_RADIUS] = {0};
    for (int i = 0; i < count + 2 * filter->radius; i++) {
        const int64_t index = first - filter->radius + i;
        if (index >= 0 && index < (int64_t)sound->count)
            plain[i] = sound->stereo[2 * index + channel];
    }
    for (int tap = 0; tap <= 2 * filter->radius; tap++)
        for (int i = 0; i < count; i++)
            out[i] += filter->weights[tap] * plain[i + tap];
}

/* The Catmull-Rom curve between p[1] and p[2]. */
static float catmull_rom(const float *p, float x)
{
    const float cubic = 3 * (p[1] - p[2]) + p[3] - p[0], square = 2 * p[0] - 5 * p[1] + 4 * p[2] - p[3];
    return p[1] + x / 2 * (p[2] - p[0] + x * (square + x * cubic));
}

void sr_recording_add(const sr_voice *voice, float level, sr_audio_chunk *chunk)
{
    const sr_sound *sound = voice->sound->recording;
    const double pitch = voice->params.pitch;
    const int64_t offset = voice->start - chunk->first, from = offset < 0 ? -offset : 0;
    const int64_t to = voice->length < SR_CHUNK - offset ? voice->length : SR_CHUNK - offset;
    const int64_t first = (int64_t)((double)from * pitch);
    const bool cut_short = (double)(voice->length + 1) * pitch < (double)sound->count;
    const low_pass filter = low_pass_of(voice);
    for (int channel = 0; channel < 2; channel++) {
        float filtered[MOST_READ] = {0};
        read_filtered(sound, channel, first - 1, (int)((double)(to - from) * pitch) + 5, &filter, filtered);
        /* In the middle, a file is as loud as it was recorded. */
        const float gain = level * sr_pan_gain(voice->pan, channel) / sr_pan_gain(0, channel);
        for (int64_t i = from; i < to; i++) {
            const double place = (double)i * pitch - (double)first;
            const float fade = cut_short ? sr_smoothstep((float)(voice->length - i) / FADE) : 1;
            chunk->channels[channel][offset + i] +=
                gain * fade * catmull_rom(&filtered[(int)place], (float)(place - (int)place));
        }
    }
}
