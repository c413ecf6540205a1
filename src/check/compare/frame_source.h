/* An image, a numbered sequence, a folder of images or a movie, as frames of RGBA counted from 0, or a sound file. */
#pragma once

#include "asset/av/footage.h"
#include "asset/av/sound.h"
#include "asset/image/exr.h"
#include "asset/image/png_decoder.h"
#include "check/compare/difference.h"

typedef struct {
    const char *path;
    int64_t frames;     /* 0 for a sound file */
    const char **files; /* one a frame; NULL for a movie */
    sr_footage *movie;
    sr_sound_stream *sound; /* or NULL */
    bool may_hold_sound;
    SR_ARRAY(const char *) unread; /* what it holds beside its frames and its stereo sound, in words */
} sr_frame_source;

/* The arena owns what it holds. */
bool sr_frame_source_open(sr_arena *arena, const char *path, sr_frame_source *source, sr_error *error);
/* The file that holds a frame. */
const char *sr_frame_source_file(const sr_frame_source *source, int64_t number);

/* Start as {0}. It serves one source and one thread. Many may read a source at once, unless it is a movie. */
typedef struct {
    int width, height;
    const void *rgba; /* once decoded */
    sr_channel_type type;
    const char *unread; /* what else its file holds, until the next frame is fetched; or NULL */
    const sr_frame_source *source;
    int64_t number;
    sr_bytes file; /* of a PNG or an EXR, in `room`; otherwise empty */
    sr_png_frame png;
    sr_picture picture;
    sr_exr exr;
    SR_ARRAY(uint8_t) room;
} sr_source_frame;

/* Does the cheap part of reading a frame, which is enough to find that two files are the same. */
bool sr_source_frame_fetch(const sr_frame_source *source, int64_t number, sr_source_frame *frame, sr_error *error);
/* Whether two fetched frames are known to be equal without decoding them. If so, their sizes are set. */
bool sr_source_frames_share_bytes(sr_source_frame *a, sr_source_frame *b);
bool sr_source_frame_decode(sr_source_frame *frame, sr_error *error);
void sr_source_frame_release(sr_source_frame *frame);
