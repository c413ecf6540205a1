/* A picture of what stands in a shot, which hides the scene behind it. */
#pragma once

#include "asset/av/footage.h"
#include "scene/keys.h"

enum { SR_MAX_MATTES = 8 };

typedef enum { SR_MATTE_AUTO, SR_MATTE_LUMA, SR_MATTE_ALPHA } sr_matte_channel;

typedef struct sr_matte {
    sr_scoped file;
    sr_value distance, depth;
    int by;
    bool invert, disparity;
    double feather;

    sr_footage *footage; /* from sr_matte_open */
} sr_matte;

extern const sr_key sr_matte_keys[];

/* Opens its file, and settles `by`. */
bool sr_matte_open(sr_matte *self, sr_error *error);
