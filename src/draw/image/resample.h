/* Adding one layer to another of a different scale. */
#pragma once

#include "draw/image/layer.h"

/* Enlarges `from` by 2^level and adds it to `onto`; if it `covers`, it hides what is there by its alpha. */
void sr_layer_composite(const sr_layer *onto, const sr_layer *from, int level, bool covers);

/* Adds to each pixel of `onto` the mean of the 2^level by 2^level of `from` that it holds. */
void sr_layer_shrink(const sr_layer *onto, sr_layer from, int level);
