/* A light as shading takes it. */
#pragma once

#include "base/vector.h"

#include <stdbool.h>

/* Light is linear RGB. A white matt surface that faces a lamp shows its `light`, for a point at a distance of 1. */
typedef struct {
    bool sun;
    sr_vec place; /* for a sun, the unit vector toward it */
    sr_vec light;
    float radius; /* a point's light falls as 1 / (distance^2 + radius^2) */
    int shadow;   /* 0, or 1 more than its index among the frame's shadows */
    int softness; /* of that shadow */
} sr_lamp;

enum { SR_MAX_LAMPS = 16, SR_MAX_FINE_LAMPS = 96 };

SR_INLINE float sr_light_weight(sr_vec light)
{
    return light.x + light.y + light.z;
}

/* A colour as light in the scene's blending space. */
SR_INLINE sr_vec sr_color_light(sr_vec color, bool linear)
{
    color = (sr_vec){sr_clamp(color.x, 0, 1000), sr_clamp(color.y, 0, 1000), sr_clamp(color.z, 0, 1000)};
    return sr_select_vec(
        linear, (sr_vec){sr_srgb_to_linear(color.x), sr_srgb_to_linear(color.y), sr_srgb_to_linear(color.z)}, color);
}

/* Whether a point light is bright enough to count, and within what sums of floats can hold. */
SR_INLINE int sr_light_counts(sr_vec place, sr_vec light, float radius)
{
    const float weight = sr_light_weight(light), farthest = sr_dot(place, place) + radius * radius;
    return (weight > 1e-15f) & (weight < 1e25f) & (farthest < 1e24f);
}
