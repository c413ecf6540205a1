/* Which keys differ between two fingerprints of one clip. */
#pragma once

#include "check/baseline/fingerprint.h"

typedef struct {
    const char *key; /* the first to differ, by its whole path; NULL if none does */
    int64_t first_frame;
    const char *message;
    bool steady; /* each that differs is constant through the clip, before and after, so any frame shows all of it */
} sr_key_changes;

sr_key_changes sr_key_changes_find(sr_arena *arena, const sr_fingerprint *before, const sr_fingerprint *after);
