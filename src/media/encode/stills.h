/* One image file, or a numbered sequence of them. A sink says how an image is encoded. */
#pragma once

#include "media/output.h"
#include "media/sink.h"

typedef struct {
    void *(*start)(sr_arena *arena, const sr_clip *clip, sr_pool *pool); /* returns an encoder that the arena owns */
    bool (*encode)(void *encoder, const uint8_t *rgba, sr_output *output, sr_error *error);
} sr_still_format;

/* Returns the state for the functions below, which fit a sr_sink_kind. */
void *sr_stills_open(const char *path, sr_still_format format, const sr_clip *clip, sr_pool *pool, sr_error *error);
bool sr_stills_check(const char *path, const sr_clip *clip, sr_error *error);
bool sr_stills_write(void *state, const sr_frame *frame, sr_error *error);
bool sr_stills_finish(void *state, sr_error *error);
bool sr_stills_commit(void *state, sr_error *error);
void sr_stills_close(void *state);
