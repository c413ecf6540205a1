/* An image, a numbered sequence, a folder of images or a movie, as frames of RGBA counted from 0, or a sound file. */
#pragma once

#include "asset/av/footage.h"
#include "asset/av/sound.h"
#include "asset/image/png_decoder.h"
#include "check/difference.h"
#include "check/exr.h"

typedef struct {
    const char *path;
    int64_t frames;     /* 0 for a sound file */
    const char **files; /* one a frame; NULL for a movie */
    sr_footage *movie;
    sr_sound_stream *sound; /* or NULL */
    bool may_hold_sound;
    SR_ARRAY(const char *) unread; /* what it holds beside its frames and its stereo sound, in words */
} sr_reel;

/* The arena owns what it holds. */
bool sr_reel_open(sr_arena *arena, const char *path, sr_reel *reel, sr_error *error);
/* The file that holds a frame. */
const char *sr_reel_file(const sr_reel *reel, int64_t number);

/* Start as {0}. It serves one reel and one thread. Many may read a reel at once, unless it is a movie. */
typedef struct {
    int width, height;
    const void *rgba; /* once decoded */
    sr_channel_type type;
    const char *unread; /* what else its file holds, until the next frame is fetched; or NULL */
    const sr_reel *reel;
    int64_t number;
    sr_bytes file; /* of a PNG or an EXR, in `room`; otherwise empty */
    sr_png_frame png;
    sr_picture picture;
    sr_exr exr;
    SR_ARRAY(uint8_t) room;
} sr_reel_frame;

/* Does the cheap part of reading a frame, after which it can be told from its twin. */
bool sr_reel_fetch(const sr_reel *reel, int64_t number, sr_reel_frame *frame, sr_error *error);
/* Whether two fetched frames are known to be equal without decoding them. If so, their sizes are set. */
bool sr_reel_frames_are_twins(sr_reel_frame *a, sr_reel_frame *b);
bool sr_reel_decode(sr_reel_frame *frame, sr_error *error);
void sr_reel_frame_release(sr_reel_frame *frame);
