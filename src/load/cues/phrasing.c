#include "load/cues/phrasing.h"

#include "base/maths.h"
#include "base/memory.h"

#include <stdlib.h>

enum { HALF = SR_PHRASE_BEATS / 2 };

/* Shares of the louder side: the change that starts a section, and the least that levels are stretched over. */
static const float SECTION_CHANGE = 0.18f, LEAST_CONTRAST = 0.3f;
/* A clean step that is one beat off has 7/8 of the novelty, and is not moved. */
static const float NEARLY = 0.92f;

typedef struct {
    size_t first, past;
    float loudness;
} phrase;

typedef SR_ARRAY(phrase) phrases;

static float mean(const float *values, size_t first, size_t past)
{
    float sum = 0;
    for (size_t i = first; i < past; i++)
        sum += values[i];
    return sum / (float)(past - first);
}

/* Foote's novelty, in one dimension: how the half phrase after a beat differs from that before. */
static float novelty(const float *loudness, size_t count, size_t beat)
{
    if (beat < HALF || beat + HALF > count)
        return 0;
    const float before = mean(loudness, beat - HALF, beat), after = mean(loudness, beat, beat + HALF);
    const float change = fabsf(after - before);
    return change > SECTION_CHANGE * sr_max(before, after) ? change : 0;
}

static bool starts_section(const float *loudness, size_t count, size_t beat)
{
    const float own = novelty(loudness, count, beat);
    bool peak = own > 0;
    for (size_t apart = 1; peak && apart < HALF; apart++)
        peak = own > novelty(loudness, count, beat - apart) && own >= novelty(loudness, count, beat + apart);
    return peak;
}

/* What is left over, if it is short, lengthens the last phrase. */
static void split_section(phrases *all, const float *loudness, size_t first, size_t end)
{
    while (first < end) {
        const size_t past = end - first < SR_PHRASE_BEATS + HALF ? end : first + SR_PHRASE_BEATS;
        SR_PUSH(*all, (phrase){first, past, mean(loudness, first, past)});
        first = past;
    }
}

/* A fill may bring the change in a beat early, or a slow swell a beat late. */
static size_t snap_to_bar(sr_beats beats, const float *loudness, size_t beat)
{
    const size_t in_bar = (size_t)beats.items[beat].in_bar;
    const size_t nearest = in_bar < SR_BEATS_A_BAR / 2 ? beat - in_bar : beat + SR_BEATS_A_BAR - in_bar;
    return novelty(loudness, beats.count, nearest) >= NEARLY * novelty(loudness, beats.count, beat) ? nearest : beat;
}

/* A song may start anywhere in a phrase, so its first section is counted back from the second, or failing that from its
 * first bar. Returns the pickup's beats. */
static size_t find_phrases(phrases *all, sr_beats beats, const float *loudness)
{
    SR_ARRAY(size_t) ends = {0};
    for (size_t beat = 1; beat < beats.count; beat++)
        if (starts_section(loudness, beats.count, beat))
            SR_PUSH(ends, snap_to_bar(beats, loudness, beat));
    size_t pickup = ends.count ? ends.items[0] % SR_PHRASE_BEATS : 0;
    while (!ends.count && pickup < beats.count && pickup < SR_BEATS_A_BAR && beats.items[pickup].in_bar)
        pickup++;
    SR_PUSH(ends, beats.count);
    split_section(all, loudness, 0, pickup);
    for (size_t i = 0; i < ends.count; i++)
        split_section(all, loudness, i ? ends.items[i - 1] : pickup, ends.items[i]);
    free(ends.items);
    return pickup;
}

static float level_of(float loudness, float least, float most)
{
    const float range = sr_max(most - least, LEAST_CONTRAST * most);
    return range > 0 ? sr_min(sr_max(0.5f + (loudness - (least + most) / 2) / range, 0), 1) : 0.5f;
}

void sr_phrasing_find(sr_beats beats, const float *loudness, sr_phrasing *phrasing)
{
    phrases all = {0};
    const size_t pickup = find_phrases(&all, beats, loudness);
    float least = INFINITY, most = 0;
    for (size_t p = pickup > 0 && pickup < HALF && all.count > 1; p < all.count; p++) {
        least = sr_min(least, all.items[p].loudness);
        most = sr_max(most, all.items[p].loudness);
    }
    for (size_t p = 0; p < all.count; p++) {
        const phrase own = all.items[p];
        const size_t skipped = p == 0 && pickup ? SR_PHRASE_BEATS - pickup : 0;
        for (size_t beat = own.first; beat < own.past; beat++)
            phrasing[beat] = (sr_phrasing){(float)p,
                                           (float)(all.count - 1 - p),
                                           (float)(skipped + beat - own.first),
                                           (float)(skipped + own.past - own.first),
                                           level_of(own.loudness, least, most),
                                           level_of(all.items[p - (p > 0)].loudness, least, most),
                                           level_of(all.items[p + (p + 1 < all.count)].loudness, least, most),
                                           level_of(loudness[beat], least, most)};
    }
    free(all.items);
}
