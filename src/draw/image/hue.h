/* Turns colours round the HSV wheel. The strongest and the weakest channel keep their values, so nothing leaves the
 * gamut, greys stay grey, and a glow's alpha is as it was. */
#pragma once

#include "draw/image/layer.h"
#include "value/value.h"

typedef struct {
    float turns; /* from 0 up to 1 */
    bool linear; /* the colours are light, and are turned as they look when encoded */
} sr_hue;

void sr_hue_turn_lanes(sr_hue hue, float *const color[3], int lanes);
#define SR_CHANNELS(color) ((float *const[]){(color)[0], (color)[1], (color)[2]})
sr_vec sr_hue_turn(sr_hue hue, sr_vec color);

/* Adds to `onto` the white that a flame of this colour needs to stay about as bright once it is turned. Without it, a
 * yellow core becomes a blue that is darker than the flame's edges. */
void sr_hue_whiten_flame(sr_hue hue, float *const flame[3], float *const onto[3], int lanes);

/* Turns what `layer` holds beyond the part of `behind` that shows through it. That may be NULL for nothing.
 * If a blend has `mingled` the two, alpha does not tell that part, and it is taken to be as large as it can be. */
void sr_hue_turn_layer(sr_hue hue, const sr_layer *layer, const sr_layer *behind, bool mingled);
