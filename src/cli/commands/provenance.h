#pragma once

#include "cli/batch/vary.h"
#include "media/provenance.h"

/* The version, the scene's hash, the seed and the params, and what a sheet varies from them (or NULL). Files get passed
 * on, so a path is recorded without its folders. The arena owns the text. */
sr_provenance sr_provenance_of(sr_arena *arena, const sr_scene_facts *facts, const char *varied);
/* That last, from the --vary options and what they expanded to. */
const char *sr_provenance_varied(sr_arena *arena, sr_texts varies, const sr_variants *variants);
