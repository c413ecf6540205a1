#include "sound/generators.h"

#include "base/hash.h"
#include "sound/propagation.h"

#define SAMPLE (1.0f / SR_SAMPLE_RATE)
/* Under half a step of 16-bit sound. */
#define FAINTEST 1e-5f

enum { TONE_RUN = 32, HARMONICS = 3, BAND_LANES = 16 };

/* The samples of a part that lie in the chunk, counted from the part's start, which is at `offset` in the chunk. */
typedef struct {
    int from, to, offset;
} overlap;

static overlap overlap_of(const sr_synth *synth, float at, float seconds)
{
    const int delay = sr_to_int(at * SR_SAMPLE_RATE);
    const int offset = (int)(synth->voice->start - synth->chunk->first) + delay;
    const int length = sr_min_int(sr_to_int(seconds * SR_SAMPLE_RATE) + 1, (int)synth->voice->length - delay);
    return (overlap){sr_max_int(-offset, 0), sr_min_int(length, SR_CHUNK - offset), offset};
}

/* Smooth noise within -1..1, which takes a new value at each whole `x`. */
SR_INLINE float value_noise(uint32_t key, float x)
{
    const uint32_t whole = (uint32_t)x;
    return 2 * sr_lerp(sr_random(key, sr_mix(whole)), sr_random(key, sr_mix(whole + 1)),
                       sr_smoothstep(x - (float)whole)) -
           1;
}

/* Friedlander's wave with a rounded front, written as a derivative so that it sums to nothing. */
SR_KERNEL(shock_wave,
          (float *restrict left, float *restrict right, overlap part, float fall, float rise,
           const float *restrict gains),
          (left, right, part, fall, rise, gains))
{
    for (int i = part.from; i < part.to; i++) {
        const float t = (float)i + 0.5f, front = sr_exp(-sr_min(t * rise, 30));
        const float pressure = sr_exp(-t * fall) * ((1 - t * fall) * (1 - front) + t * rise * front);
        left[part.offset + i] += pressure * gains[0];
        right[part.offset + i] += pressure * gains[1];
    }
}

void sr_add_shock(const sr_synth *synth, sr_shock shock)
{
    const float hertz = sr_min(shock.hertz, 8000);
    const overlap part = overlap_of(synth, shock.at, 2 / hertz);
    if (part.from >= part.to)
        return;
    const float front = sr_min(sr_air_cutoff(synth->voice->distance + shock.extra_distance) / 2, 10000);
    const float gain = synth->level * shock.gain;
    const float gains[2] = {gain * sr_pan_gain(shock.pan, 0), gain * sr_pan_gain(shock.pan, 1)};
    sr_audio_chunk *chunk = synth->chunk;
    shock_wave(chunk->channels[0], chunk->channels[1], part, 2 * SR_PI * SAMPLE * hertz, 2 * SR_PI * SAMPLE * front,
               gains);
}

SR_INLINE void add_ramped(float *restrict out, const float *restrict noise, int count, float gain, float slope)
{
    for (int i = 0; i < count; i++)
        out[i] += noise[i] * (gain + slope * (float)i);
}

/* A noise burst's octaves: how strong each starts, and how fast it decays. */
typedef struct {
    float gain[BAND_LANES], rate[BAND_LANES];
} spectrum;

static spectrum spectrum_of(const sr_synth *synth, const sr_noise_burst *burst)
{
    spectrum octaves = {0};
    const float distance = synth->voice->distance + burst->extra_distance;
    for (int band = 0; band < SR_BANDS; band++) {
        const float hertz = sr_band_hertz(band), under = burst->low / hertz, over = hertz / burst->high;
        octaves.gain[band] = synth->level * burst->gain * sr_air_passes(hertz, distance) /
                             sqrtf((1 + under * under * under * under) * (1 + over * over));
        octaves.rate[band] = sr_pow(sr_max(1 / under, 1), burst->darkening) / burst->decay;
    }
    return octaves;
}

SR_INLINE void burst_levels(const sr_synth *synth, const sr_noise_burst *burst, const spectrum *octaves, int sample,
                            float levels[2][BAND_LANES])
{
    const float t = (float)sample * SAMPLE, decaying = sr_max(t - burst->hold, 0);
    const float remaining = 1 - (burst->at + t) / ((float)synth->voice->length * SAMPLE);
    const float swell = sr_smoothstep(t / burst->attack) * sr_smoothstep(remaining * 10), x = t * burst->flutter_rate;
    float channels[2];
    for (uint32_t channel = 0; channel < 2; channel++) {
        const float flutter = value_noise(burst->key, x) +
                              0.6f * value_noise(sr_hash(burst->key, burst->diffuse ? channel : 0), 2.7f * x);
        channels[channel] = swell * sr_exp2(burst->flutter * flutter) * sr_pan_gain(burst->pan, (int)channel);
    }
    for (int band = 0; band < BAND_LANES; band++) {
        const float level = octaves->gain[band] * sr_exp(-sr_min(decaying * octaves->rate[band], 30));
        levels[0][band] = level * channels[0];
        levels[1][band] = level * channels[1];
    }
}

SR_KERNEL(add_noise, (const sr_synth *synth, sr_noise_burst burst, overlap part), (synth, burst, part))
{
    const spectrum octaves = spectrum_of(synth, &burst);
    /* Levels are worked out a run apart, and a sharp attack needs short runs. */
    const int run = burst.decay < 0.01f ? SR_BAND_RUN / 4 : SR_BAND_RUN;
    const uint32_t places[2] = {sr_mix(burst.key), sr_mix(burst.key + burst.diffuse)};
    float levels[2][2][BAND_LANES] = {0};
    int start = part.from - part.from % run;
    burst_levels(synth, &burst, &octaves, start, levels[0]);
    for (int now = 0; start < part.to; start += run, now = !now) {
        burst_levels(synth, &burst, &octaves, start + run, levels[!now]);
        const int from = sr_max_int(start, part.from), count = sr_min_int(start + run, part.to) - from;
        for (int channel = 0; channel < 2; channel++)
            for (int band = 0; band < SR_BANDS; band++) {
                const float first = levels[now][channel][band], last = levels[!now][channel][band];
                const float slope = (last - first) / (float)run;
                if (first + last > FAINTEST)
                    add_ramped(&synth->chunk->channels[channel][part.offset + from],
                               &synth->bands->samples[band][(places[channel] + (uint32_t)from) % SR_BAND_PERIOD], count,
                               first + slope * (float)(from - start), slope);
            }
    }
}

void sr_add_noise(const sr_synth *synth, sr_noise_burst burst)
{
    const overlap part = overlap_of(synth, burst.at, burst.hold + 9 * burst.decay);
    if (part.from < part.to)
        add_noise(synth, burst, part);
}

/* How far a tone has turned, and how loud it is. */
typedef struct {
    double turns;
    float level;
} tone_moment;

static tone_moment tone_at(const sr_tone *tone, int sample)
{
    const double t = (double)sample / SR_SAMPLE_RATE, share = t / tone->seconds;
    const float x = (float)t, spin = value_noise(tone->key, x * 3) * 0.6f + x * (7 + 6 * sr_random(tone->key, 1));
    /* The glide is steep at first, as the tube's empty length grows fastest in proportion. */
    const double glide = t * (tone->from_hertz + (tone->to_hertz - tone->from_hertz) * share * (1 - share / 3));
    const float waver = 2e-4f * sr_sin_turns(spin) + 1.2e-3f * value_noise(tone->key + 1, x * 5) +
                        3e-5f * value_noise(tone->key + 2, x * 310);
    const float swell = sr_smoothstep(x / 0.06f) * sr_smoothstep((1 - (float)share) * 5) * (1 - 0.4f * (float)share);
    return (tone_moment){glide + (double)(waver * tone->from_hertz),
                         swell * (1 + 0.25f * sr_cos_turns(spin) + 0.25f * value_noise(tone->key + 3, x * 70))};
}

SR_KERNEL(tone_run, (float *restrict out, tone_moment first, tone_moment last, const float *restrict harmonics),
          (out, first, last, harmonics))
{
    const float phase = (float)(first.turns - floor(first.turns)), turned = (float)(last.turns - first.turns);
    for (int i = 0; i < TONE_RUN; i++) {
        const float share = (float)i / TONE_RUN, turns = phase + turned * share;
        out[i] = sr_lerp(first.level, last.level, share) *
                 (harmonics[0] * sr_sin_turns(turns) + harmonics[1] * sr_sin_turns(2 * turns) +
                  harmonics[2] * sr_sin_turns(3 * turns));
    }
}

void sr_add_tone(const sr_synth *synth, sr_tone tone)
{
    const overlap part = overlap_of(synth, tone.at, tone.seconds);
    if (part.from >= part.to)
        return;
    float harmonics[HARMONICS] = {1, 0.35f, 0.18f};
    for (int i = 0; i < HARMONICS; i++) {
        const float hertz = (float)(i + 1) * tone.from_hertz;
        const float gain =
            synth->level * tone.gain * sr_air_passes(hertz, synth->voice->distance + tone.extra_distance);
        harmonics[i] *= hertz < 0.45f * SR_SAMPLE_RATE ? gain : 0;
    }
    int start = part.from - part.from % TONE_RUN;
    for (tone_moment first = tone_at(&tone, start); start < part.to; start += TONE_RUN) {
        const tone_moment last = tone_at(&tone, start + TONE_RUN);
        const int from = sr_max_int(start, part.from), count = sr_min_int(start + TONE_RUN, part.to) - from;
        float wave[TONE_RUN] = {0};
        tone_run(wave, first, last, harmonics);
        for (int channel = 0; channel < 2; channel++)
            add_ramped(&synth->chunk->channels[channel][part.offset + from], &wave[from - start], count,
                       sr_pan_gain(tone.pan, channel), 0);
        first = last;
    }
}
