/* What tells one render from another, on any machine and in any folder. */
#pragma once

#include "cli/options.h"
#include "render/pipeline.h"

typedef struct {
    sr_digest frame; /* version, scene, params, the bytes of its files, and options: all that one frame depends on */
    sr_digest movie; /* that, and which frames were chosen */
} sr_render_digest;

/* `job` is the whole render, before any shard is cut from it. */
bool sr_render_digest_of(sr_arena *arena, const sr_scene_options *options, const sr_scene_facts *facts,
                         const sr_job *job, sr_render_digest *render_digest, sr_error *error);
