#include "asset/image/orientation.h"

#include <stdlib.h>
#include <string.h>

sr_turn sr_turn_of_matrix(const int32_t *matrix)
{
    if (!matrix)
        return (sr_turn){0};
    const bool swaps = llabs(matrix[1]) > llabs(matrix[0]);
    return (sr_turn){swaps, matrix[swaps ? 3 : 0] < 0, matrix[swaps ? 1 : 4] < 0};
}

sr_turn sr_turn_of_exif(size_t orientation)
{
    if (orientation < 2 || orientation > 8)
        return (sr_turn){0};
    const size_t corner = (orientation - 1) % 4; /* clockwise from the top left */
    return (sr_turn){orientation > 4, corner == 1 || corner == 2, corner >= 2};
}

void sr_turn_copy(sr_turn turn, const void *stored, ptrdiff_t row_bytes, ptrdiff_t pixel_bytes, void *upright,
                  int width, int height)
{
    const ptrdiff_t across = turn.swaps ? row_bytes : pixel_bytes, down = turn.swaps ? pixel_bytes : row_bytes;
    const ptrdiff_t step = turn.flips_x ? -across : across;
    for (int y = 0; y < height; y++) {
        const uint8_t *from = (const uint8_t *)stored + (turn.flips_y ? height - 1 - y : y) * down +
                              (turn.flips_x ? width - 1 : 0) * across;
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
