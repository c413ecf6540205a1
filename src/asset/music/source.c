#include "asset/music/source.h"

typedef enum { ONSETS, ENVELOPE, BAND_ENVELOPES } derived_kind;

typedef struct sr_derived {
    derived_kind kind;
    sr_band band;
    float attack, release;
    const void *result;
    struct sr_derived *next;
} derived;

const sr_music_analysis *sr_music_source_analysis(sr_music_source *self, sr_error *error)
{
    self->requests++;
    if (!self->analysis)
        self->analysis = self->analyse(self->context, error);
    return self->analysis;
}

/* Its result is NULL if it is new. */
static derived *find(sr_music_source *self, derived wanted)
{
    for (derived *each = self->derived; each; each = each->next)
        if (each->kind == wanted.kind && each->band.low == wanted.band.low && each->band.high == wanted.band.high &&
            each->attack == wanted.attack && each->release == wanted.release)
            return each;
    wanted.next = self->derived;
    return self->derived = sr_arena_copy(self->arena, &wanted, sizeof wanted);
}

const sr_beats *sr_music_source_onsets(sr_music_source *self, sr_band band)
{
    derived *entry = find(self, (derived){ONSETS, band});
    if (!entry->result) {
        const sr_beats onsets = sr_music_onsets(self->analysis, band, self->arena);
        entry->result = sr_arena_copy(self->arena, &onsets, sizeof onsets);
    }
    return entry->result;
}

const sr_envelope *sr_music_source_envelope(sr_music_source *self, sr_band band, float attack, float release)
{
    derived *entry = find(self, (derived){ENVELOPE, band, attack, release});
    if (!entry->result) {
        const sr_envelope envelope = sr_music_envelope(self->analysis, band, attack, release, self->arena);
        entry->result = sr_arena_copy(self->arena, &envelope, sizeof envelope);
    }
    return entry->result;
}

const sr_band_envelopes *sr_music_source_band_envelopes(sr_music_source *self, float attack, float release)
{
    int count = 0;
    for (const derived *each = self->derived; each; each = each->next)
        count += each->kind == BAND_ENVELOPES;
    derived *entry = find(self, (derived){BAND_ENVELOPES, .attack = attack, .release = release});
    if (!entry->result && count < SR_MAX_BAND_ENVELOPES)
        entry->result = sr_music_band_envelopes(self->analysis, attack, release, self->arena);
    return entry->result;
}
