/* Writes a movie through libav, with the same bytes on any number of cores. A sink says how. */
#pragma once

#include "media/clip.h"

#include <libavutil/frame.h>

typedef struct {
    const char *muxer, *muxer_options;         /* options are written key=value,key=value */
    const char *encoder, *encoder_options;     /* NULL for a file of sound alone */
    const char *sound_encoder, *sound_options; /* NULL for a format with no sound */
    enum AVPixelFormat pixels;
    enum AVChromaLocation chroma_location;
    uint32_t codec_tag; /* 0 for the muxer's choice */
    bool bleeds_alpha;  /* for a lossy codec that holds alpha */
} sr_movie_format;

/* For a muxer that goes back to write its index. `name` is the format's, for the message. */
bool sr_movie_check_not_pipe(const char *path, const char *name, sr_error *error);
/* Returns the state for the functions below, which fit a sr_sink_kind. `format` is only borrowed. */
void *sr_movie_open(sr_arena *arena, const char *path, const sr_movie_format *format, const sr_clip *clip,
                    sr_pool *pool, sr_error *error);
bool sr_movie_write(void *state, const sr_frame *frame, sr_error *error);
bool sr_movie_write_sound(void *state, const float *stereo, size_t count, sr_error *error);
bool sr_movie_finish(void *state, sr_error *error);
bool sr_movie_commit(void *state, sr_error *error);
#define SR_MOVIE_FUNCTIONS sr_movie_write, sr_movie_finish, sr_movie_commit, sr_movie_write_sound
