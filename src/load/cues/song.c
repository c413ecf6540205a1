#include "load/cues/song.h"

#include "asset/music/source.h"
#include "load/cues/pulse.h"
#include "scene/compile.h"

#include <stdlib.h>

const sr_variable sr_song_names[SR_SONG_NAMES] = {
    {"beat", 1},     {"beats_left", 1},     {"beat_length", 1},  {"tempo", 1},       {"time_left", 1},
    {"strength", 1}, {"phrase", 1},         {"phrases_left", 1}, {"phrase_beat", 1}, {"phrase_beats", 1},
    {"level", 1},    {"previous_level", 1}, {"next_level", 1},   {"beat_level", 1},
};

static const float LONE_BEAT_SECONDS = 0.5f;

static int by_size(const void *a, const void *b)
{
    return SR_COMPARE(*(const float *)a, *(const float *)b);
}

/* The median, which a pause between two beats does not sway. */
static float tempo_of(const sr_song_place *places, size_t count)
{
    float lengths[2 * SR_PHRASE_BEATS];
    for (size_t i = 0; i < count; i++)
        lengths[i] = places[i].beat_length;
    qsort(lengths, count, sizeof *lengths, by_size);
    return 60 / lengths[count / 2];
}

static float mean_loudness(sr_envelope envelope, double from, float seconds)
{
    enum { SAMPLES = 16 };
    float sum = 0;
    for (int i = 0; i < SAMPLES; i++)
        sum += sr_envelope_at(envelope, from + seconds * (i + 0.5) / SAMPLES);
    return sum / SAMPLES;
}

static void place_beats(sr_song *song, sr_envelope envelope, sr_arena *arena)
{
    const sr_beat *beats = song->beats.items;
    const size_t count = song->beats.count;
    sr_song_place *places = song->places = sr_arena_alloc(arena, count + 1, sizeof *places);
    sr_phrasing *phrasing = sr_arena_alloc(arena, count, sizeof *phrasing);
    float *loudness = sr_arena_alloc(arena, count, sizeof *loudness);
    for (size_t i = 0; i < count; i++) {
        const float length = i + 1 < count ? (float)(beats[i + 1].seconds - beats[i].seconds)
                             : i           ? places[i - 1].beat_length
                                           : LONE_BEAT_SECONDS;
        places[i].beat_length = length;
        loudness[i] = mean_loudness(envelope, beats[i].seconds, length);
    }
    sr_phrasing_find(song->beats, loudness, phrasing);
    for (size_t first = 0, past = 0; first < count; first = past) {
        while (past < count && phrasing[past].phrase == phrasing[first].phrase)
            past++;
        const float tempo = tempo_of(places + first, past - first);
        for (size_t i = first; i < past; i++) {
            places[i].tempo = tempo;
            places[i].phrasing = phrasing[i];
        }
    }
}

bool sr_song_open(sr_song *song, const sr_document *document, bool pulse, sr_error *error)
{
    sr_music_source *source = document->scope.music;
    const sr_music_analysis *music = sr_music_source_analysis(source, error);
    if (!music)
        return false;
    song->end = fmax(music->end, 0);
    /* A duration that is no number is a word, or is refused later. */
    if (music->stand_in && !sr_compile_real(&(sr_key){"duration", .min = 1e-6, .max = INFINITY}, document->duration,
                                            &song->end, &(sr_error){0}))
        song->end = SR_STAND_IN_SONG_SECONDS;
    song->end = fmin(song->end, fmax(music->end, 0));
    const sr_envelope loudness = *sr_music_source_envelope(source, SR_WHOLE_BAND, SR_USUAL_ATTACK, SR_USUAL_RELEASE);
    song->beats = (sr_beats){music->beats.items, sr_beats_until(music->beats, song->end)};
    if (pulse)
        song->beats = sr_pulse_of(song->beats, loudness, song->end, document->scope.arena);
    place_beats(song, loudness, document->scope.arena);
    return true;
}

sr_song_place sr_song_place_at(const sr_song *song, sr_beat moment)
{
    const size_t passed = sr_beats_until(song->beats, moment.seconds);
    sr_song_place place = song->places[passed - (passed > 0)];
    place.beat = (float)passed;
    place.beats_left = (float)(song->beats.count - passed);
    place.time_left = (float)(song->end - moment.seconds);
    place.strength = moment.strength;
    return place;
}
