#include "sound/parts.h"

#include "base/hash.h"
#include "sound/air.h"

#define SAMPLE (1.0f / SR_SAMPLE_RATE)
/* Under half a step of 16-bit sound. */
#define FAINTEST 1e-5f

enum { TONE_RUN = 32, HARMONICS = 3, BAND_LANES = 16 };

/* The samples of a part that lie in the span, counted from the part's start, which is at `offset` in the span. */
typedef struct {
    int from, to, offset;
} overlap;

static overlap overlap_of(const sr_synth *synth, float at, float seconds)
{
    const int delay = sr_to_int(at * SR_SAMPLE_RATE);
    const int offset = (int)(synth->voice->start - synth->span->first) + delay;
    const int length = sr_min_int(sr_to_int(seconds * SR_SAMPLE_RATE) + 1, (int)synth->voice->length - delay);
    return (overlap){sr_max_int(-offset, 0), sr_min_int(length, SR_SPAN - offset), offset};
}

/* Smooth noise within -1..1, which takes a new value at each whole `x`. */
SR_INLINE float wander(uint32_t key, float x)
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
    const float front = sr_min(sr_air_cutoff(synth->voice->distance + shock.detour) / 2, 10000);
    const float gain = synth->level * shock.gain;
    const float gains[2] = {gain * sr_pan_gain(shock.pan, 0), gain * sr_pan_gain(shock.pan, 1)};
    sr_span *span = synth->span;
    shock_wave(span->channels[0], span->channels[1], part, 2 * SR_PI * SAMPLE * hertz, 2 * SR_PI * SAMPLE * front,
               gains);
}

SR_INLINE void add_ramped(float *restrict out, const float *restrict noise, int count, float gain, float slope)
{
    for (int i = 0; i < count; i++)
        out[i] += noise[i] * (gain + slope * (float)i);
}

/* A rush's octaves: how strong each starts, and how fast it decays. */
typedef struct {
    float gain[BAND_LANES], rate[BAND_LANES];
} spectrum;

static spectrum spectrum_of(const sr_synth *synth, const sr_rush *rush)
{
    spectrum octaves = {0};
    const float distance = synth->voice->distance + rush->detour;
    for (int band = 0; band < SR_BANDS; band++) {
        const float hertz = sr_band_hertz(band), under = rush->low / hertz, over = hertz / rush->high;
        octaves.gain[band] = synth->level * rush->gain * sr_air_passes(hertz, distance) /
                             sqrtf((1 + under * under * under * under) * (1 + over * over));
        octaves.rate[band] = sr_pow(sr_max(1 / under, 1), rush->darkening) / rush->decay;
    }
    return octaves;
}

SR_INLINE void rush_levels(const sr_synth *synth, const sr_rush *rush, const spectrum *octaves, int sample,
                           float levels[2][BAND_LANES])
{
    const float t = (float)sample * SAMPLE, decaying = sr_max(t - rush->hold, 0);
    const float remaining = 1 - (rush->at + t) / ((float)synth->voice->length * SAMPLE);
    const float swell = sr_smoothstep(t / rush->attack) * sr_smoothstep(remaining * 10), x = t * rush->flutter_rate;
    float ears[2];
    for (uint32_t ear = 0; ear < 2; ear++) {
        const float flutter =
            wander(rush->key, x) + 0.6f * wander(sr_hash(rush->key, rush->diffuse ? ear : 0), 2.7f * x);
        ears[ear] = swell * sr_exp2(rush->flutter * flutter) * sr_pan_gain(rush->pan, (int)ear);
    }
    for (int band = 0; band < BAND_LANES; band++) {
        const float level = octaves->gain[band] * sr_exp(-sr_min(decaying * octaves->rate[band], 30));
        levels[0][band] = level * ears[0];
        levels[1][band] = level * ears[1];
    }
}

SR_KERNEL(add_rush, (const sr_synth *synth, sr_rush rush, overlap part), (synth, rush, part))
{
    const spectrum octaves = spectrum_of(synth, &rush);
    /* Levels are worked out a run apart, and a sharp attack needs short runs. */
    const int run = rush.decay < 0.01f ? SR_BAND_RUN / 4 : SR_BAND_RUN;
    const uint32_t places[2] = {sr_mix(rush.key), sr_mix(rush.key + rush.diffuse)};
    float levels[2][2][BAND_LANES] = {0};
    int start = part.from - part.from % run;
    rush_levels(synth, &rush, &octaves, start, levels[0]);
    for (int now = 0; start < part.to; start += run, now = !now) {
        rush_levels(synth, &rush, &octaves, start + run, levels[!now]);
        const int from = sr_max_int(start, part.from), count = sr_min_int(start + run, part.to) - from;
        for (int ear = 0; ear < 2; ear++)
            for (int band = 0; band < SR_BANDS; band++) {
                const float first = levels[now][ear][band], last = levels[!now][ear][band];
                const float slope = (last - first) / (float)run;
                if (first + last > FAINTEST)
                    add_ramped(&synth->span->channels[ear][part.offset + from],
                               &synth->bands->samples[band][(places[ear] + (uint32_t)from) % SR_BAND_PERIOD], count,
                               first + slope * (float)(from - start), slope);
            }
    }
}

void sr_add_rush(const sr_synth *synth, sr_rush rush)
{
    const overlap part = overlap_of(synth, rush.at, rush.hold + 9 * rush.decay);
    if (part.from < part.to)
        add_rush(synth, rush, part);
}

/* How far a tone has turned, and how loud it is. */
typedef struct {
    double turns;
    float level;
} tone_moment;

static tone_moment tone_at(const sr_tone *tone, int sample)
{
    const double t = (double)sample / SR_SAMPLE_RATE, share = t / tone->seconds;
    const float x = (float)t, spin = wander(tone->key, x * 3) * 0.6f + x * (7 + 6 * sr_random(tone->key, 1));
    /* The glide is steep at first, as the tube's empty length grows fastest in proportion. */
    const double glide = t * (tone->from_hertz + (tone->to_hertz - tone->from_hertz) * share * (1 - share / 3));
    const float waver =
        2e-4f * sr_sin_turns(spin) + 1.2e-3f * wander(tone->key + 1, x * 5) + 3e-5f * wander(tone->key + 2, x * 310);
    const float swell = sr_smoothstep(x / 0.06f) * sr_smoothstep((1 - (float)share) * 5) * (1 - 0.4f * (float)share);
    return (tone_moment){glide + (double)(waver * tone->from_hertz),
                         swell * (1 + 0.25f * sr_cos_turns(spin) + 0.25f * wander(tone->key + 3, x * 70))};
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
        const float gain = synth->level * tone.gain * sr_air_passes(hertz, synth->voice->distance + tone.detour);
        harmonics[i] *= hertz < 0.45f * SR_SAMPLE_RATE ? gain : 0;
    }
    int start = part.from - part.from % TONE_RUN;
    for (tone_moment first = tone_at(&tone, start); start < part.to; start += TONE_RUN) {
        const tone_moment last = tone_at(&tone, start + TONE_RUN);
        const int from = sr_max_int(start, part.from), count = sr_min_int(start + TONE_RUN, part.to) - from;
        float wave[TONE_RUN] = {0};
        tone_run(wave, first, last, harmonics);
        for (int ear = 0; ear < 2; ear++)
            add_ramped(&synth->span->channels[ear][part.offset + from], &wave[from - start], count,
                       sr_pan_gain(tone.pan, ear), 0);
        first = last;
    }
}
