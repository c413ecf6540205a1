/* Simulates a scene from end to end, and hashes what it finds. */
#pragma once

#include "check/baseline/fingerprint.h"

typedef struct {
    int format;
    const sr_fingerprint *earlier; /* or NULL. What it made of a file stands while the file's bytes do */
    sr_pool *pool;
} sr_fingerprint_job;

bool sr_fingerprint_record(sr_arena *arena, sr_scene *scene, sr_fingerprint_job job, sr_fingerprint *fingerprint,
                           sr_error *error);
