/* Turning a stored picture upright. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* From the stored picture to the upright one: first the swap of x and y, then the flips. */
typedef struct {
    bool swaps, flips_x, flips_y;
} sr_orientation;

static inline bool sr_is_upright(sr_orientation orientation)
{
    return !orientation.swaps && !orientation.flips_x && !orientation.flips_y;
}

/* `matrix` is a libav display matrix, or NULL. */
sr_orientation sr_orientation_of_matrix(const int32_t *matrix);
/* Anything but 2 to 8 is upright already. */
sr_orientation sr_orientation_of_exif(size_t exif);

/* Pixels have 4 or 8 bytes. `width` and `height` are those of `upright`, whose rows have no padding. */
void sr_copy_upright(sr_orientation orientation, const void *stored, ptrdiff_t row_bytes, ptrdiff_t pixel_bytes,
                     void *upright, int width, int height);
