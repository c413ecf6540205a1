/* A baseline is a folder: baseline.txt, whose format man/check.md gives, and a PNG for each snapshot. */
#pragma once

#include "check/baseline/snapshot.h"

/* Start as {0}, and release its fingerprint. */
typedef struct {
    sr_fingerprint fingerprint;
    sr_snapshots snapshots;
    int shrink; /* how many times smaller they are than sr_snapshots_render makes them */
} sr_baseline;

typedef enum { SR_BASELINE_READ, SR_BASELINE_ABSENT, SR_BASELINE_DAMAGED, SR_BASELINE_NEWER } sr_baseline_state;

/* The last two states come with an error. */
sr_baseline_state sr_baseline_read(sr_arena *arena, const char *folder, sr_baseline *baseline, sr_error *error);
sr_bytes sr_baseline_text(sr_arena *arena, const sr_baseline *baseline);
/* Touches only the files that differ, replaces none until all are written, and removes pictures of other frames.
 * `changed` tells whether there was anything to do. */
bool sr_baseline_write(sr_arena *arena, const char *folder, const sr_baseline *baseline, bool *changed,
                       sr_error *error);
