/* Checks scenes against their baselines, several at a time. */
#pragma once

#include "check/result.h"
#include "render/pipeline.h"

typedef struct {
    const char *const *scenes;
    size_t scene_count;
    const sr_scene_options *options;
    const char *folder; /* of the baselines */
    bool update;
    bool expect_only;   /* a scene that has expectations needs no baseline */
    bool keep_pictures; /* results carry PNG files */
    double tolerance;
    int threads;
    sr_gl_source gl;
    /* The calls come on the caller's thread. This one sees each scene once it has loaded, and may set job->frames to
     * say which to compare. */
    bool (*loaded)(void *context, const sr_scene_facts *facts, sr_job *job, sr_error *error);
    /* In the order of the scenes. Returning false abandons the rest. */
    bool (*finished)(void *context, const sr_check_result *result);
    void *context;
} sr_check;

/* One result for each scene, owned by the arena. NULL if it was abandoned, or with an error if nothing can be drawn. */
sr_check_result *sr_check_run(sr_arena *arena, const sr_check *check, sr_error *error);
