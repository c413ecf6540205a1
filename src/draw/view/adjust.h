/* The `adjust` key: moves, scales, tints and retimes any effect from outside. Its values run on the clip's clock. */
#pragma once

#include "draw/view/camera.h"

typedef enum { SR_PLACE_IN_SHARES, SR_PLACE_IN_PIXELS } sr_place_units;

typedef struct {
    sr_value place, anchor, scale, hue, speed;
    double start;
    int units;
    /* Not keys. A `place` is origin + place * unit, in shares of the frame. */
    sr_vec origin, unit;
    sr_vec trim; /* a last lens: where the frame's middle goes, in shares, and in z a scale, which is 0 for none */
    uint32_t seed;
} sr_adjust;

extern const sr_key sr_adjust_keys[];

/* Shifts and zooms the lens and leaves the eye where it is, so the picture is the same one at another place and size.
 */
sr_view sr_adjust_view(const sr_adjust *adjust, double clip_seconds, sr_view view);
/* The same `shutter` seconds on, for motion blur. If it jumps in between, it stays as it was. */
sr_view sr_adjust_later(const sr_adjust *adjust, double clip_seconds, double shutter, sr_view later);

/* In turns, from 0 up to 1. */
float sr_adjust_hue(const sr_adjust *adjust, double clip_seconds);
