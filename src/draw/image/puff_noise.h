/* The tile of noise that puffs are cut from. */
#pragma once

#include "draw/image/texture.h"

enum { SR_PUFF_NOISE_SIDE = 256 };

/* Each channel is within 0..1, and a half on average: the height of heaped lumps; its slope along x and y; and a web
 * of wisps. It is made on first use, and lasts as long as the program. */
const sr_texture *sr_puff_noise(void);
