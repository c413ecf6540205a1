/* Turning a stored picture upright. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* From the stored picture to the upright one: first the swap of x and y, then the flips. */
typedef struct {
    bool swaps, flips_x, flips_y;
} sr_turn;

static inline bool sr_turn_is_none(sr_turn turn)
{
    return !turn.swaps && !turn.flips_x && !turn.flips_y;
}

/* `matrix` is a libav display matrix, or NULL. */
sr_turn sr_turn_of_matrix(const int32_t *matrix);
/* Anything but 2 to 8 is upright already. */
sr_turn sr_turn_of_exif(size_t orientation);

/* Pixels have 4 or 8 bytes. `width` and `height` are those of `upright`, whose rows have no padding. */
void sr_turn_copy(sr_turn turn, const void *stored, ptrdiff_t row_bytes, ptrdiff_t pixel_bytes, void *upright,
                  int width, int height);
