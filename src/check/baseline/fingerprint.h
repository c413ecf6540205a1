/* All that can be known exactly about a scene, without drawing it. */
#pragma once

#include "base/pool.h"
#include "check/baseline/key_track.h"
#include "load/scene.h"

enum { SR_BASELINE_FORMAT = 2 };

/* One emitter in one frame. */
typedef struct {
    uint32_t frame, count, hash;
    float opacity; /* summed, for choosing pictures; a baseline does not keep it */
} sr_frame_summary;

typedef struct {
    const char *name;
    uint64_t hash;
    SR_ARRAY(sr_frame_summary) summaries; /* by frame; none where it has no particle */
} sr_emitter_history;

typedef struct {
    const char *name;
    uint64_t hash;
} sr_asset_hash;

/* An image, a model or footage, hashed by its bytes and by what they decode to. */
typedef struct {
    uint64_t stored, decoded;
} sr_decoded_hash;

/* Start as {0}. Its text belongs to an arena. */
typedef struct {
    int format;          /* of the baselines that hold as much as it does */
    const char *version; /* of the sparkreel that took it */
    int width, height;
    int64_t frames;
    const char *fps, *camera;              /* as text; the camera is "own" unless it was fitted */
    uint64_t views;                        /* of the camera at every frame */
    uint64_t sound;                        /* 0 for silence */
    SR_ARRAY(sr_asset_hash) assets;        /* by name */
    SR_ARRAY(sr_emitter_history) emitters; /* in the order that their first particles show */

    /* Format 1 lacks these. */
    uint64_t sound_sources;            /* 0 unless it plays files */
    SR_ARRAY(sr_decoded_hash) decoded; /* by `stored` */
    sr_key_tracks keys;                /* in sr_key_track_order */
} sr_fingerprint;

void sr_fingerprint_release(sr_fingerprint *fingerprint);
