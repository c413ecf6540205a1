#include "check/baseline/key_changes.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>

enum { MOST_NAMED = 3 };

/* The tracks of one owner. */
typedef struct {
    const sr_key_track *items;
    size_t count;
    uint64_t hash; /* of them all, without the owner's name */
} owner_tracks;

typedef struct {
    const char *path, *detail;
    uint32_t frame;
    sr_key_origin origin;
} change;

typedef struct {
    sr_arena *arena;
    const sr_fingerprint *before, *after;
    SR_ARRAY(change) changes;
    bool steady;
} search;

static const sr_key_track absent = {"", ""};

static sr_key_run run_at(const sr_key_track *track, size_t index)
{
    return index < track->runs.count ? track->runs.items[index] : (sr_key_run){UINT32_MAX};
}

static uint32_t first_difference(const sr_key_track *before, const sr_key_track *after)
{
    for (size_t i = 0; i < before->runs.count || i < after->runs.count; i++) {
        const sr_key_run a = run_at(before, i), b = run_at(after, i);
        if (a.first != b.first || a.hash != b.hash)
            return MIN(a.first, b.first);
        if (a.count != b.count)
            return a.first + MIN(a.count, b.count);
    }
    return after->runs.count ? run_at(after, 0).first : 0;
}

static bool is_steady(const search *self, const sr_key_track *track)
{
    return !track->runs.count || run_at(track, 0).count == self->after->frames;
}

static const char *describe_values(sr_arena *arena, const sr_key_track *before, const sr_key_track *after)
{
    const char *old = before->value, *new = after->value;
    if (old && new)
        return strcmp(old, new) != 0 ? sr_arena_printf(arena, ": it was %s, and is %s", old, new) : "";
    if (old && after == &absent)
        return sr_arena_printf(arena, ": it was %s, and has its default", old);
    return new &&before == &absent ? sr_arena_printf(arena, ": it had its default, and is %s", new) : "";
}

static void compare_tracks(search *self, const sr_key_track *before, const sr_key_track *after)
{
    /* The version that recorded the baseline may not have had this key. */
    const bool unknown = before == &absent && after->origin != SR_KEY_WRITTEN &&
                         strcmp(self->before->version, self->after->version) != 0;
    if (before->hash == after->hash || unknown)
        return;
    const sr_key_track *either = after == &absent ? before : after;
    self->steady &= is_steady(self, before) && is_steady(self, after);
    SR_PUSH(self->changes,
            (change){sr_arena_printf(self->arena, "%s%s%s", either->owner, *either->owner ? "." : "", either->key),
                     describe_values(self->arena, before, after), first_difference(before, after), after->origin});
}

static void compare_owners(search *self, owner_tracks before, owner_tracks after)
{
    for (size_t a = 0, b = 0; a < before.count || b < after.count;) {
        const int order = a == before.count  ? 1
                          : b == after.count ? -1
                                             : strcmp(before.items[a].key, after.items[b].key);
        compare_tracks(self, order <= 0 ? &before.items[a] : &absent, order >= 0 ? &after.items[b] : &absent);
        a += order <= 0;
        b += order >= 0;
    }
}

static owner_tracks owner_at(const sr_key_tracks *tracks, size_t index)
{
    if (index == tracks->count)
        return (owner_tracks){0};
    owner_tracks found = {&tracks->items[index]};
    for (; index < tracks->count && strcmp(tracks->items[index].owner, found.items->owner) == 0; index++) {
        const sr_key_track *track = &found.items[found.count++];
        found.hash += track->hash ? sr_fold_text(track->hash, track->key) : 0;
    }
    return found;
}

static void add_whole(search *self, owner_tracks whole, const char *detail)
{
    if (!whole.count)
        return;
    uint32_t frame = UINT32_MAX;
    for (size_t i = 0; i < whole.count; i++) {
        frame = MIN(frame, run_at(&whole.items[i], 0).first);
        self->steady &= is_steady(self, &whole.items[i]);
    }
    if (frame != UINT32_MAX)
        SR_PUSH(self->changes, (change){whole.items->owner, detail, frame});
}

static void compare_all(search *self)
{
    const sr_key_tracks *before = &self->before->keys, *after = &self->after->keys;
    SR_ARRAY(owner_tracks) gone = {0}, added = {0};
    for (size_t a = 0, b = 0; a < before->count || b < after->count;) {
        const int order = a == before->count  ? 1
                          : b == after->count ? -1
                                              : strcmp(before->items[a].owner, after->items[b].owner);
        const owner_tracks old = order <= 0 ? owner_at(before, a) : (owner_tracks){0},
                           new = order >= 0 ? owner_at(after, b) : (owner_tracks){0};
        if (order == 0)
            compare_owners(self, old, new);
        else if (order < 0)
            SR_PUSH(gone, old);
        else
            SR_PUSH(added, new);
        a += old.count;
        b += new.count;
    }
    /* A light or an object that has only changed its name looks the same. */
    for (size_t a = 0; a < gone.count; a++) {
        for (size_t b = 0; b < added.count && gone.items[a].count; b++)
            if (added.items[b].count && added.items[b].hash == gone.items[a].hash)
                gone.items[a].count = added.items[b].count = 0;
        add_whole(self, gone.items[a], ": it is gone");
    }
    for (size_t b = 0; b < added.count; b++)
        add_whole(self, added.items[b], ": it is new");
    free(gone.items);
    free(added.items);
}

/* The earliest first and, within a frame, a cause before what follows from it. */
static int by_blame(const void *first, const void *second)
{
    const change *a = first, *b = second;
    if (a->frame != b->frame)
        return a->frame < b->frame ? -1 : 1;
    return a->origin != b->origin ? (int)a->origin - (int)b->origin : strcmp(a->path, b->path);
}

static const char *describe_subject(const search *self, const change *first)
{
    static const char *const summaries[][2] = {{"camera", "the camera's view"},
                                               {"emitters", "the order in which emitters are drawn"},
                                               {"cues", "the place, time or seed of a cue"},
                                               {"lights", "whether the scene has lights"}};
    if (strcmp(first->path, "camera") == 0 && strcmp(self->before->camera, self->after->camera) != 0)
        return "the fitted camera's view";
    for (size_t i = 0; i < SR_COUNT(summaries); i++)
        if (strcmp(first->path, summaries[i][0]) == 0)
            return summaries[i][1];
    return sr_arena_printf(self->arena, "\"%s\"", first->path);
}

static bool is_within(const char *path, const char *outer)
{
    return strncmp(path, outer, strlen(outer)) == 0 && path[strlen(outer)] == '.';
}

static const char *describe(const search *self)
{
    const change *first = self->changes.items;
    const char *text = sr_arena_printf(self->arena, "%s differs from frame %" PRIu32 "%s",
                                       describe_subject(self, first), first->frame, first->detail);
    size_t others = 0;
    for (const change *each = first + 1; each < first + self->changes.count; each++)
        if (each->origin == SR_KEY_WRITTEN && !is_within(each->path, first->path) && ++others < MOST_NAMED)
            text = sr_arena_printf(self->arena, "%s%s \"%s\" from frame %" PRIu32, text, others == 1 ? "; also" : ",",
                                   each->path, each->frame);
    return others < MOST_NAMED ? text : sr_arena_printf(self->arena, "%s and %zu more", text, others - MOST_NAMED + 1);
}

sr_key_changes sr_key_changes_find(sr_arena *arena, const sr_fingerprint *before, const sr_fingerprint *after)
{
    search self = {arena, before, after, .steady = true};
    compare_all(&self);
    if (!self.changes.count)
        return (sr_key_changes){0};
    qsort(self.changes.items, self.changes.count, sizeof(change), by_blame);
    const sr_key_changes found = {self.changes.items->path, self.changes.items->frame, describe(&self), self.steady};
    free(self.changes.items);
    return found;
}
