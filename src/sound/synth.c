#include "sound/synth.h"

#include "base/hash.h"
#include "sound/generators.h"
#include "sound/propagation.h"
#include "sound/recording.h"

enum { ECHOES = 5, POPS_A_SECOND = 60 };

/* A number of this voice's own. */
static float random_in(const sr_synth *synth, uint32_t which, float low, float high)
{
    return sr_lerp(low, high, sr_random(synth->voice->key, sr_mix(which + 1)));
}

static uint32_t key_of(const sr_synth *synth, uint32_t which)
{
    return sr_hash(synth->voice->key, which);
}

/* Its calibre against a 3" shell's. */
static float relative_calibre(sr_sound_params params)
{
    return sr_clamp(params.size / 3, 0.05f, 8);
}

/* The echo of a report: scattered by trees and houses into a roll, with a few walls or shores that answer clearly. */
static void add_echo(const sr_synth *synth, float gain, float hertz, float seconds)
{
    const float pan = synth->voice->pan;
    sr_add_noise(synth,
                 (sr_noise_burst){key_of(synth, 10), 0.02f, 0.075f * gain, pan * 0.6f, .low = hertz, .high = hertz * 7,
                                  .attack = seconds / 30, .decay = seconds / 5.5f, .darkening = 0.22f, .flutter = 0.75f,
                                  .flutter_rate = random_in(synth, 10, 3, 5), .diffuse = true});
    for (uint32_t i = 0; i < ECHOES; i++) {
        const float late = seconds * 0.085f * ((float)i + random_in(synth, 20 + i, 0.6f, 1.4f));
        const float strength = gain * random_in(synth, 30 + i, 0.5f, 1) * sr_exp(-0.45f * (float)i);
        const float side = pan * 0.4f + random_in(synth, 40 + i, -0.55f, 0.55f), extra_distance = 400 + 1200 * late;
        sr_add_shock(synth, (sr_shock){late, 0.26f * strength, side, hertz, extra_distance});
        sr_add_noise(synth, (sr_noise_burst){key_of(synth, 20 + i), late, 0.11f * strength, side, extra_distance,
                                             hertz * 1.3f, hertz * 12, .attack = 0.006f + 0.02f * late,
                                             .decay = 0.05f + 0.04f * late, .darkening = 0.2f, .diffuse = true});
    }
}

static void add_boom(const sr_synth *synth, float seconds)
{
    const sr_voice *voice = synth->voice;
    const float pitch = voice->params.pitch * random_in(synth, 0, 0.85f, 1.18f), pan = voice->pan;
    const float hertz = 72 * pitch * sr_pow(relative_calibre(voice->params), -0.6f);
    sr_add_shock(synth, (sr_shock){0, 1.5f, pan, hertz});
    /* The same wave off the ground, just behind. */
    sr_add_shock(synth, (sr_shock){random_in(synth, 1, 0.003f, 0.009f), 0.6f, pan, hertz * 0.8f, 300});
    /* The casing tearing, then the thump of the fireball. */
    sr_add_noise(synth, (sr_noise_burst){key_of(synth, 0), 0, random_in(synth, 2, 0.2f, 0.32f), pan, .low = hertz * 4,
                                         .high = hertz * 40, .attack = 0.001f, .decay = sr_min(0.035f, seconds / 9),
                                         .darkening = 0.25f});
    sr_add_noise(synth, (sr_noise_burst){key_of(synth, 1), 0, 0.26f, pan, .low = hertz * 0.8f, .high = hertz * 2.5f,
                                         .attack = 0.008f, .decay = sr_min(7 / hertz, seconds / 9), .darkening = 0.3f});
    add_echo(synth, 1, hertz, seconds);
}

static void add_lift(const sr_synth *synth, float seconds)
{
    const sr_voice *voice = synth->voice;
    const float pitch = voice->params.pitch * random_in(synth, 0, 0.92f, 1.08f), pan = voice->pan;
    /* A mortar is a pipe closed at one end: the wave comes out again after each trip down it, upside down. */
    const float hertz = 150 * pitch * sr_pow(relative_calibre(voice->params), -0.7f);
    float gain = 0.8f;
    for (int trip = 0; trip < 16; trip++) {
        sr_add_shock(synth, (sr_shock){(float)trip / (2 * hertz), gain, pan, hertz * 0.6f, 900 + 700 * (float)trip});
        gain *= -0.78f;
    }
    sr_add_noise(synth, (sr_noise_burst){key_of(synth, 0), 0, 0.065f, pan, .low = hertz * 0.5f, .high = hertz * 1.8f,
                                         .attack = 0.004f, .decay = 0.06f, .darkening = 0.3f});
    /* The gas that follows the shell out. */
    sr_add_noise(synth, (sr_noise_burst){key_of(synth, 1), 0.005f, 0.014f, pan, .low = hertz * 5, .high = hertz * 20,
                                         .attack = 0.02f, .decay = seconds / 10, .darkening = 0.3f});
    add_echo(synth, 0.22f, hertz * 0.6f, seconds);
}

static void add_whistle(const sr_synth *synth, float seconds)
{
    const sr_voice *voice = synth->voice;
    const float hertz =
        3100 * voice->params.pitch * random_in(synth, 0, 0.85f, 1.2f) * sr_pow(relative_calibre(voice->params), -0.2f);
    sr_tone tone = {
        key_of(synth, 0), 0, 0.14f, voice->pan, 0, seconds, hertz, hertz * random_in(synth, 1, 0.55f, 0.72f)};
    sr_add_tone(synth, tone);
    sr_add_noise(synth, (sr_noise_burst){key_of(synth, 1), 0, 0.012f, voice->pan, .low = hertz * 0.6f,
                                         .high = hertz * 1.5f, .attack = 0.04f, .hold = seconds * 0.85f, .decay = 0.08f,
                                         .flutter = 0.4f, .flutter_rate = 12});
    for (uint32_t i = 0; i < 2; i++) {
        tone.at += random_in(synth, 2 + i, 0.07f, 0.16f);
        tone.gain *= 0.3f;
        tone.pan = voice->pan * 0.4f + (i ? 0.5f : -0.5f);
        tone.extra_distance += 100;
        sr_add_tone(synth, tone);
    }
}

/* Pops that crowd the middle of `seconds`: many faint ones and a few loud. */
static void add_pops(const sr_synth *synth, float seconds, float gain, float hertz)
{
    const sr_voice *voice = synth->voice;
    const int count = (int)(seconds * POPS_A_SECOND) + 1;
    /* Each keeps to its own slot, give or take a few, so that a chunk looks at only those near it. */
    const int slot = (int)((synth->chunk->first - voice->start) * POPS_A_SECOND / SR_SAMPLE_RATE);
    for (int i = sr_max_int(slot - 7, 0); i < sr_min_int(slot + 4, count); i++) {
        const uint32_t which = 100 + 4 * (uint32_t)i;
        const float at = i ? ((float)i + random_in(synth, which, -1, 3)) / POPS_A_SECOND : 0;
        const float luck = random_in(synth, which + 1, i ? 0 : 0.6f, 1),
                    fading = sr_smoothstep(0.4f + 2 * (1 - (float)i / (float)count));
        const float strength = gain * fading * (0.12f + luck * luck * luck),
                    own = hertz * random_in(synth, which + 2, 0.6f, 1.7f);
        const float pan = sr_clamp(voice->pan + random_in(synth, which + 3, -0.15f, 0.15f), -1, 1);
        sr_add_shock(synth, (sr_shock){at, strength, pan, own});
        sr_add_noise(synth, (sr_noise_burst){key_of(synth, which), at, 0.2f * strength, pan, .low = own,
                                             .high = own * 5, .attack = 0.0005f, .decay = 0.003f});
    }
}

static void add_crackle(const sr_synth *synth, float seconds)
{
    const sr_voice *voice = synth->voice;
    const float hertz = 1100 * voice->params.pitch * sr_pow(relative_calibre(voice->params), -0.25f);
    add_pops(synth, seconds, 1.1f, hertz);
    sr_add_noise(synth,
                 (sr_noise_burst){key_of(synth, 0), 0.03f, 0.011f * sr_min(sqrtf(seconds * 2), 1), voice->pan * 0.6f,
                                  100, hertz * 0.5f, hertz * 3, .attack = 0.2f, .hold = seconds, .decay = 0.2f,
                                  .darkening = 0.3f, .flutter = 0.6f, .flutter_rate = 25, .diffuse = true});
}

static void add_hiss(const sr_synth *synth, float seconds)
{
    const sr_voice *voice = synth->voice;
    const float hertz =
        2200 * voice->params.pitch * random_in(synth, 0, 0.85f, 1.18f) * sr_pow(relative_calibre(voice->params), -0.3f);
    sr_noise_burst jet = {key_of(synth, 0),
                          0,
                          0.06f,
                          voice->pan,
                          .low = hertz,
                          .high = hertz * 4,
                          .attack = sr_min(seconds / 4, 0.12f),
                          .hold = seconds * 0.85f,
                          .decay = sr_min(seconds / 6, 0.12f),
                          .flutter = 0.3f,
                          .flutter_rate = 9,
                          .diffuse = true};
    sr_add_noise(synth, jet);
    /* The roar under it, and the spitting of sparks. */
    jet.key = key_of(synth, 1);
    jet.gain = 0.009f;
    jet.low = hertz / 10;
    jet.high = hertz / 2;
    jet.flutter = 0.5f;
    sr_add_noise(synth, jet);
    add_pops(synth, seconds * 0.9f, 0.13f, hertz);
}

static const struct {
    void (*add)(const sr_synth *synth, float seconds);
    float seconds, growth; /* its own length at 3", and the power of the calibre that this goes by */
    float tail;            /* how long it rings on after that */
    float swell;           /* the power of the calibre that its amplitude goes by */
} presets[] = {
    [SR_LIFT] = {add_lift, 1.8f, 0.3f, 0, 0.6f},    [SR_WHISTLE] = {add_whistle, 2.2f, 0.3f, 0.35f, 0.3f},
    [SR_BOOM] = {add_boom, 3.8f, 0.45f, 0, 0.65f},  [SR_CRACKLE] = {add_crackle, 0.9f, 0.3f, 1, 0.3f},
    [SR_HISS] = {add_hiss, 1.5f, 0.3f, 0.7f, 0.4f},
};

static float body_seconds(sr_timbre timbre, sr_sound_params params)
{
    return params.duration > 0 ? sr_max(params.duration, 0.01f)
                               : presets[timbre].seconds * sr_pow(relative_calibre(params), presets[timbre].growth);
}

double sr_voice_seconds(const sr_event_sound *sound, sr_sound_params params)
{
    if (sound->timbre != SR_RECORDING)
        return body_seconds(sound->timbre, params) + presets[sound->timbre].tail;
    const double whole = (double)sound->recording->count / SR_SAMPLE_RATE / params.pitch;
    return params.duration > 0 ? fmin(params.duration, whole) : whole;
}

double sr_voice_longest(const sr_event_sound *sound)
{
    sr_sound_params params = {.size = sound->size.high[0], .pitch = sound->pitch.low[0]};
    const double own = sr_voice_seconds(sound, params);
    /* A slowed clock may stretch any duration to the limit. */
    params.duration = sound->duration.high[0] > 0 ? SR_LONGEST_SOUND : 0;
    return fmax(own, sr_voice_seconds(sound, params));
}

void sr_voice_add(const sr_voice *voice, const sr_noise_bands *bands, sr_audio_chunk *chunk)
{
    if (voice->start >= chunk->first + SR_CHUNK || voice->start + voice->length <= chunk->first)
        return;
    const sr_timbre timbre = voice->sound->timbre;
    sr_synth synth = {voice, bands, chunk, voice->params.gain * sr_air_level(voice->distance)};
    if (timbre == SR_RECORDING) {
        sr_recording_add(voice, synth.level, chunk);
        return;
    }
    synth.level *= sr_pow(relative_calibre(voice->params), presets[timbre].swell) * random_in(&synth, 99, 1.35f, 1.65f);
    presets[timbre].add(&synth, body_seconds(timbre, voice->params));
}
