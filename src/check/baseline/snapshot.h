/* The few small pictures that a baseline keeps. */
#pragma once

#include "base/file.h"
#include "check/baseline/fingerprint.h"
#include "render/context.h"

enum { SR_USUAL_SNAPSHOTS = 3, SR_MAX_SNAPSHOTS = 300, SR_LONGEST_SNAPSHOT_SIDE = 480 };

typedef struct {
    int64_t frame;
    int width, height;
    uint8_t *rgba; /* straight alpha, top row first */
    sr_bytes png;  /* empty until it is encoded */
} sr_snapshot;

/* By rising frame. An arena owns it all. */
typedef struct {
    sr_snapshot *items;
    size_t count;
} sr_snapshots;

/* Blank ones, at frames that between them show as many emitters as they can, each near its fullest. */
sr_snapshots sr_snapshots_choose(sr_arena *arena, const sr_fingerprint *fingerprint);
/* Draws their frames at the scene's own size, as a render would, and averages them down. */
bool sr_snapshots_render(sr_arena *arena, const sr_scene *scene, sr_render_context *render_context,
                         sr_snapshots snapshots, sr_error *error);
/* NULL if there is none of that frame. */
sr_snapshot *sr_snapshots_find(sr_snapshots snapshots, int64_t frame);

/* Averages squares of `factor` pixels a side. */
sr_snapshot sr_snapshot_shrink(sr_arena *arena, sr_snapshot snapshot, int factor);
/* Each makes `png` from the pixels, or the reverse. */
sr_bytes sr_snapshot_encode(sr_arena *arena, sr_snapshot *snapshot);
bool sr_snapshot_decode(sr_arena *arena, sr_snapshot *snapshot);
