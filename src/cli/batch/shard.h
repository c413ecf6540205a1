/* --shard I/N: one of N contiguous parts of a render, which processes that share a folder make side by side. */
#pragma once

#include "cli/batch/render_digest.h"

/* Narrows the job to the shard's frames and settles the names of its movies. Freeing the arena gives up those names. */
bool sr_shard_cut(sr_arena *arena, const sr_arguments *arguments, const sr_render_digest *render_digest, sr_job *job,
                  sr_error *error);
