/* A baseline as the lines of baseline.txt, whose format man/check.md gives. */
#pragma once

#include "check/baseline/snapshot.h"

/* Start as {0}, and release its fingerprint. */
typedef struct {
    sr_fingerprint fingerprint;
    sr_snapshots snapshots;
    int shrink; /* how many times smaller they are than sr_snapshots_render makes them */
} sr_baseline;

sr_bytes sr_baseline_text(sr_arena *arena, const sr_baseline *baseline);
/* Returns the format that the text states, or 0, and reads no more of a newer one. It takes what it can and judges
 * nothing. */
uint32_t sr_baseline_parse(sr_arena *arena, sr_bytes text, sr_baseline *baseline);
