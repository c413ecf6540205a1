/* --watch: render again whenever a file that the last render read is saved. */
#pragma once

#include "cli/options.h"
#include "render/context.h"

typedef bool sr_watched_work(sr_arena *arena, const sr_arguments *arguments, sr_render_context *render_context,
                             sr_error *error);

/* Prints the work's errors and carries on. Returns on a signal, or if there is no file to watch. */
bool sr_watch(sr_watched_work *work, const sr_arguments *arguments, sr_render_context *render_context, sr_error *error);

/* Whether the work in hand is watched and one of its files has changed, so that it may as well stop. */
bool sr_watch_outdated(void);
