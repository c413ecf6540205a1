/* Heat haze: how far particles and hot gas shift the footage behind them. */
#pragma once

#include "base/pool.h"
#include "draw/view/shot.h"
#include "sim/sample.h"

/* Start as {0}. */
typedef struct {
    /* A pixel shows the footage this far to its right and below it, in the shot's pixels. Empty if nothing shifts. */
    sr_image_buffer shifts;
    int level;
    sr_rect bounds; /* of the shifts that are not 0 */
    sr_grid grid;   /* the shot's */
} sr_haze;

void sr_haze_find(sr_haze *self, const sr_shot *shot, const sr_slice *slices, size_t slice_count, sr_pool *pool);
