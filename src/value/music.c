#include "value/music.h"

#include "asset/music/source.h"

/* The time since a beat that has yet to come: long enough for any decay to have ended. */
#define LONG_AGO 10000.0f
/* A particle that is born on a beat has heard it, however their times were rounded. */
#define SLACK_SECONDS 0.001

typedef enum { LEVEL, CHOSEN_LEVEL, COUNT, SINCE, STRENGTH, IN_BAR } music_quantity;

struct sr_music_probe {
    const sr_music_source *source;
    const sr_envelope *envelope;
    const sr_band_envelopes *envelopes;
    sr_beats moments;
};

static float read_moments(sr_beats moments, music_quantity what, double seconds)
{
    const size_t count = sr_beats_until(moments, seconds + SLACK_SECONDS);
    if (!count || what == COUNT)
        return what == SINCE ? LONG_AGO : (float)count;
    const sr_beat *last = &moments.items[count - 1];
    return what == SINCE      ? sr_clamp((float)(seconds - last->seconds), 0, LONG_AGO)
           : what == STRENGTH ? last->strength
                              : (float)last->in_bar + 1;
}

static float read_one(const sr_music_probe *probe, music_quantity what, float clip_seconds, sr_band band)
{
    const double seconds = sr_music_source_time(probe->source, sr_clamp(clip_seconds, -1e9f, 1e9f));
    if (what != LEVEL && what != CHOSEN_LEVEL)
        return read_moments(probe->moments, what, seconds);
    return sr_min(what == LEVEL ? sr_envelope_at(*probe->envelope, seconds)
                                : sr_band_envelopes_at(probe->envelopes, band, seconds),
                  SR_HIGHEST_LEVEL);
}

void sr_music_read_lanes(sr_immediate immediate, const float *const operands[3], const size_t strides[3], int lanes,
                         float *result)
{
    float now[3] = {0};
    for (size_t i = 0; i < (size_t)lanes; i++) {
        /* Most lanes share a time and a band. */
        bool same = i > 0;
        for (int k = 0; k < 3; k++) {
            const float operand = operands[k][strides[k] ? i : 0];
            same &= operand == now[k];
            now[k] = operand;
        }
        result[i] = same ? result[i - 1]
                         : read_one(immediate.music, (music_quantity)immediate.word, now[0], (sr_band){now[1], now[2]});
    }
}

/* The clip's time. After this, the graph has failed or the music is analysed. */
static sr_term listen(sr_graph *graph, const char *name)
{
    const sr_term seconds = SR_DO(graph, CLIP_TIME, sr_read(graph, SR_IN_T, 1, name));
    if (!graph->failed && !graph->music)
        return sr_graph_fail(graph, "\"%s\" cannot read \"%s\": there is no music here", graph->subject, name);
    graph->failed = graph->failed || !sr_music_source_analysis(graph->music, graph->error);
    return seconds;
}

static sr_term apply(sr_graph *graph, sr_music_probe probe, music_quantity what, const sr_term operands[3])
{
    static const float highest[] = {[LEVEL] = SR_HIGHEST_LEVEL,
                                    [CHOSEN_LEVEL] = SR_HIGHEST_LEVEL,
                                    [SINCE] = LONG_AGO,
                                    [STRENGTH] = 1,
                                    [IN_BAR] = SR_BEATS_A_BAR};
    probe.source = graph->music;
    /* So that the graph sees that two like calls are one. */
    const sr_music_probe *shared = NULL;
    for (const sr_graph_node *node = graph->nodes.items; node < graph->nodes.items + graph->nodes.count; node++) {
        const sr_music_probe *known = node->operation == SR_OP_MUSIC ? node->immediate.music : NULL;
        if (known && known->envelope == probe.envelope && known->envelopes == probe.envelopes &&
            known->moments.items == probe.moments.items)
            shared = known;
    }
    const sr_immediate immediate = {.word = what,
                                    .music = shared ? shared : sr_arena_copy(graph->arena, &probe, sizeof probe)};
    /* Bounds see no further than the operation, so they are stated. */
    return SR_DO(graph, CLAMP, sr_apply(graph, SR_OP_MUSIC, immediate, operands), sr_number(0),
                 sr_number(what == COUNT ? (float)probe.moments.count : highest[what]));
}

static bool is_fixed_number(sr_term term)
{
    return term.width == 1 && sr_is_constant(term);
}

static bool fixed_band(sr_graph *graph, const sr_term *edges, sr_band *band)
{
    if (!is_fixed_number(edges[0]) || !is_fixed_number(edges[1]))
        return false;
    *band = (sr_band){edges[0].part[0].constant, edges[1].part[0].constant};
    if (!graph->failed && !sr_band_check(*band, graph->where, graph->error))
        graph->failed = true;
    return true;
}

sr_term sr_audio(sr_graph *graph, const sr_term *arguments)
{
    const float attack = arguments[2].part[0].constant, release = arguments[3].part[0].constant;
    if (!is_fixed_number(arguments[2]) || !is_fixed_number(arguments[3]) || !(attack >= 0 && release >= 0))
        return sr_graph_fail(graph, "the attack and release of audio() are fixed numbers of seconds, from 0 up");
    sr_band band = {0};
    const bool fixed = fixed_band(graph, arguments, &band);
    const sr_term seconds = listen(graph, "audio");
    if (graph->failed)
        return sr_number(0);
    if (fixed)
        return apply(graph, (sr_music_probe){.envelope = sr_music_source_envelope(graph->music, band, attack, release)},
                     LEVEL, (const sr_term[3]){seconds});
    const sr_band_envelopes *envelopes = sr_music_source_band_envelopes(graph->music, attack, release);
    if (!envelopes)
        return sr_graph_fail(graph, "bands that vary have more than the limit of %d pairs of attack and release",
                             SR_MAX_BAND_ENVELOPES);
    return apply(graph, (sr_music_probe){.envelopes = envelopes}, CHOSEN_LEVEL,
                 (const sr_term[3]){seconds, arguments[0], arguments[1]});
}

static sr_term of_beats(sr_graph *graph, const char *name, music_quantity what)
{
    const sr_term seconds = listen(graph, name);
    return graph->failed ? sr_number(0)
                         : apply(graph, (sr_music_probe){.moments = graph->music->analysis->beats}, what,
                                 (const sr_term[3]){seconds});
}

sr_term sr_beat_count(sr_graph *graph)
{
    return of_beats(graph, "beat", COUNT);
}

sr_term sr_beat_in_bar(sr_graph *graph)
{
    return of_beats(graph, "beat_in_bar", IN_BAR);
}

sr_term sr_beat_strength(sr_graph *graph)
{
    return of_beats(graph, "beat_strength", STRENGTH);
}

sr_term sr_since_beat(sr_graph *graph)
{
    return of_beats(graph, "since_beat", SINCE);
}

static sr_term of_onsets(sr_graph *graph, const char *name, music_quantity what, const sr_term *edges)
{
    sr_band band = {0};
    if (!fixed_band(graph, edges, &band))
        return sr_graph_fail(graph, "the band of %s() is two fixed numbers of hertz", name);
    const sr_term seconds = listen(graph, name);
    return graph->failed ? sr_number(0)
                         : apply(graph, (sr_music_probe){.moments = *sr_music_source_onsets(graph->music, band)}, what,
                                 (const sr_term[3]){seconds});
}

sr_term sr_since_onset(sr_graph *graph, const sr_term *arguments)
{
    return of_onsets(graph, "since_onset", SINCE, arguments);
}

sr_term sr_onset_strength(sr_graph *graph, const sr_term *arguments)
{
    return of_onsets(graph, "onset_strength", STRENGTH, arguments);
}
