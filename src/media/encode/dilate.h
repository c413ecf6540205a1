#pragma once

#include <stddef.h>
#include <stdint.h>

/* For a texture that will be filtered and mipmapped: gives every clear pixel the colour of the nearest that show, and
 * changes no other. */
void sr_dilate_colors(uint8_t *rgba, int width, int height, size_t stride);
