/* What an output format provides. Each function keeps the promise of its namesake in sink.h. */
#pragma once

#include "media/clip.h"
#include "media/encode/image_file.h"

typedef struct {
    const char *extension;
    /* NULL in a format that holds any clip. */
    bool (*check)(const char *path, const sr_clip *clip, sr_error *error);
    /* Returns the state that the other functions are given. Only called once `check` has passed. The arena
     * owns all that it makes, and is freed when the sink is closed or has failed to open. */
    void *(*open)(sr_arena *arena, const char *path, const sr_clip *clip, sr_pool *pool, sr_error *error);
    /* NULL in a format that is sound alone. */
    bool (*write)(void *state, const sr_frame *frame, sr_error *error);
    /* These two are NULL where there is nothing to do. */
    bool (*finish)(void *state, sr_error *error);
    bool (*commit)(void *state, sr_error *error);
    /* NULL in a format that is pictures alone. */
    bool (*write_sound)(void *state, const float *stereo, size_t count, sr_error *error);
    /* In place of `open`, for a format whose other functions are those of image_file.h. */
    const sr_image_encoding *image;
    bool takes_codec; /* --codec, --crf and --preset */
    /* The name of a second file, in a format that writes two. */
    const char *(*companion)(sr_arena *arena, const char *path);
    /* What its frames must hold, usually and with --depth 16. */
    sr_pixels pixels, pixels_at_depth_16;
    /* NULL in a format that holds the alpha of any clip. */
    bool (*drops_alpha)(const sr_clip *clip);
} sr_sink_kind;

extern const sr_sink_kind sr_sink_exr, sr_sink_mkv, sr_sink_mov;
extern const sr_sink_kind sr_sink_mp4, sr_sink_png, sr_sink_raw, sr_sink_wav;
extern const sr_sink_kind sr_sink_apng, sr_sink_gif, sr_sink_matte, sr_sink_tga, sr_sink_webm;
/* The descriptions of a sprite sheet, and the picture of one in whichever format its name has. */
extern const sr_sink_kind sr_sink_sprites, sr_sink_godot, sr_sink_sheet;
