/* From a spectrogram to its analysis. */
#include "asset/music/analysis.h"

#include "asset/music/beats.h"
#include "asset/music/levels.h"
#include "base/hash64.h"

#include <stdlib.h>

/* The mean of the gaps that are near the median, which is finer than any one of them. */
static double usual_bpm(sr_beats beats)
{
    if (beats.count < 2)
        return 0;
    float *gaps = sr_alloc(beats.count, sizeof *gaps);
    for (size_t i = 1; i < beats.count; i++)
        gaps[i - 1] = (float)(beats.items[i].seconds - beats.items[i - 1].seconds);
    const float median = sr_quantile(gaps, beats.count - 1, 0.5f);
    double seconds = 0, count = 0;
    for (size_t i = 0; i + 1 < beats.count; i++)
        if (fabsf(gaps[i] - median) <= 0.08f * median) {
            seconds += gaps[i];
            count++;
        }
    free(gaps);
    return seconds > 0 ? 60 * count / seconds : 0;
}

const sr_music_analysis *sr_music_analyse(sr_arena *arena, sr_spectrogram spectrogram, sr_music_timing timing)
{
    sr_music_analysis *self = sr_arena_alloc(arena, 1, sizeof *self);
    *self = (sr_music_analysis){spectrogram, timing.offset,
                                (double)(spectrogram.frames - 1) / SR_SPECTRA_A_SECOND - timing.offset};
    self->beats = sr_find_beats(&spectrogram, timing, arena);
    self->bpm = timing.bpm > 0 ? timing.bpm : usual_bpm(self->beats);
    self->hash = sr_fold_bytes(sr_fold_bytes(0, &timing, sizeof timing), spectrogram.power,
                               (size_t)spectrogram.frames * sizeof *spectrogram.power);
    return self;
}
