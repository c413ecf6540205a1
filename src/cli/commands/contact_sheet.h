/* --sheet: chosen frames, or variants of a scene, side by side in one PNG. */
#pragma once

#include "cli/options.h"
#include "render/context.h"

bool sr_contact_sheet_render(sr_arena *arena, const sr_arguments *arguments, sr_render_context *render_context,
                             sr_error *error);
