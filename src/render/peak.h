/* The most particles that a frame shows: counted in a short clip, and sought where it is likely in a long one. */
#pragma once

#include "base/pool.h"
#include "load/facts.h"

bool sr_scene_peak_is_exact(const sr_scene_facts *facts);
bool sr_scene_peak_particles(const sr_scene *scene, sr_pool *pool, int64_t *peak, sr_error *error);
