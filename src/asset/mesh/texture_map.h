/* How an image lies on a mesh. */
#pragma once

#include "asset/image/image.h"
#include "base/maths.h"

typedef enum { SR_WRAP_REPEAT, SR_WRAP_CLAMP, SR_WRAP_MIRROR } sr_wrap;

typedef struct {
    const sr_image *image; /* or NULL */
    float transform[2][3]; /* the image's u and v, each from a vertex's u, v and 1 */
    sr_wrap wrap[2];
    bool nearest; /* enlarged texels stay sharp */
} sr_texture_map;

#define SR_PLAIN_MAP                          \
    {                                         \
        .transform = { {1, 0, 0}, {0, 1, 0} } \
    }

SR_INLINE float sr_map_coordinate(const sr_texture_map *map, const float uv[2], int axis)
{
    return map->transform[axis][0] * uv[0] + map->transform[axis][1] * uv[1] + map->transform[axis][2];
}

/* Into 0..1. */
SR_INLINE float sr_wrap_coordinate(sr_wrap wrap, float at)
{
    return wrap == SR_WRAP_CLAMP    ? sr_clamp(at, 0, 1)
           : wrap == SR_WRAP_MIRROR ? 1 - fabsf(at - 2 * sr_floor(at / 2) - 1)
                                    : at - sr_floor(at);
}

/* The RGBA of the nearest texel; white if there is no image. */
static inline const uint16_t *sr_map_texel(const sr_texture_map *map, const float uv[2])
{
    static const uint16_t white[4] = {65535, 65535, 65535, 65535};
    if (!map->image)
        return white;
    size_t place[2];
    for (int axis = 0; axis < 2; axis++) {
        const float texels = (float)(axis ? map->image->height : map->image->width);
        place[axis] = (size_t)sr_clamp(sr_wrap_coordinate(map->wrap[axis], sr_map_coordinate(map, uv, axis)) * texels,
                                       0, texels - 1);
    }
    return map->image->rgba + (place[1] * (size_t)map->image->width + place[0]) * 4;
}
