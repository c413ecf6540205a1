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

void sr_shadow_detail(const sr_shadow *shadow, float *width, float *widening)
{
    /* The first map is the finest, and its blur leaves little of anything narrower than four texels. */
    const float blur = shadow->map_count ? 4.5f / shadow->maps[0].view.focal : 1e9f;
    const bool spreads = shadow->map_count && !shadow->lamp.sun;
    *widening = spreads ? blur : 0;
    *width = spreads ? 0 : blur;
    for (size_t i = 0; i < shadow->media.count; i++)
        *width = sr_min(*width, 2 / sr_length(shadow->media.items[i].medium->per_cell));
}

/* The most that can be farther than a depth, given the mean of those around and of their squares. */
SR_INLINE float chebyshev(float mean, float squares, float depth)
{
    const float variance = sr_max(squares - mean * mean, mean * mean * 2e-6f), past = sr_max(depth - mean, 0);
    return variance / (variance + past * past);
}

/* `left` is the share of each place that no map has served yet. False once there is none. */
SR_INLINE bool read_map(const sr_shadow_map *given, const sr_receivers *receivers, bool perspective,
                        float *restrict left, float *restrict lit)
{
    const sr_shadow_map map = *given;
    const int count = receivers->count;
    const float offset = receivers->normal[0] ? NORMAL_OFFSET / map.view.focal : 0,
                per_overlap = 1 / (OVERLAP * map.view.centre_x);
    const float low[2] = {(float)map.filled.x0, (float)map.filled.y0},
                high[2] = {(float)map.filled.x1 - 1.001f, (float)map.filled.y1 - 1.001f};
    const float *const *place = receivers->place, *const *normal = receivers->normal[0] ? receivers->normal : place;
    _Alignas(64) sr_lanes share, depth, past[2];
    _Alignas(64) int index[SR_BLOCK];
    _Alignas(64) float moments[4 * SR_BLOCK];
    int any = 0, more = 0;
    for (int i = 0; i < count; i++) {
        const float away = perspective ? sr_dot(sr_sub(SR_LANE(place, i), map.view.eye), map.view.axes.z) : 1;
        const sr_vec seen = sr_unrotate(
            map.view.axes, sr_sub(sr_madd(SR_LANE(place, i), SR_LANE(normal, i), offset * away), map.view.eye));
        const float magnify = map.view.focal / (perspective ? sr_max(seen.z, 1e-9f) : 1);
        const float inside = map.view.centre_x - 1 - sr_max(fabsf(seen.x), fabsf(seen.y)) * magnify;
        const float own = sr_select(!perspective | (seen.z > 0), left[i] * sr_clamp(inside * per_overlap, 0, 1), 0);
        const float across = map.view.centre_x - 0.5f + seen.x * magnify,
                    down = map.view.centre_y - 0.5f + seen.y * magnify;
        const float x = sr_clamp(across, low[0], high[0]), y = sr_clamp(down, low[1], high[1]);
        index[i] = (int)y * map.size + (int)x;
        past[0][i] = x - (float)(int)x, past[1][i] = y - (float)(int)y;
        depth[i] = seen.z;
        share[i] = sr_select((x == across) & (y == down), own, 0);
        left[i] -= own;
        any |= share[i] > 0;
        more |= left[i] > 0;
    }
    if (!any)
        return more;
    for (int i = 0; i < count; i++) {
        const sr_float4 *texel = map.moments.items + index[i];
        const sr_float8 pair = SR_PAIR_AT(texel, 0) * (1 - past[1][i]) + SR_PAIR_AT(texel, map.size) * past[1][i];
        ((sr_float4 *)moments)[i] = SR_FIRST_OF(pair) * (1 - past[0][i]) + SR_SECOND_OF(pair) * past[0][i];
    }
    for (ptrdiff_t i = 0; i < count; i++) {
        const float covered = moments[4 * i], per_covered = 1 / sr_max(covered, 1e-9f);
        const float bound = chebyshev(moments[4 * i + 1] * per_covered + 1e-9f, moments[4 * i + 2] * per_covered,
                                      sr_shadow_warp(sr_shadow_map_depth(&map, depth[i], perspective)));
        lit[i] -= share[i] * covered * (1 - sr_clamp((bound - BLEEDING) / (1 - 2 * BLEEDING), 0, 1));
    }
    return more;
}

/* A quick test of whether a face of a point's cube may hold any of them. */
SR_INLINE bool faces_any(const sr_view *view, const sr_receivers *receivers)
{
    const sr_vec eye = view->eye, ahead = sr_scale(view->axes.z, 1.1f * view->centre_x / view->focal);
    const float *const *place = receivers->place;
    int any = 0;
    for (int i = 0, count = receivers->count; i < count; i++) {
        const sr_vec way = sr_sub(SR_LANE(place, i), eye);
        any |= sr_dot(way, ahead) > sr_max(sr_max(fabsf(way.x), fabsf(way.y)), fabsf(way.z));
    }
    return any;
}

SR_PUBLIC_KERNEL(sr_shadow_find, (const sr_shadow *shadow, const sr_receivers *receivers, float *lit),
                 (shadow, receivers, lit))
{
    _Alignas(64) sr_lanes left;
    for (int i = 0; i < receivers->count; i++)
        lit[i] = left[i] = 1;
    bool more = true;
    for (const sr_shadow_map *map = shadow->maps; more && map < shadow->maps + shadow->map_count; map++) {
        if (sr_rect_empty(map->filled))
            continue;
        if (!map->view.perspective)
            more = read_map(map, receivers, false, left, lit);
        else if (faces_any(&map->view, receivers))
            more = read_map(map, receivers, true, left, lit);
    }
    for (size_t i = 0; i < shadow->media.count; i++) {
        const sr_medium_shadow own = shadow->media.items[i];
        /* Nor does a loop's other copy of it count. */
        if (!receivers->own || (own.medium != receivers->own && own.medium->weight + receivers->own->weight > 1.001f))
            sr_medium_shade(own.medium, own.reached, &shadow->lamp, receivers->scattered, receivers->place,
                            receivers->count, lit);
    }
}
