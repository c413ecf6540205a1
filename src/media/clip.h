/* What a sink is told of a render, and of each frame. */
#pragma once

#include "base/error.h"
#include "base/memory.h"
#include "base/pixels.h"
#include "base/pool.h"
#include "media/parts/part.h"
#include "media/provenance.h"
#include "media/sheet/sheet.h"

#include <stdint.h>

typedef struct {
    int width, height;
    int fps_numerator, fps_denominator;
    int64_t frame_count;        /* how many will be written */
    bool transparent;           /* if not, every alpha is 255 */
    const char *codec, *preset; /* NULL for the format's default */
    int crf;                    /* negative for the format's default */
    bool has_sound;             /* if not, a movie has no sound track */
    sr_provenance provenance;   /* every file records it */
    bool premultiplied;         /* colours are multiplied by alpha */
    bool matte;                 /* an MP4 is two: colour and alpha */
    bool depth_16;              /* --depth 16, for the formats that have a choice */
    bool depth_10;              /* --depth 10, for the lossy codecs */
    const char *timecode;       /* as it was typed, or NULL */
    int64_t first_frame;        /* how many frames after that timecode the first one comes */
    int64_t first_number;       /* a sequence adds it to each frame's number */
    bool data;                  /* its channels are the numbers of a pass, which an EXR holds as 32-bit floats */
    sr_pixels pixels;           /* what its frames hold. sr_sink_open sets this in the copy that a format sees */
    sr_part_place part;         /* of a movie that is to be joined to others */
    sr_sprite_sheet sheet;
    const struct AVCodecParameters *coding; /* if not NULL, a joinable movie's frames come already coded, like this */
} sr_clip;

typedef struct {
    int64_t number;         /* in the scene: names the file of a sequence. A movie counts the frames it is given */
    const uint8_t *rgba;    /* in the form that sr_sink_pixels names */
    bool unpredicted;       /* a lossy movie must code it afresh, or it would keep a faint ghost of its neighbours */
    struct AVPacket *coded; /* instead of `rgba`; timed in frames, and emptied by the writing */
} sr_frame;
