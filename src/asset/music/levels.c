#include "asset/music/levels.h"

#include <stdlib.h>
#include <string.h>

/* A track is as loud as the peaks of its louder seconds. One that is no louder than -80 dB is silence. */
#define LOUD_QUANTILE 0.9f
#define LEAST_POWER 1e-8f
/* How often a spectrogram that repeats goes round before its follower is read. */
enum { SETTLING_LAPS = 2 };

static int by_size(const void *a, const void *b)
{
    return SR_COMPARE(*(const float *)a, *(const float *)b);
}

float sr_quantile(float *values, size_t count, float share)
{
    if (!count)
        return 0;
    qsort(values, count, sizeof *values, by_size);
    return values[(size_t)((float)(count - 1) * share + 0.5f)];
}

typedef struct {
    float from, to;
} band_places;

/* No band is narrower than one of the spectrogram's. */
static band_places places_of(sr_band band)
{
    const float a = sr_hertz_place(band.low), b = sr_hertz_place(band.high);
    const float half = sr_clamp(fabsf(b - a), 1, SR_MUSIC_BANDS) / 2,
                middle = sr_clamp((a + b) / 2, half, SR_MUSIC_BANDS - half);
    return (band_places){middle - half, middle + half};
}

void sr_band_shares(sr_band band, float shares[SR_MUSIC_BANDS])
{
    const band_places places = places_of(band);
    for (int i = 0; i < SR_MUSIC_BANDS; i++)
        shares[i] = sr_unit_overlap(i, places.from, places.to);
}

static float *band_power(const sr_spectrogram *spectrogram, sr_band band, float *power)
{
    float shares[SR_MUSIC_BANDS];
    sr_band_shares(band, shares);
    for (int frame = 0; frame < spectrogram->frames; frame++) {
        float sums[4] = {0};
        for (int i = 0; i < SR_MUSIC_BANDS; i += 4)
            for (int k = 0; k < 4; k++)
                sums[k] += shares[i + k] * spectrogram->power[frame][i + k];
        power[frame] = (sums[0] + sums[2]) + (sums[1] + sums[3]);
    }
    return power;
}

static size_t seconds_in(const sr_spectrogram *spectrogram)
{
    return ((size_t)spectrogram->frames + SR_SPECTRA_A_SECOND - 1) / SR_SPECTRA_A_SECOND;
}

/* Seconds in which next to nothing is heard do not count, so that a sound that comes seldom still peaks at 1. */
static float loud_peak(float *peaks, size_t count)
{
    float highest = 0;
    for (size_t i = 0; i < count; i++)
        highest = sr_max(highest, peaks[i]);
    size_t heard = 0;
    for (size_t i = 0; i < count; i++)
        if (peaks[i] >= highest / 100)
            peaks[heard++] = peaks[i];
    return sr_quantile(peaks, heard, LOUD_QUANTILE);
}

static float loud_power(const sr_spectrogram *spectrogram, const float *power)
{
    float *peaks = sr_alloc(seconds_in(spectrogram), sizeof *peaks);
    for (int frame = 0; frame < spectrogram->frames; frame++)
        peaks[frame / SR_SPECTRA_A_SECOND] = sr_max(peaks[frame / SR_SPECTRA_A_SECOND], power[frame]);
    const float loud = loud_peak(peaks, seconds_in(spectrogram));
    free(peaks);
    return loud;
}

static float loud_band_power(const sr_spectrogram *spectrogram, sr_band band)
{
    float *power = band_power(spectrogram, band, sr_alloc((size_t)spectrogram->frames, sizeof *power));
    const float loud = loud_power(spectrogram, power);
    free(power);
    return loud;
}

/* A band that holds next to nothing must not be turned up until it shows. Music has less power in the treble. */
static float least_full_power(float whole, float place)
{
    return sr_max(whole, LEAST_POWER) * 0.006f * sr_min(400 / sr_place_hertz(place), 1);
}

static float floor_of(const sr_spectrogram *spectrogram, sr_band band)
{
    return least_full_power(loud_band_power(spectrogram, SR_WHOLE_BAND), places_of(band).from);
}

float sr_full_power(const sr_spectrogram *spectrogram, sr_band band)
{
    return sr_max(loud_band_power(spectrogram, band), floor_of(spectrogram, band));
}

/* The share of the way to its goal that a follower goes in a frame. */
static float step_for(float seconds)
{
    return seconds > 0 ? 1 - sr_exp(-1 / (seconds * SR_SPECTRA_A_SECOND)) : 1;
}

/* An envelope follower on the amplitude of each of `width` columns of power, in place. */
static void follow(const sr_spectrogram *spectrogram, float *power, size_t width, float attack, float release)
{
    const float rise = step_for(attack), fall = step_for(release);
    float amplitude[SR_MUSIC_BANDS] = {0};
    for (int laps = spectrogram->period > 0 ? SETTLING_LAPS : 0; laps >= 0; laps--)
        for (float *row = power; row < power + (size_t)spectrogram->frames * width; row += width)
            for (size_t i = 0; i < width; i++) {
                const float gap = sqrtf(row[i]) - amplitude[i], next = amplitude[i] + gap * (gap > 0 ? rise : fall);
                amplitude[i] = next > 1e-12f ? next : 0; /* denormals are slow */
                row[i] = laps ? row[i] : amplitude[i] * amplitude[i];
            }
}

static float level_of(float power, float full)
{
    return sr_min(sqrtf(sr_max(power, 0) / full), SR_HIGHEST_LEVEL);
}

sr_envelope sr_music_envelope(const sr_music_analysis *music, sr_band band, float attack, float release,
                              sr_arena *arena)
{
    const sr_spectrogram *spectrogram = &music->spectrogram;
    float *levels = band_power(spectrogram, band, sr_arena_alloc(arena, (size_t)spectrogram->frames, sizeof *levels));
    follow(spectrogram, levels, 1, attack, release);
    const float full = sr_max(loud_power(spectrogram, levels), floor_of(spectrogram, band));
    for (int frame = 0; frame < spectrogram->frames; frame++)
        levels[frame] = level_of(levels[frame], full);
    return (sr_envelope){music, levels};
}

/* Two frames, and the weight of each. Outside the track both weigh 0. */
typedef struct {
    int frame[2];
    float weight[2];
} frame_weights;

static frame_weights frames_at(const sr_music_analysis *music, double seconds)
{
    /* So that the last frame's level does not vanish at once. */
    const double fading = 10, frames = music->spectrogram.frames;
    const double period = music->spectrogram.period, time = seconds + music->offset;
    const double place = period > 0 ? (time / period - floor(time / period)) * frames : time * SR_SPECTRA_A_SECOND;
    if (!(place > -1e-3 && place < frames + fading))
        return (frame_weights){0};
    const int last = music->spectrogram.frames - 1, first = sr_min_int((int)place, last);
    const float past = (float)fmax(place - first, 0);
    if (first == last && period == 0)
        return (frame_weights){{last, last}, {sr_max(1 - past / (float)fading, 0), 0}};
    return (frame_weights){{first, first == last ? 0 : first + 1}, {1 - past, past}};
}

float sr_envelope_at(sr_envelope envelope, double seconds)
{
    const frame_weights at = frames_at(envelope.music, seconds);
    return envelope.levels[at.frame[0]] * at.weight[0] + envelope.levels[at.frame[1]] * at.weight[1];
}

struct sr_band_envelopes {
    const sr_music_analysis *music;
    /* For each frame, the power from each band up. It is summed from the treble, which the bass would round away. */
    float (*above)[SR_MUSIC_BANDS];
    float full[SR_MUSIC_BANDS + 1][SR_MUSIC_BANDS + 1]; /* by the band's lower and upper edge */
};

static float above_edge(const float row[SR_MUSIC_BANDS], int edge)
{
    return edge < SR_MUSIC_BANDS ? row[edge] : 0;
}

SR_KERNEL(raise_peaks, (float *restrict peaks, const float *restrict row, int from), (peaks, row, from))
{
    for (int to = 0; to < SR_MUSIC_BANDS; to++)
        peaks[to] = sr_max(peaks[to], row[from] - row[to]);
    peaks[SR_MUSIC_BANDS] = sr_max(peaks[SR_MUSIC_BANDS], row[from]);
}

static void find_full_powers(sr_band_envelopes *self)
{
    const sr_spectrogram *spectrogram = &self->music->spectrogram;
    const size_t seconds = seconds_in(spectrogram);
    const float whole = loud_band_power(spectrogram, SR_WHOLE_BAND);
    float(*peaks)[SR_MUSIC_BANDS + 1] = sr_alloc(seconds, sizeof *peaks), *column = sr_alloc(seconds, sizeof *column);
    for (int from = 0; from < SR_MUSIC_BANDS; from++) {
        memset(peaks, 0, seconds * sizeof *peaks);
        for (int frame = 0; frame < spectrogram->frames; frame++)
            raise_peaks(peaks[frame / SR_SPECTRA_A_SECOND], self->above[frame], from);
        for (int to = from + 1; to <= SR_MUSIC_BANDS; to++) {
            for (size_t i = 0; i < seconds; i++)
                column[i] = peaks[i][to];
            self->full[from][to] = sr_max(loud_peak(column, seconds), least_full_power(whole, (float)from));
        }
    }
    free(peaks);
    free(column);
}

const sr_band_envelopes *sr_music_band_envelopes(const sr_music_analysis *music, float attack, float release,
                                                 sr_arena *arena)
{
    const sr_spectrogram *spectrogram = &music->spectrogram;
    sr_band_envelopes *self = sr_arena_alloc(arena, 1, sizeof *self);
    self->music = music;
    self->above = sr_arena_copy(arena, spectrogram->power, (size_t)spectrogram->frames * sizeof *self->above);
    follow(spectrogram, self->above[0], SR_MUSIC_BANDS, attack, release);
    for (int frame = 0; frame < spectrogram->frames; frame++)
        for (int band = SR_MUSIC_BANDS - 2; band >= 0; band--)
            self->above[frame][band] += self->above[frame][band + 1];
    find_full_powers(self);
    return self;
}

float sr_band_envelopes_at(const sr_band_envelopes *self, sr_band band, double seconds)
{
    const frame_weights at = frames_at(self->music, seconds);
    const band_places places = places_of(band);
    const int from = sr_min_int((int)places.from, SR_MUSIC_BANDS - 1),
              to = sr_min_int((int)places.to, SR_MUSIC_BANDS - 1);
    const float past_from = places.from - (float)from, past_to = places.to - (float)to;
    const float full = sr_lerp(sr_lerp(self->full[from][to], self->full[from][to + 1], past_to),
                               sr_lerp(self->full[from + 1][to], self->full[from + 1][to + 1], past_to), past_from);
    float power = 0;
    for (int i = 0; i < 2; i++) {
        const float *row = self->above[at.frame[i]];
        power += at.weight[i] * (sr_lerp(row[from], above_edge(row, from + 1), past_from) -
                                 sr_lerp(row[to], above_edge(row, to + 1), past_to));
    }
    return level_of(power, full);
}
