/* The PNG that renderers write, read several times as fast as libpng can: 8-bit sRGB, still, not interlaced.
 * Nothing here explains a refusal; sr_image_decode reads the other kinds, and names the damage in a broken file. */
#pragma once

#include "base/file.h"

/* Start as {0}. One value serves file after file, and keeps its memory until it is released. */
typedef struct {
    int width, height, channels;
    SR_ARRAY(uint8_t) packed, rows;
} sr_plain_png;

/* Whether the file is whole and of that kind. It is not needed afterwards. */
bool sr_plain_png_parse(sr_plain_png *png, sr_bytes file);
/* Fills width * height pixels from the file last parsed. */
bool sr_plain_png_decode(sr_plain_png *png, uint8_t *rgba);
void sr_plain_png_release(sr_plain_png *png);
