/* What one key of a scene comes to, frame by frame. */
#pragma once

#include "base/hash64.h"
#include "base/memory.h"

#include <stdbool.h>

/* A frame's own hash only has to find where a difference starts, so it is short; the hash of all frames decides whether
 * there is one. */
enum { SR_FRAME_HASH_BITS = 12 };

/* Frames in a row with one hash. */
typedef struct {
    uint32_t first, count, hash;
} sr_key_run;

typedef enum {
    SR_KEY_WRITTEN, /* by the scene */
    SR_KEY_IMPLIED, /* left out, and worked out from other keys */
    SR_KEY_SUMMARY, /* no one key, but the outcome of several, such as the camera's view */
} sr_key_origin;

typedef struct {
    const char *owner; /* "emitters.smoke", "peony/lights.flash"; empty for the scene's own keys */
    const char *key;   /* its path within the owner */
    const char *value; /* for a person; NULL unless it is constant and short */
    uint64_t hash;
    SR_ARRAY(sr_key_run) runs; /* none where it has its preset, or its owner is not there */
    sr_key_origin origin;      /* a baseline does not keep it */
} sr_key_track;

typedef SR_ARRAY(sr_key_track) sr_key_tracks;

/* By owner, then key; for qsort. */
static inline int sr_key_track_order(const void *first, const void *second)
{
    const sr_key_track *a = first, *b = second;
    const int order = strcmp(a->owner, b->owner);
    return order ? order : strcmp(a->key, b->key);
}

/* Frames come in rising order. */
static inline void sr_key_track_add(sr_key_track *track, uint32_t frame, uint64_t hash)
{
    track->hash = sr_fold(track->hash + frame, hash);
    const uint32_t brief = (uint32_t)(sr_fold(0, hash) >> (64 - SR_FRAME_HASH_BITS));
    sr_key_run *last = track->runs.count ? &track->runs.items[track->runs.count - 1] : NULL;
    if (last && last->hash == brief && last->first + last->count == frame)
        last->count++;
    else
        SR_PUSH(track->runs, (sr_key_run){frame, 1, brief});
}
