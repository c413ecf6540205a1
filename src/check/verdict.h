/* How a scene differs from its baseline, and why. */
#pragma once

#include "check/baseline.h"
#include "check/result.h"

/* Whether the particles differ. If so, fills in the result's emitter, first frame, counts and message. */
bool sr_verdict_on_particles(sr_arena *arena, const sr_fingerprint *before, const sr_fingerprint *after,
                             sr_check_result *result);

/* Compares each of the snapshots with the baseline's of its frame, if there is one. */
void sr_verdict_compare_frames(sr_arena *arena, const sr_baseline *before, sr_snapshots after, double tolerance,
                               bool keep_pictures, sr_check_result *result);

/* Settles a result that has been through the two above. The earliest cause wins: particles, then pixels, then sound. */
void sr_verdict_conclude(sr_arena *arena, const sr_fingerprint *before, const sr_fingerprint *after,
                         sr_check_result *result);
