/* The one repeating texture behind `rock` and `grass`. */
#pragma once

#include "draw/texture.h"

/* Its channels are the rock's tone, its slopes along u and v, and the grass's tone. Tones lie around 0.5. */
const sr_texture *sr_stone_texture(void);
