/* Gradient noise cut down to what a curl needs: the slope across x and y. */
#pragma once

#include "base/vector.h"
#include "value/noise.h"

/* A value, and its derivatives along x and y. */
typedef struct {
    float value, dx, dy;
} sr_noise_sample;

/* A place along one axis: its cell, how far through that it is, and the fade across the cell with its derivative. */
typedef struct {
    uint32_t cell;
    float place, share, rate;
} sr_noise_axis;

SR_INLINE sr_noise_axis sr_noise_axis_at(float x)
{
    const float cell = sr_floor(x), place = x - cell, hump = place * (1 - place);
    return (sr_noise_axis){(uint32_t)sr_to_int(cell), place, sr_smootherstep(place), 30 * hump * hump};
}

/* Each part is within 2^31. One multiplication mixes its high bits well, so all three come from those. */
SR_INLINE sr_vec sr_noise_gradient(uint32_t point)
{
    const uint32_t hash = (point ^ (point >> 15)) * 0x846ca68bU;
    return (sr_vec){(float)(int32_t)hash, (float)(int32_t)(hash << 6), (float)(int32_t)(hash << 12)};
}

/* The planes through two lattice points, one above the other, faded into one. */
SR_INLINE sr_noise_sample sr_curl_z_edge(uint32_t point, float x, float y, sr_noise_axis z)
{
    const sr_vec low = sr_noise_gradient(point), high = sr_noise_gradient(point + SR_NOISE_STEP_Z);
    const float dx = sr_lerp(low.x, high.x, z.share), dy = sr_lerp(low.y, high.y, z.share);
    return (sr_noise_sample){dx * x + dy * y + low.z * (z.place * (1 - z.share)) + high.z * ((z.place - 1) * z.share),
                             dx, dy};
}

SR_INLINE sr_noise_sample sr_curl_xz_face(uint32_t point, sr_noise_axis x, float y, sr_noise_axis z)
{
    const sr_noise_sample a = sr_curl_z_edge(point, x.place, y, z),
                          b = sr_curl_z_edge(point + SR_NOISE_STEP_X, x.place - 1, y, z);
    return (sr_noise_sample){sr_lerp(a.value, b.value, x.share),
                             sr_lerp(a.dx, b.dx, x.share) + (b.value - a.value) * x.rate, sr_lerp(a.dy, b.dy, x.share)};
}

/* Only dx and dy are set. Their typical length is a little over 1. */
SR_INLINE sr_noise_sample sr_noise_xy_gradient(float at_x, float at_y, float at_z, uint32_t seed)
{
    const float unit = 0.85f * 0x1p-30f;
    const sr_noise_axis x = sr_noise_axis_at(at_x), y = sr_noise_axis_at(at_y), z = sr_noise_axis_at(at_z);
    const uint32_t point = seed + x.cell * SR_NOISE_STEP_X + y.cell * SR_NOISE_STEP_Y + z.cell * SR_NOISE_STEP_Z;
    const sr_noise_sample a = sr_curl_xz_face(point, x, y.place, z),
                          b = sr_curl_xz_face(point + SR_NOISE_STEP_Y, x, y.place - 1, z);
    return (sr_noise_sample){.dx = sr_lerp(a.dx, b.dx, y.share) * unit,
                             .dy = (sr_lerp(a.dy, b.dy, y.share) + (b.value - a.value) * y.rate) * unit};
}
