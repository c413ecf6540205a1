#include "sim/birth/music_moments.h"

#include "asset/music/source.h"

/* Times on an instance's clock are whole steps, so that a moment has one place whichever ticks are asked about. A
 * moment that lies on a step is not left to rounding. */
#define STEPS_A_TICK 1000.0
#define HAIR_SECONDS 1e-7

struct sr_music_moments {
    const sr_music_source *source;
    sr_beats list;
};

static sr_beats first_of_each_bar(sr_beats beats, sr_arena *arena)
{
    sr_beat *firsts = sr_arena_alloc(arena, beats.count / SR_BEATS_A_BAR + 1, sizeof *firsts);
    size_t count = 0;
    for (size_t i = 0; i < beats.count; i++)
        if (beats.items[i].in_bar == 0)
            firsts[count++] = beats.items[i];
    return (sr_beats){firsts, count};
}

const sr_music_moments *sr_music_moments_new(sr_moment_kind kind, const sr_value *band, sr_scoped from, sr_error *error)
{
    sr_music_source *source = from.scope->music;
    const sr_band hertz = band->width ? (sr_band){band->low[0], band->low[1]} : SR_WHOLE_BAND;
    if (band->width == 1)
        return sr_fail_null(error, SR_BAD_INPUT, band->where, "\"band\" takes two frequencies, as in [60, 250]");
    if (!sr_band_check(hertz, band->where, error) || !sr_music_source_analysis(source, error))
        return NULL;
    const sr_beats beats = source->analysis->beats;
    const sr_music_moments self = {source, kind == SR_ONSETS ? *sr_music_source_onsets(source, hertz)
                                           : kind == SR_BARS ? first_of_each_bar(beats, from.scope->arena)
                                                             : beats};
    return sr_arena_copy(from.scope->arena, &self, sizeof self);
}

/* Those that come round, in a loop. One that is all but at its end would double the one at its start. */
static sr_beats one_lap(const sr_music_moments *self)
{
    const double from = self->source->loop_from, margin = 0.02;
    const size_t first = sr_beats_until(self->list, from - HAIR_SECONDS);
    const size_t past = sr_beats_until(self->list, from + self->source->loop_seconds - margin);
    return past > first ? (sr_beats){self->list.items + first, past - first} : (sr_beats){0};
}

/* How many come before a step. */
static int64_t count_before(sr_moment_clock clock, double step)
{
    const sr_music_source *source = clock.moments->source;
    const double seconds = sr_clip_time(clock.clip, step / STEPS_A_TICK / clock.tick_rate) - HAIR_SECONDS;
    if (source->loop_seconds <= 0)
        return (int64_t)sr_beats_until(clock.moments->list, seconds);
    const sr_beats lap = one_lap(clock.moments);
    const double laps = fmax(floor((seconds - source->loop_from) / source->loop_seconds), -1e12);
    return (int64_t)laps * (int64_t)lap.count + (int64_t)sr_beats_until(lap, seconds - laps * source->loop_seconds);
}

int64_t sr_moment_from(sr_moment_clock clock, double ticks)
{
    return count_before(clock, round(ticks * STEPS_A_TICK));
}

/* The clip's clock can be read but not turned round, so this bisects. */
double sr_moment_ticks(sr_moment_clock clock, int64_t number, double from, double to)
{
    int64_t low = llround(from * STEPS_A_TICK), high = llround(to * STEPS_A_TICK);
    while (high - low > 1) {
        const int64_t middle = low + (high - low) / 2;
        *(count_before(clock, (double)middle) <= number ? &low : &high) = middle;
    }
    return (double)low / STEPS_A_TICK;
}
