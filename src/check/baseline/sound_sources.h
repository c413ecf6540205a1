/* Another FFmpeg or CPU decodes a lossy sound file to slightly other samples, so a hash of the mix does not travel. */
#pragma once

#include "base/pool.h"
#include "load/facts.h"
#include "scene/key_values.h"

/* A hash of all that is mixed, which reads sound files as bytes and decodes none. 0 if the scene plays no file. */
bool sr_sound_sources_hash(sr_arena *arena, const sr_scene *scene, sr_pool *pool, sr_asset_hasher assets,
                           uint64_t *hash, sr_error *error);
