/* A movie or an image sequence as a shape. Its frames are decoded at load, so a birth never waits on a file, and cannot
 * depend on what was read before. */
#pragma once

#include "asset/av/footage.h"
#include "sim/shape/picture_weights.h"
#include "sim/shape/weight_map.h"

typedef struct {
    sr_value time;
    double fps;
    sr_scoped colors;

    const sr_footage *footage; /* NULL for a still */
    int64_t first, count;      /* of the frames that `time` can reach */
    struct sr_emitting_frame *frames;
} sr_moving_picture;

/* Opens `file` if it is a movie or a sequence, or if `always`. Otherwise `footage` is left NULL. */
bool sr_moving_picture_open(sr_scoped file, bool always, sr_footage **footage, sr_error *error);
/* `keys` has only the shape's keys set. `by` is settled, if it is SR_BY_AUTO. */
bool sr_moving_picture_load(sr_moving_picture *self, sr_footage *footage, const sr_weight_map *keys, int *by,
                            double threshold, sr_scoped file, sr_error *error);
bool sr_moving_picture_emits(const sr_moving_picture *self);
void sr_moving_picture_place(const sr_moving_picture *self, const sr_block *block, sr_shape_points *points);
