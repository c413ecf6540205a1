/* What --grid, --padding, --trim and --power-of-two ask of a render. */
#pragma once

#include "cli/options.h"
#include "render/job.h"

/* Reads --grid into the scene's options. */
bool sr_flipbook_parse(sr_arguments *arguments, sr_error *error);

/* The sheet of a render with these outputs, as far as the options tell. */
sr_sprite_sheet sr_flipbook_sheet(const sr_arguments *arguments, const char *const *outputs, size_t count);

/* Completes the job's sheet, and returns the scene to draw: with --trim, a copy that the arena owns. NULL on failure,
 * or if a signal stopped it. */
const sr_scene *sr_flipbook_prepare(sr_arena *arena, const sr_scene *scene, sr_job *job, sr_error *error);
