#include "load/cues/pulse.h"

#include <stdlib.h>

/* A shorter stretch with no beats is only the last note dying away. */
enum { SHORTEST_OUTRO = 2 * SR_BEATS_A_BAR, AVERAGED = 16 };

static const double STEADY_SECONDS = 0.75, LONGEST_SECONDS = 60.0 / SR_LEAST_BPM, SHORTEST_SECONDS = 60.0 / SR_MOST_BPM;
static const float AUDIBLE = 0.02f;

typedef SR_ARRAY(sr_beat) beat_list;

/* Of the beat that ends at one, or else of the first. It is averaged over its like neighbours, since any error adds up.
 */
static double length_before(sr_beats beats, size_t beat)
{
    if (beats.count < 2)
        return STEADY_SECONDS;
    const size_t own = beat ? beat : 1;
    const double length = beats.items[own].seconds - beats.items[own - 1].seconds;
    double sum = 0, count = 0;
    for (size_t i = own > AVERAGED ? own - AVERAGED : 1; i <= own + AVERAGED && i < beats.count; i++) {
        const double other = beats.items[i].seconds - beats.items[i - 1].seconds;
        if (fabs(other - length) <= 0.05 * length) {
            sum += other;
            count++;
        }
    }
    return fmin(fmax(sum / count, SHORTEST_SECONDS), LONGEST_SECONDS);
}

/* Adds the beats from `first` to `last` steps after one. */
static void add_steps(beat_list *list, sr_beat from, double length, int first, int last)
{
    for (int step = first; step <= last; step++)
        SR_PUSH(*list, (sr_beat){fmax(from.seconds + step * length, 0), 0,
                                 ((from.in_bar + step) % SR_BEATS_A_BAR + SR_BEATS_A_BAR) % SR_BEATS_A_BAR});
}

/* How many steps from a beat, which may go backward, the last that is heard lies. */
static int steps_heard(sr_envelope loudness, double from, double step, double end)
{
    int steps = (int)((step > 0 ? end - from : -from) / step);
    while (steps > 0 && sr_envelope_at(loudness, from + steps * step + fabs(step) / 4) < AUDIBLE)
        steps--;
    return steps;
}

sr_beats sr_pulse_of(sr_beats beats, sr_envelope loudness, double end, sr_arena *arena)
{
    beat_list list = {0};
    if (!beats.count)
        add_steps(&list, (sr_beat){0}, STEADY_SECONDS, 0, (int)(end / STEADY_SECONDS));
    for (size_t i = 0; i < beats.count; i++) {
        const sr_beat beat = beats.items[i];
        const double length = length_before(beats, i);
        if (i == 0)
            add_steps(&list, beat, length, -steps_heard(loudness, beat.seconds, -length, end), -1);
        SR_PUSH(list, beat);
        if (i + 1 < beats.count) {
            const double gap = beats.items[i + 1].seconds - beat.seconds;
            const int steps = (int)round(gap / length);
            if (steps > 2) /* two would be a change to half time */
                add_steps(&list, beat, gap / steps, 1, steps - 1);
        } else {
            const int steps = steps_heard(loudness, beat.seconds, length, end);
            add_steps(&list, beat, length, 1, steps >= SHORTEST_OUTRO ? steps : 0);
        }
    }
    sr_arena_adopt(arena, list.items, free);
    return (sr_beats){list.items, list.count};
}
