/* Ellis's dynamic programming (2007), with a tempo that may change: the chain of frames with the most flux whose gaps
 * stay near the period. */
#include "asset/music/beats.h"

#include "asset/music/levels.h"
#include "asset/music/onsets.h"
#include "asset/music/tempo.h"

#include <stdlib.h>
#include <string.h>

/* Cymbals mark the off-beats as often as the beats. */
#define DRUM_BAND ((sr_band){30, 6000})
#define BASS_BAND ((sr_band){30, 150})
/* What a gap that is an octave off the period costs, in strong beats. */
#define TIGHTNESS 30.0f
/* A beat with this share of the usual strength is heard, and not just counted. */
#define HEARD_SHARE 0.35f

/* In frames: how far from a beat its onset is looked for, and how long a change of tempo may be misplaced. */
enum { REACH = 2, UNSURE = 200 };

typedef struct {
    const sr_spectrogram *spectrogram;
    const float *flux;
    SR_ARRAY(sr_beat) beats; /* in the file's time, with their flux as their strength */
} tracker;

static int frame_of(double seconds)
{
    return (int)(seconds * SR_SPECTRA_A_SECOND + 0.5);
}

static int strongest_near(const float *flux, int frames, int frame)
{
    int best = sr_min_int(frame, frames - 1);
    for (int i = sr_max_int(frame - REACH, 0); i <= frame + REACH && i < frames; i++)
        best = flux[i] > flux[best] ? i : best;
    return best;
}

static float flux_near(const float *flux, int frames, double seconds)
{
    return flux[strongest_near(flux, frames, frame_of(seconds))];
}

/* The flux of a strong beat in the seconds around each second, so that quiet parts are followed as closely as loud. */
static float *local_strengths(const float *flux, int frames)
{
    enum { AROUND = 2 };
    const int seconds = frames / SR_SPECTRA_A_SECOND + 1;
    float *strengths = sr_alloc((size_t)seconds, sizeof *strengths), highest = SR_LEAST_FLUX;
    for (int frame = 0; frame < frames; frame++) {
        const int second = frame / SR_SPECTRA_A_SECOND;
        for (int i = sr_max_int(second - AROUND, 0); i <= second + AROUND && i < seconds; i++)
            strengths[i] = sr_max(strengths[i], flux[frame]);
        highest = sr_max(highest, flux[frame]);
    }
    for (int i = 0; i < seconds; i++)
        strengths[i] = sr_max(strengths[i], highest / 4);
    return strengths;
}

static float gap_cost(const float *octaves, int gap, int period)
{
    return TIGHTNESS * (octaves[gap] - octaves[period]) * (octaves[gap] - octaves[period]);
}

static void track(tracker *self)
{
    enum { LONGEST_GAP = 2 * SR_SPECTRA_A_SECOND, SHORTEST_GAP = 20 };
    const int frames = self->spectrogram->frames;
    int *periods = sr_beat_periods(self->flux, frames), *previous = sr_alloc((size_t)frames, sizeof *previous),
        last = 0;
    float *strengths = local_strengths(self->flux, frames), octaves[LONGEST_GAP + 1] = {0};
    double *totals = sr_alloc((size_t)frames, sizeof *totals);
    for (int gap = 1; gap <= LONGEST_GAP; gap++)
        octaves[gap] = sr_log2((float)gap);
    for (int frame = 0; frame < frames; frame++) {
        const int before = periods[sr_max_int(frame - UNSURE, 0)],
                  after = periods[sr_min_int(frame + UNSURE, frames - 1)];
        double best = 0;
        previous[frame] = -1;
        for (int gap = SHORTEST_GAP; gap <= sr_min_int(LONGEST_GAP, frame); gap++) {
            const float other = sr_min(gap_cost(octaves, gap, before), gap_cost(octaves, gap, after)) + 0.1f;
            const double total = totals[frame - gap] - sr_min(gap_cost(octaves, gap, periods[frame]), other);
            if (total > best) {
                best = total;
                previous[frame] = frame - gap;
            }
        }
        const float gain = self->flux[frame] / strengths[frame / SR_SPECTRA_A_SECOND];
        totals[frame] = best + gain;
        last = totals[frame] > totals[last] ? frame : last;
    }
    for (int frame = last; frame >= 0; frame = previous[frame])
        self->beats.count++;
    sr_beat *beat = SR_RESERVE(self->beats, self->beats.count) + self->beats.count;
    for (int frame = last; frame >= 0; frame = previous[frame]) {
        const int peak = strongest_near(self->flux, frames, frame);
        *--beat = (sr_beat){sr_flux_peak_seconds(self->flux, frames, peak), self->flux[peak]};
    }
    free(periods);
    free(previous);
    free(strengths);
    free(totals);
}

static float heard_strength(const tracker *self)
{
    float *strengths = sr_alloc(self->beats.count + 1, sizeof *strengths);
    for (size_t i = 0; i < self->beats.count; i++)
        strengths[i] = self->beats.items[i].strength;
    const float usual = sr_quantile(strengths, self->beats.count, 0.75f);
    free(strengths);
    return sr_max(HEARD_SHARE * usual, SR_LEAST_FLUX);
}

/* The chain runs on through silence and noise. Beats start with the first two that are heard, and end with the last. */
static void trim(tracker *self)
{
    const float heard = heard_strength(self);
    sr_beat *beats = self->beats.items;
    size_t first = 0, past = self->beats.count;
    while (past && beats[past - 1].strength < heard)
        past--;
    while (first < past &&
           !(beats[first].strength >= heard &&
             (first + 2 >= past || beats[first + 1].strength >= heard || beats[first + 2].strength >= heard)))
        first++;
    self->beats.count = past - first;
    if (first)
        memmove(beats, beats + first, self->beats.count * sizeof *beats);
}

/* Where nothing marks the beat, as in a break, those that are only counted are spread evenly. */
static void even_out(tracker *self)
{
    const float heard = heard_strength(self) / 2;
    sr_beat *beats = self->beats.items;
    for (size_t from = 0, to = 1; to < self->beats.count; to++) {
        if (beats[to].strength < heard)
            continue;
        for (size_t i = from + 1; i < to; i++)
            beats[i].seconds = beats[from].seconds +
                               (beats[to].seconds - beats[from].seconds) * (double)(i - from) / (double)(to - from);
        from = to;
    }
}

static void lay_grid(tracker *self, double first, double period)
{
    const int frames = self->spectrogram->frames;
    self->beats.count = 0;
    for (int i = 0; frame_of(first + i * period) < frames - 1; i++)
        SR_PUSH(self->beats, (sr_beat){first + i * period, flux_near(self->flux, frames, first + i * period)});
}

/* When the first beat of a steady tempo must be, to meet the most flux. */
static double best_phase(const tracker *self, double period)
{
    double best = 0, most = 0;
    for (int phase = 0; phase < frame_of(period); phase++) {
        double sum = 0;
        for (int i = 0, frame = phase; frame < self->spectrogram->frames; frame = phase + frame_of(++i * period))
            sum += self->flux[frame];
        if (sum > most) {
            most = sum;
            best = (double)phase / SR_SPECTRA_A_SECOND;
        }
    }
    return best;
}

/* Moves all beats so that the nearest falls on that time, and drops those before it. */
static void start_at(tracker *self, double seconds)
{
    sr_beat *beats = self->beats.items;
    size_t nearest = 0;
    for (size_t i = 0; i < self->beats.count; i++)
        nearest = fabs(beats[i].seconds - seconds) < fabs(beats[nearest].seconds - seconds) ? i : nearest;
    if (self->beats.count < 2)
        return;
    /* One that lies before all that were found is reached by counting back. */
    const double period = beats[1].seconds - beats[0].seconds;
    const size_t added = (size_t)fmax((beats[0].seconds - seconds) / period + 0.5, 0),
                 kept = self->beats.count - nearest;
    const double shift = added ? 0 : seconds - beats[nearest].seconds, lead = beats[0].seconds - seconds;
    beats = SR_RESERVE(self->beats, added + kept);
    memmove(beats + added, beats + nearest, kept * sizeof *beats);
    self->beats.count = added + kept;
    for (size_t i = 0; i < self->beats.count; i++)
        beats[i] = i < added ? (sr_beat){seconds + lead * (double)i / (double)added}
                             : (sr_beat){beats[i].seconds + shift, beats[i].strength};
}

/* Bars start where the bass is struck hardest. With little to choose, they start with the first beat. */
static size_t find_downbeat(const tracker *self)
{
    float *bass = sr_spectral_flux(self->spectrogram, BASS_BAND), means[SR_BEATS_A_BAR] = {0};
    const size_t bars = self->beats.count / SR_BEATS_A_BAR;
    for (size_t i = 0; i < bars * SR_BEATS_A_BAR; i++)
        means[i % SR_BEATS_A_BAR] += flux_near(bass, self->spectrogram->frames, self->beats.items[i].seconds);
    free(bass);
    size_t best = 0;
    for (size_t i = 1; i < SR_BEATS_A_BAR; i++)
        best = means[i] > 1.1f * means[best] ? i : best;
    return best;
}

sr_beats sr_find_beats(const sr_spectrogram *spectrogram, sr_music_timing timing, sr_arena *arena)
{
    float *flux = sr_spectral_flux(spectrogram, DRUM_BAND);
    tracker self = {spectrogram, flux};
    const bool first_given = timing.first_beat >= 0;
    if (timing.bpm > 0) {
        lay_grid(&self, first_given ? timing.first_beat : best_phase(&self, 60 / timing.bpm), 60 / timing.bpm);
    } else {
        track(&self);
        trim(&self);
        even_out(&self);
        if (first_given)
            start_at(&self, timing.first_beat);
    }
    const size_t downbeat = first_given ? 0 : find_downbeat(&self);
    for (size_t i = 0; i < self.beats.count; i++)
        self.beats.items[i].in_bar = (int)((i + SR_BEATS_A_BAR - downbeat) % SR_BEATS_A_BAR);
    const sr_beats beats = sr_beats_finish(self.beats.items, self.beats.count, timing.offset, arena);
    free(self.beats.items);
    free(flux);
    return beats;
}
