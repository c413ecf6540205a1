/* What an image and a text share: a grid of weights that stands upright, centred on the emitter. */
#pragma once

#include "sim/shape/distribution.h"

/* The first member of the shape's settings. */
typedef struct {
    sr_value width, height, depth;
    bool fit, outline, random;

    int columns, rows;
    int spare_bits; /* of each axis of the curve, below a pixel */
    float pitch;    /* a pixel's side when neither `width` nor `height` is given */
    float down;     /* y per row: its sign */
    sr_distribution distribution;
    const struct sr_pixel_run *runs;
} sr_weight_map;

/* clang-format off */
#define SR_WEIGHT_MAP_KEYS                                                                                                \
    {"width", SR_NUMBER, offsetof(sr_weight_map, width), SR_AT_BIRTH, .unit = "m", .max = INFINITY,                       \
     .help = "scales it to this width"},                                                                               \
    {"height", SR_NUMBER, offsetof(sr_weight_map, height), SR_AT_BIRTH, .unit = "m", .max = INFINITY,                     \
     .help = "scales it to this height; with `width` too, it is stretched"},                                           \
    {"fit", SR_FLAG, offsetof(sr_weight_map, fit), .preset = "false",                                                     \
     .help = "keep its proportions, as large as fits within `width` and `height`"},                                    \
    {"depth", SR_NUMBER, offsetof(sr_weight_map, depth), SR_AT_BIRTH, .unit = "m", .preset = "0", .max = INFINITY,        \
     .help = "its thickness along z"},                                                                                 \
    {"outline", SR_FLAG, offsetof(sr_weight_map, outline), .preset = "false", .help = "use only its edges"},              \
    {"random", SR_FLAG, offsetof(sr_weight_map, random), .preset = "false",                                               \
     .help = "scatter a burst at random; otherwise one of 100 or more covers it evenly"}
/* clang-format on */

/* From 0 to 65535, for a pixel within the grid. */
typedef int sr_pixel_weight(const void *source, int x, int y);

/* Once `columns`, `rows` and `pitch` are set. False if nothing has any weight. */
bool sr_weight_map_build(sr_weight_map *map, sr_pixel_weight *weigh, const void *source, const sr_scope *scope);

/* `pixels` receives the index of each particle's pixel, row by row from the top. */
void sr_weight_map_place(const sr_weight_map *map, const sr_block *block, sr_shape_points *points, uint32_t *pixels);
