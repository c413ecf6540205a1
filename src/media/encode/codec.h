/* The lossy video codecs, and what --codec, --crf and --preset mean to each. */
#pragma once

#include "media/encode/movie.h"

typedef enum { SR_H264, SR_H265, SR_AV1, SR_VP9 } sr_codec;

typedef struct {
    const char *name;
    sr_codec usual, usual_at_depth_10;
    unsigned codecs; /* a bit for each sr_codec that it holds */
} sr_container;

enum { SR_CODEC_OPTION_BYTES = 256, SR_MAX_CRF = 63 };

/* Each counts from 0, and is NULL past the last. */
const char *sr_codec_name(size_t index);
const char *sr_preset_name(size_t index);

/* Checks the three options, and that the codec can take pictures of the clip's size. */
bool sr_codec_check(const sr_container *container, const char *path, const sr_clip *clip, sr_error *error);
/* These two are for a clip that has passed the check. */
sr_codec sr_codec_chosen(const sr_container *container, const sr_clip *clip);
/* The half of a format that describes its pictures, as 4:2:0. It points into `options`. */
sr_movie_format sr_codec_format(const sr_container *container, const sr_clip *clip,
                                char options[SR_CODEC_OPTION_BYTES]);
