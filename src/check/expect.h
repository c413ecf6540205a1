/* Evaluates a scene's `expect` list. */
#pragma once

#include "check/result.h"
#include "load/expectation.h"
#include "render/context.h"

/* Fills the result's failed_expectations, one "file:line:column: cause" each, from the arena. The verdict of a scene
 * that had passed then becomes `expect`, with the first as its message. Returns false if the list cannot be evaluated.
 */
bool sr_expect_evaluate(sr_arena *arena, const sr_scene *scene, sr_render_context *render_context,
                        sr_check_result *result, sr_error *error);
