#pragma once

#include "media/provenance.h"
#include "render/scene.h"

/* The version, the scene's hash, the seed and the params, and what a sheet varies from them (or NULL). The arena owns
 * the text. */
sr_provenance sr_provenance_of(sr_arena *arena, const sr_scene_facts *facts, const char *varied);
