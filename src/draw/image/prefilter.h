/* A picture as it looks at one size on the screen: blurred by a pixel, but with several texels to each. */
#pragma once

#include "draw/image/layer.h"

typedef struct {
    int texels; /* across the picture */
    int border; /* on either side of those, where it fades out; with none, its edges stay as they were */
    float box;  /* the pixel, as a share of the picture's width */
} sr_prefilter_axis;

/* Fills `onto`, rows end to end. The source starts at 0, 0, and is read as GL's linear filter would. */
void sr_prefilter(sr_rgba *onto, const sr_layer *source, sr_prefilter_axis x, sr_prefilter_axis y);
