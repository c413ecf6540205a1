#include "draw/light/shadow.h"

#include <stdlib.h>

/* A surface is looked up this many texels off itself, so that it does not shade itself. */
#define NORMAL_OFFSET 1.5f
/* Chebyshev's bound lets a little light through where shadows overlap. This much is cut off. */
#define BLEEDING 0.08f
/* One map gives way to the next within this share of its half width. */
#define OVERLAP 0.06f

void sr_shadow_release(sr_shadow *shadow)
{
    for (int i = 0; i < SR_MOST_SHADOW_MAPS; i++)
        free(shadow->maps[i].moments.items);
    free(shadow->media.items);
}

/* The most that can be farther than a depth, given the mean of those around and of their squares. */
SR_INLINE float chebyshev(float mean, float squares, float depth)
{
    const float variance = sr_max(squares - mean * mean, mean * mean * 2e-6f), past = sr_max(depth - mean, 0);
    return variance / (variance + past * past);
}

/* `left` is the share of each place that no map has served yet. */
SR_INLINE void read_map(const sr_shadow_map *given, const sr_receivers *receivers, bool perspective,
                        float *restrict left, float *restrict lit)
{
    const sr_shadow_map map = *given;
    const int count = receivers->count;
    const float offset = receivers->normal[0] ? NORMAL_OFFSET / map.view.focal : 0, last = (float)map.size - 1.001f,
                per_overlap = 1 / (OVERLAP * map.view.centre_x);
    const float *const *place = receivers->place, *const *normal = receivers->normal[0] ? receivers->normal : place;
    _Alignas(64) sr_lanes share, depth, past[2];
    _Alignas(64) int index[SR_BLOCK];
    _Alignas(64) float moments[4 * SR_BLOCK];
    int any = 0;
    for (int i = 0; i < count; i++) {
        const float away = perspective ? sr_dot(sr_sub(SR_LANE(place, i), map.view.eye), map.view.axes.z) : 1;
        const sr_vec seen = sr_unrotate(
            map.view.axes, sr_sub(sr_madd(SR_LANE(place, i), SR_LANE(normal, i), offset * away), map.view.eye));
        const float magnify = map.view.focal / (perspective ? sr_max(seen.z, 1e-9f) : 1);
        const float inside = map.view.centre_x - 1 - sr_max(fabsf(seen.x), fabsf(seen.y)) * magnify;
        share[i] = sr_select(!perspective | (seen.z > 0), left[i] * sr_clamp(inside * per_overlap, 0, 1), 0);
        const float x = sr_clamp(map.view.centre_x - 0.5f + seen.x * magnify, 0, last),
                    y = sr_clamp(map.view.centre_y - 0.5f + seen.y * magnify, 0, last);
        index[i] = (int)y * map.size + (int)x;
        past[0][i] = x - (float)(int)x, past[1][i] = y - (float)(int)y;
        depth[i] = seen.z;
        any |= share[i] > 0;
    }
    if (!any)
        return;
    for (int i = 0; i < count; i++) {
        const sr_float4 *texel = map.moments.items + index[i];
        const sr_float8 pair = SR_PAIR_AT(texel, 0) * (1 - past[1][i]) + SR_PAIR_AT(texel, map.size) * past[1][i];
        ((sr_float4 *)moments)[i] = SR_FIRST_OF(pair) * (1 - past[0][i]) + SR_SECOND_OF(pair) * past[0][i];
    }
    for (ptrdiff_t i = 0; i < count; i++) {
        const float own = sr_min(sr_shadow_map_depth(&map, depth[i], perspective), 0.999f);
        const float bound = sr_min(chebyshev(moments[4 * i], moments[4 * i + 1], sr_far_warp(own)),
                                   chebyshev(moments[4 * i + 2], moments[4 * i + 3], sr_near_warp(own)));
        lit[i] -= share[i] * (1 - sr_clamp((bound - BLEEDING) / (1 - 2 * BLEEDING), 0, 1));
        left[i] -= share[i];
    }
}

SR_PUBLIC_KERNEL(sr_shadow_find, (const sr_shadow *shadow, const sr_receivers *receivers, float *lit),
                 (shadow, receivers, lit))
{
    _Alignas(64) sr_lanes left;
    for (int i = 0; i < receivers->count; i++)
        lit[i] = left[i] = 1;
    for (const sr_shadow_map *map = shadow->maps; map < shadow->maps + shadow->map_count; map++)
        if (map->view.perspective)
            read_map(map, receivers, true, left, lit);
        else
            read_map(map, receivers, false, left, lit);
    for (size_t i = 0; i < shadow->media.count; i++) {
        const sr_medium_shadow own = shadow->media.items[i];
        /* Nor does a loop's other copy of it count. */
        if (!receivers->own || (own.medium != receivers->own && own.medium->weight + receivers->own->weight > 1.001f))
            sr_medium_shade(own.medium, own.reached, &shadow->lamp, receivers->scattered, receivers->place,
                            receivers->count, lit);
    }
}
