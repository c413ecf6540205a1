#include "asset/music/onsets.h"

#include "asset/music/levels.h"

#include <stdlib.h>
#include <string.h>

/* In frames. A rise is measured over LAG; an onset is the highest within APART on each side, and stands out from the
 * mean within NEAR. */
enum { LAG = 2, APART = 5, NEAR = 15 };

/* Amplitudes are compared as ratios down to about this share of the band's full level, and as differences below. */
#define KNEE 0.04f
/* A window hears a sound before it is centred on it. */
#define EARLY_SECONDS 0.003

SR_KERNEL(compress, (const float *restrict power, float gain, float *restrict out), (power, gain, out))
{
    for (int i = 0; i < SR_MUSIC_BANDS; i++)
        out[i] = sr_log2(1 + sqrtf(power[i]) * gain);
}

static void remove_local_mean(const sr_spectrogram *spectrogram, float *flux)
{
    const int frames = spectrogram->frames;
    double *sums = sr_alloc((size_t)frames + 1, sizeof *sums);
    for (int i = 0; i < frames; i++)
        sums[i + 1] = sums[i] + flux[i];
    for (int i = 0; i < frames; i++) {
        const int from = sr_max_int(i - NEAR, 0), to = sr_min_int(i + NEAR + 1, frames);
        flux[i] = sr_max(flux[i] - (float)((sums[to] - sums[from]) / (to - from)), 0);
    }
    free(sums);
}

/* What stands for the time before the file, so that a hiss that is there from its start is no onset. */
static void opening_median(const sr_spectrogram *spectrogram, float power[SR_MUSIC_BANDS])
{
    enum { OPENING = SR_SPECTRA_A_SECOND / 2 };
    const int count = sr_min_int(spectrogram->frames, OPENING);
    for (int band = 0; band < SR_MUSIC_BANDS; band++) {
        float column[OPENING];
        for (int frame = 0; frame < count; frame++)
            column[frame] = spectrogram->power[frame][band];
        power[band] = sr_quantile(column, (size_t)count, 0.5f);
    }
}

/* Each band is compared with the highest of its neighbours a moment before, so that vibrato is no onset (Böck and
 * Widmer's SuperFlux). The long window hears a sound sooner, so the bass counts a frame later. */
float *sr_spectral_flux(const sr_spectrogram *spectrogram, sr_band band)
{
    float shares[SR_MUSIC_BANDS], total = 0, recent[LAG + 1][SR_MUSIC_BANDS + 2] = {0};
    sr_band_shares(band, shares);
    for (int i = 0; i < SR_MUSIC_BANDS; i++)
        total += shares[i];
    const float gain = 1 / (KNEE * sqrtf(sr_full_power(spectrogram, band)));
    float opening[SR_MUSIC_BANDS];
    opening_median(spectrogram, opening);
    for (int i = 0; i <= LAG; i++)
        compress(opening, gain, recent[i] + 1);
    float *flux = sr_alloc((size_t)spectrogram->frames + 1, sizeof *flux);
    for (int frame = 0; frame < spectrogram->frames; frame++) {
        float *now = recent[frame % (LAG + 1)] + 1;
        const float *before = recent[(frame + 1) % (LAG + 1)] + 1;
        compress(spectrogram->power[frame], gain, now);
        for (int i = 0; i < SR_MUSIC_BANDS; i++) {
            const float rise = now[i] - sr_max(before[i], sr_max(before[i - 1], before[i + 1]));
            flux[frame + (i < SR_FIRST_QUICK_BAND)] += sr_max(rise, 0) * shares[i] / total;
        }
    }
    remove_local_mean(spectrogram, flux);
    return flux;
}

double sr_flux_peak_seconds(const float *flux, int frames, int frame)
{
    const float before = frame > 0 ? flux[frame - 1] : 0, after = frame + 1 < frames ? flux[frame + 1] : 0;
    const float bend = 2 * flux[frame] - before - after;
    const float shift = bend > 0 ? sr_clamp((after - before) / (2 * bend), -0.5f, 0.5f) : 0;
    return fmax((frame + (double)shift) / SR_SPECTRA_A_SECOND - EARLY_SECONDS, 0);
}

sr_beats sr_beats_finish(sr_beat *beats, size_t count, double offset, sr_arena *arena)
{
    /* One that was found a hair before the clip's start belongs to it. */
    const double slack = 0.02;
    float *strengths = sr_alloc(count + 1, sizeof *strengths);
    for (size_t i = 0; i < count; i++)
        strengths[i] = beats[i].strength;
    const float strong = sr_max(sr_quantile(strengths, count, 0.9f), SR_LEAST_FLUX);
    free(strengths);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (beats[i].seconds - offset > -slack)
            beats[kept++] =
                (sr_beat){fmax(beats[i].seconds - offset, 0), sr_min(beats[i].strength / strong, 1), beats[i].in_bar};
    return (sr_beats){kept ? sr_arena_copy(arena, beats, kept * sizeof *beats) : NULL, kept};
}

static bool is_peak(const float *flux, int frames, int frame)
{
    for (int i = sr_max_int(frame - APART, 0); i <= frame + APART && i < frames; i++)
        if (i < frame ? flux[i] >= flux[frame] : flux[i] > flux[frame])
            return false;
    return true;
}

/* Noise has peaks too. An onset must be well above the usual flux, and not be lost beside the track's strong ones. */
static float onset_threshold(const float *flux, int frames)
{
    const size_t seconds = (size_t)frames / SR_SPECTRA_A_SECOND + 1;
    float *peaks = sr_alloc(seconds, sizeof *peaks), *sorted = sr_alloc((size_t)frames, sizeof *sorted);
    for (int i = 0; i < frames; i++)
        peaks[i / SR_SPECTRA_A_SECOND] = sr_max(peaks[i / SR_SPECTRA_A_SECOND], sorted[i] = flux[i]);
    const float strong = sr_quantile(peaks, seconds, 0.9f), usual = sr_quantile(sorted, (size_t)frames, 0.75f);
    free(peaks);
    free(sorted);
    return sr_max(sr_max(0.2f * strong, sr_min(8 * usual, 0.5f * strong)), SR_LEAST_FLUX);
}

sr_beats sr_music_onsets(const sr_music_analysis *music, sr_band band, sr_arena *arena)
{
    const int frames = music->spectrogram.frames;
    float *flux = sr_spectral_flux(&music->spectrogram, band);
    const float threshold = onset_threshold(flux, frames);
    SR_ARRAY(sr_beat) found = {0};
    for (int frame = 0; frame < frames; frame++)
        if (flux[frame] >= threshold && is_peak(flux, frames, frame))
            SR_PUSH(found, (sr_beat){sr_flux_peak_seconds(flux, frames, frame), flux[frame]});
    const double lap = music->spectrogram.period;
    for (size_t i = 0; lap > 0 && i < found.count; i++) {
        const sr_beat again = {found.items[i].seconds + lap, found.items[i].strength};
        if (again.seconds < music->end + music->offset)
            SR_PUSH(found, again);
    }
    const sr_beats onsets = sr_beats_finish(found.items, found.count, music->offset, arena);
    free(found.items);
    free(flux);
    return onsets;
}
