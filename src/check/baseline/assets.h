/* Hashes of a scene's files: as they are stored, and as they decode. Decoders differ between machines, so a file whose
 * bytes an earlier fingerprint knows is not decoded again, but takes the hash that it had there. */
#pragma once

#include "check/baseline/fingerprint.h"
#include "scene/key_values.h"

typedef struct {
    sr_arena *arena;
    sr_fingerprint *fingerprint;
    const sr_fingerprint *earlier; /* or NULL */
} sr_assets;

/* Fills the fingerprint's `assets`. It comes before the rest. */
bool sr_assets_record_files(const sr_assets *assets, const sr_scene_facts *facts, sr_error *error);
/* For an sr_asset_hasher whose context is an sr_assets. It adds to the fingerprint's `decoded`. */
uint64_t sr_assets_hash(void *assets, sr_asset asset);
/* Adds the track of a background that is an image or a movie. */
bool sr_assets_record_footage(const sr_assets *assets, const sr_scene *scene, sr_error *error);
