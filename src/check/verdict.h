/* How a scene differs from its baseline, and why. */
#pragma once

#include "check/baseline/baseline.h"
#include "check/baseline/key_changes.h"
#include "check/result.h"

/* If the particles differ, fills in the result's verdict, emitter, first frame, counts and message. */
void sr_verdict_on_particles(sr_arena *arena, const sr_fingerprint *before, const sr_fingerprint *after,
                             sr_check_result *result);

/* What else that shapes the picture has changed, given the same particles. Format 1 can tell only of the camera's view
 * and the files' bytes, and names no key or frame. */
sr_key_changes sr_verdict_on_keys(sr_arena *arena, const sr_fingerprint *before, const sr_fingerprint *after);

/* Compares each of the snapshots with the baseline's of its frame, if there is one. */
void sr_verdict_compare_frames(sr_arena *arena, const sr_baseline *before, sr_snapshots after, double tolerance,
                               bool keep_pictures, sr_check_result *result);

/* NULL if every compared frame passes. */
const sr_compared_frame *sr_verdict_first_differing(const sr_check_result *result);

/* Settles a result that has been through those above. The earliest cause wins: particles, keys, pixels, then sound. */
void sr_verdict_conclude(sr_arena *arena, const sr_fingerprint *before, const sr_fingerprint *after,
                         sr_key_changes changes, sr_check_result *result);
