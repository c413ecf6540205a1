/* What a scene hears when it has no music: four bars of drums, bass, chords and a tune, drawn straight into a
 * spectrogram. */
#include "asset/music/analysis.h"

#include "base/hash.h"
#include "base/hash64.h"

enum { USUAL_BPM = 120, BARS = 4, STEPS_A_BAR = 16, STEPS = BARS * STEPS_A_BAR, SECONDS = 3600 };

/* A sound is a hump over the bands, for each of its harmonics, that dies away. */
typedef struct {
    const char *pattern; /* a bar of sixteenth notes: a digit is how hard one is struck */
    float hertz, octaves, amplitude, decay;
    int harmonics;
    bool follows_chord, arpeggio;
} instrument;

static const instrument band[] = {
    {"9...8...9...8...", 58, 0.55f, 1, 0.11f, 1},                 /* kick */
    {"....9.......9..3", 220, 0.4f, 0.3f, 0.07f, 1},              /* snare */
    {"....9.......9..3", 2600, 1.3f, 0.12f, 0.1f, 1},             /* its rattle */
    {"3.9.3.9.3.9.3.95", 10000, 0.7f, 0.06f, 0.05f, 1},           /* hi-hat */
    {"..7...7...7..5.7", 82, 0.14f, 0.3f, 0.16f, 3, true},        /* bass */
    {"9.....7...6.....", 330, 0.1f, 0.2f, 0.5f, 6, true},         /* chords */
    {"7.59.57.7.59.75.", 660, 0.09f, 0.2f, 0.14f, 4, true, true}, /* tune */
};

static float pitch_of(const instrument *self, int step)
{
    static const float roots[BARS] = {0, -4, 3, -2}, notes[] = {0, 7, 12, 3, 15, 7, 10};
    const float semitones = (self->follows_chord ? roots[step / STEPS_A_BAR] : 0) +
                            (self->arpeggio ? notes[(size_t)step % SR_COUNT(notes)] : 0);
    return self->hertz * sr_exp2(semitones / 12);
}

static void strike(const instrument *self, int step, float (*power)[SR_MUSIC_BANDS], int frames)
{
    const char mark = self->pattern[step % STEPS_A_BAR];
    if (mark == '.')
        return;
    float spectrum[SR_MUSIC_BANDS] = {0};
    for (int harmonic = 1; harmonic <= self->harmonics; harmonic++) {
        const float middle = sr_hertz_place(pitch_of(self, step) * (float)harmonic);
        const float amplitude = self->amplitude * (float)(mark - '0') / 9 / (float)harmonic;
        for (int i = 0; i < SR_MUSIC_BANDS; i++) {
            const float away = ((float)i + 0.5f - middle) / (self->octaves * SR_MUSIC_BANDS / SR_OCTAVES);
            spectrum[i] += amplitude * amplitude * sr_exp(-sr_min(away * away, 30));
        }
    }
    const float length = self->decay * SR_SPECTRA_A_SECOND;
    for (int age = 0; (float)age < 5 * length; age++) {
        const float left = sr_exp(-2 * (float)age / length);
        for (int i = 0; i < SR_MUSIC_BANDS; i++)
            power[(step * frames / STEPS + age) % frames][i] += spectrum[i] * left;
    }
}

/* A room's worth of reverberation, and the unevenness of real sound. */
static void roughen(float (*power)[SR_MUSIC_BANDS], int frames)
{
    enum { HELD = 6 };
    for (int frame = 0; frame < frames; frame++)
        for (int i = 0; i < SR_MUSIC_BANDS; i++)
            power[frame][i] = (power[frame][i] + 0.08f / (sr_place_hertz((float)i) + 200)) *
                              (0.7f + 0.6f * sr_random(sr_mix((uint32_t)(frame / HELD)), (uint32_t)i));
}

const sr_music_analysis *sr_music_stand_in(sr_arena *arena, sr_music_timing timing)
{
    const double bpm = timing.bpm > 0 ? timing.bpm : USUAL_BPM, period = 60 / bpm;
    const double first = fmax(timing.first_beat, 0) - timing.offset;
    const int frames = (int)(BARS * SR_BEATS_A_BAR * period * SR_SPECTRA_A_SECOND + 0.5);
    float(*power)[SR_MUSIC_BANDS] = sr_arena_alloc(arena, (size_t)frames, sizeof *power);
    for (const instrument *each = band; each < band + SR_COUNT(band); each++)
        for (int step = 0; step < STEPS; step++)
            strike(each, step, power, frames);
    roughen(power, frames);

    const size_t count = (size_t)(SECONDS / period), skipped = (size_t)ceil(fmax(-first, 0) / period);
    sr_beat *beats = sr_arena_alloc(arena, count, sizeof *beats);
    for (size_t i = 0; i < count; i++) {
        const int in_bar = (int)((skipped + i) % SR_BEATS_A_BAR);
        beats[i] = (sr_beat){fmax(first + (double)(skipped + i) * period, 0), in_bar ? 0.75f : 1, in_bar};
    }
    const sr_music_analysis self = {{(const float(*)[SR_MUSIC_BANDS])power, frames, BARS * SR_BEATS_A_BAR * period},
                                    -first,
                                    SECONDS,
                                    bpm,
                                    true,
                                    {beats, count},
                                    sr_fold_bytes(1, &timing, sizeof timing)};
    return sr_arena_copy(arena, &self, sizeof self);
}
