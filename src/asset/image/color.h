/* From a picture's own colours to sRGB. Its libraries are loaded only for a picture that needs them. */
#pragma once

#include "base/file.h"

typedef enum { SR_MODEL_RGB, SR_MODEL_GREY, SR_MODEL_CMYK } sr_color_model;

/* What a file says of its colours. Start as {0}, which is sRGB. */
typedef struct {
    sr_color_model model;
    sr_bytes icc;
    int primaries, transfer; /* code points of ITU-T H.273 (CICP), as libav's are; they overrule `icc` */
    double peak_nits;        /* of a PQ picture; 0 if it is not stated */
} sr_color_tags;

/* Start as {0}, which is the transform of a picture that needs none. */
typedef struct {
    void *state;
    /* In place, on straight RGBA, whose alpha is kept. CMYK comes as four inks, and the fourth is kept. */
    void (*apply)(void *state, void *pixels, size_t count);
    void (*release)(void *state);
} sr_color_transform;

/* Channels are uint16_t if `deep`, and otherwise uint8_t. Tags that are damaged or do not suit the model are passed
 * over, as viewers do; only a missing library is an error. `name` is what a message calls the picture. */
bool sr_color_transform_init(sr_color_transform *self, const sr_color_tags *tags, bool deep, const char *name,
                             sr_where where, sr_error *error);
void sr_color_transform_release(sr_color_transform *self);

/* The two kinds of tag, for color.c. Each leaves the transform empty if its tag asks for nothing. */
bool sr_cicp_transform_init(sr_color_transform *self, const sr_color_tags *tags, bool deep, sr_error *error);
bool sr_icc_transform_init(sr_color_transform *self, const sr_color_tags *tags, bool deep, sr_error *error);
