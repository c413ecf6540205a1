/* A baseline is a folder: baseline.txt and a PNG for each snapshot. */
#pragma once

#include "check/baseline/text.h"

typedef enum { SR_BASELINE_READ, SR_BASELINE_ABSENT, SR_BASELINE_DAMAGED, SR_BASELINE_NEWER } sr_baseline_state;

/* The last two states come with an error. */
sr_baseline_state sr_baseline_read(sr_arena *arena, const char *folder, sr_baseline *baseline, sr_error *error);
/* Touches only the files that differ, replaces none until all are written, and removes pictures of other frames.
 * `changed` tells whether there was anything to do. */
bool sr_baseline_write(sr_arena *arena, const char *folder, const sr_baseline *baseline, bool *changed,
                       sr_error *error);
