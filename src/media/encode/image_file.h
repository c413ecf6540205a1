/* An image file, still or animated, or a numbered sequence of stills. A sink says how a frame is encoded. */
#pragma once

#include "media/clip.h"
#include "media/output.h"

typedef struct {
    /* Returns an encoder that the arena owns. */
    void *(*start)(sr_arena *arena, const sr_clip *clip, sr_pool *pool);
    bool (*encode)(void *encoder, const uint8_t *rgba, sr_output *output, sr_error *error);
    bool animated; /* every frame goes into one file, whatever its name */
} sr_image_encoding;

/* For a format that is not animated. */
bool sr_image_file_check_still(const char *path, const sr_clip *clip, sr_error *error);
/* Returns the state for the functions below, which fit a sr_sink_kind. */
void *sr_image_file_open(sr_arena *arena, const char *path, sr_image_encoding encoding, const sr_clip *clip,
                         sr_pool *pool, sr_error *error);
bool sr_image_file_write(void *state, const sr_frame *frame, sr_error *error);
bool sr_image_file_finish(void *state, sr_error *error);
bool sr_image_file_commit(void *state, sr_error *error);
#define SR_IMAGE_FILE_FUNCTIONS(encoding) \
    NULL, sr_image_file_write, sr_image_file_finish, sr_image_file_commit, .image = &(encoding)
