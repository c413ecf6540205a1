/* Evaluates, at each frame, every key that shapes the picture without showing in a particle's own state. */
#pragma once

#include "check/baseline/key_track.h"
#include "render/inspector.h"
#include "scene/key_values.h"

/* The arena owns it. It borrows the scene. */
typedef struct sr_key_recorder sr_key_recorder;
sr_key_recorder *sr_key_recorder_new(sr_arena *arena, sr_scene *scene, sr_asset_hasher assets);

/* The inspector must be at that frame, and frames must rise. The keys and `visit` share one sampling. */
void sr_key_recorder_record(sr_key_recorder *self, uint32_t frame, const sr_inspector *inspector,
                            sr_particle_visitor *visit, void *context);

/* Appends its tracks, whose runs the caller releases with free. It must be called once. A background that is footage
 * has no track. */
void sr_key_recorder_finish(sr_key_recorder *self, sr_key_tracks *tracks);

/* Folds in the camera's place, axes and lens at a frame. */
uint64_t sr_fold_view(uint64_t hash, const sr_scene *scene, int64_t frame);
