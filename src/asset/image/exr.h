/* OpenEXR pictures, as the values that they store. */
#pragma once

#include "base/file.h"

enum { SR_UNREAD_BYTES = 160 };

/* Start as {0}, and release with free(rgba.items). */
typedef struct {
    int width, height;
    SR_ARRAY(float) rgba;         /* linear and premultiplied, top row first */
    char unread[SR_UNREAD_BYTES]; /* what else the file holds, such as "the channels N.x, Z"; or empty */
} sr_exr;

/* Whether a file that starts so is meant as one. */
bool sr_exr_recognised(sr_bytes start);
bool sr_exr_decode(sr_exr *exr, sr_bytes bytes, const char *path, sr_error *error);
