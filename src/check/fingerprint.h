/* All that can be known exactly about a scene, without drawing it. */
#pragma once

#include "render/scene.h"

/* A frame's own hash only has to find where a difference starts, so it is short; `hash` decides whether there is one.
 */
enum { SR_FRAME_HASH_BITS = 12 };

/* One emitter in one frame. */
typedef struct {
    uint32_t frame, count, hash;
    float opacity; /* summed, for choosing pictures; a baseline does not keep it */
} sr_tally;

typedef struct {
    const char *name;
    uint64_t hash;
    SR_ARRAY(sr_tally) tallies; /* by frame; none where it has no particle */
} sr_history;

typedef struct {
    const char *name;
    uint64_t hash;
} sr_asset_hash;

/* Start as {0}. Its text belongs to an arena. */
typedef struct {
    int width, height;
    int64_t frames;
    const char *fps, *camera;       /* as text; the camera is "own" unless it was fitted */
    uint64_t views;                 /* of the camera at every frame */
    uint64_t sound;                 /* 0 for silence */
    SR_ARRAY(sr_asset_hash) assets; /* by name */
    SR_ARRAY(sr_history) emitters;  /* in the order that their first particles show */
} sr_fingerprint;

bool sr_fingerprint_take(sr_arena *arena, const sr_scene *scene, sr_pool *pool, sr_fingerprint *print, sr_error *error);
void sr_fingerprint_release(sr_fingerprint *print);
