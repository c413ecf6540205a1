/* A transparent clip laid over footage or a colour, for the outputs that hold no alpha. */
#pragma once

#include "base/pixels.h"
#include "base/pool.h"
#include "load/facts.h"

/* It borrows the scene and the pool, and serves one thread at a time. */
typedef struct sr_preview sr_preview;
sr_preview *sr_preview_new(const sr_scene *scene, bool premultiplied, sr_pool *pool);
void sr_preview_free(sr_preview **preview);

/* The scene with the footage's sound as its music. */
const sr_scene *sr_preview_scene(const sr_preview *preview);

/* Takes either depth of sRGB, and returns the same, which lasts until the next call. NULL on failure. */
const uint8_t *sr_preview_lay(sr_preview *preview, const uint8_t *rgba, sr_pixels form, double clip_seconds,
                              sr_error *error);
