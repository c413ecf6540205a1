#include "asset/image/orientation.h"

#include <stdlib.h>
#include <string.h>

sr_orientation sr_orientation_of_matrix(const int32_t *matrix)
{
    if (!matrix)
        return (sr_orientation){0};
    const bool swaps = llabs(matrix[1]) > llabs(matrix[0]);
    return (sr_orientation){swaps, matrix[swaps ? 3 : 0] < 0, matrix[swaps ? 1 : 4] < 0};
}

sr_orientation sr_orientation_of_exif(size_t exif)
{
    if (exif < 2 || exif > 8)
        return (sr_orientation){0};
    const size_t corner = (exif - 1) % 4; /* clockwise from the top left */
    return (sr_orientation){exif > 4, corner == 1 || corner == 2, corner >= 2};
}

void sr_copy_upright(sr_orientation orientation, const void *stored, ptrdiff_t row_bytes, ptrdiff_t pixel_bytes,
                     void *upright, int width, int height)
{
    const ptrdiff_t across = orientation.swaps ? row_bytes : pixel_bytes,
                    down = orientation.swaps ? pixel_bytes : row_bytes;
    const ptrdiff_t step = orientation.flips_x ? -across : across;
    for (int y = 0; y < height; y++) {
        const uint8_t *from = (const uint8_t *)stored + (orientation.flips_y ? height - 1 - y : y) * down +
                              (orientation.flips_x ? width - 1 : 0) * across;
        uint8_t *row = (uint8_t *)upright + pixel_bytes * width * y;
        if (step == pixel_bytes)
            memcpy(row, from, (size_t)(pixel_bytes * width));
        else if (pixel_bytes == 8)
            for (ptrdiff_t x = 0; x < width; x++)
                memcpy(row + 8 * x, from + step * x, 8);
        else
            for (ptrdiff_t x = 0; x < width; x++)
                memcpy(row + 4 * x, from + step * x, 4);
    }
}
