/* What lies between a lamp and a place: solid things, in shadow maps, and smoke, in media. */
#pragma once

#include "draw/image/layer.h"
#include "draw/light/medium.h"
#include "draw/view/camera.h"

enum { SR_MAX_SHADOWS = 4, SR_MOST_SHADOW_MAPS = 6 };

/* An exponential variance shadow map (Lauritzen 2008), which can be blurred once and then read with no further
 * filtering. A texel holds the share of it that anything covers, and that times a warp of the depth and its square.
 * So an edge is as soft on what the map does not show, such as the ground or smoke, as on what it does. */
typedef struct {
    sr_view view;
    int size;
    float nearest, per_range; /* take a depth, or in perspective its logarithm, to between 0 and 1 */
    sr_rect filled;           /* the rest is not written, and is as clear as this part's edge */
    SR_ARRAY(sr_float4) moments;
} sr_shadow_map;

/* The bound holds for any rising warp, so a float's bits can stand for the logarithm here and the power below. */
SR_INLINE float sr_shadow_map_depth(const sr_shadow_map *map, float depth, bool perspective)
{
    const float octaves = (float)(int32_t)(sr_bits(depth) - sr_bits(1)) * 0x1p-23f;
    return sr_clamp(((perspective ? sr_select(depth > 0, octaves, -127) : depth) - map->nearest) * map->per_range, 0,
                    1);
}

SR_INLINE float sr_shadow_warp(float depth)
{
    return sr_from_bits(sr_bits(1) + (uint32_t)(int32_t)(depth * (56 * 0x1p23f)));
}

typedef struct {
    const sr_medium *medium;
    const float *reached; /* from sr_medium_sweep */
} sr_medium_shadow;

/* Start as {0}. */
typedef struct sr_shadow {
    sr_lamp lamp;
    sr_shadow_map maps[SR_MOST_SHADOW_MAPS]; /* the first that holds a place serves it */
    int map_count;
    SR_ARRAY(sr_medium_shadow) media;
} sr_shadow;

void sr_shadow_release(sr_shadow *shadow);

/* No feature of the shadow is narrower than `width`, plus `widening` for each unit from its lamp. */
void sr_shadow_detail(const sr_shadow *shadow, float *width, float *widening);

/* Up to SR_BLOCK places. */
typedef struct {
    const float *place[3];
    int count;
    const float *normal[3]; /* the first is NULL unless they lie on a surface that casts shadows */
    float scattered;        /* as in sr_medium_shade */
    const sr_medium *own;   /* is left out; or NULL */
} sr_receivers;

/* The share of the lamp's light that reaches each. */
void sr_shadow_find(const sr_shadow *shadow, const sr_receivers *receivers, float *lit);
