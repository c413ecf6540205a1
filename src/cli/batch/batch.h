/* The clips that one `render` makes: one for each variant, or just one. */
#pragma once

#include "cli/commands/watch.h"

/* Names every variant's outputs, then gives `clip` each variant's arguments. One that fails does not stop the rest. */
bool sr_batch_render(sr_arena *arena, const sr_arguments *arguments, sr_watched_work *clip,
                     sr_render_context *render_context, sr_error *error);
