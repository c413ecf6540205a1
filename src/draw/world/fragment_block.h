/* Pixels of one material, with the quick maths that shading them takes. */
#pragma once

#include "base/vector.h"
#include "value/block.h"

#include <stdbool.h>
#include <stddef.h>

/* Pixels side by side. Wider vectors than AVX2's would be put together in memory, a lane at a time. */
enum { SR_SPAN = 8 };
typedef float sr_span __attribute__((vector_size(SR_SPAN * sizeof(float)), aligned(4), may_alias));
#define SR_SPAN_PLACES ((sr_span){0, 1, 2, 3, 4, 5, 6, 7})

/* Writes whole spans, so it may overshoot by nearly one. */
SR_INLINE void sr_write_ramp(float *out, float start, float step, int count)
{
    sr_span places = SR_SPAN_PLACES;
    *(sr_span *)out = start + step * places;
    for (int first = SR_SPAN; first < count; first += SR_SPAN) {
        places += SR_SPAN;
        *(sr_span *)(out + first) = start + step * places;
    }
}

/* A run is written a whole vector at a time, so there is room to overshoot. */
typedef float sr_padded_lanes[SR_BLOCK + SR_LANE_STEP];

typedef struct {
    _Alignas(64) sr_padded_lanes x, y, depth, weight; /* attributes arrive multiplied by `weight` */
    sr_padded_lanes normal[3], color[3], alpha, uv[2];
    sr_padded_lanes uv_density;                    /* uv a unit */
    sr_padded_lanes position[3], to_eye[3], width; /* `width` is how much of the surface a pixel spans */
    sr_padded_lanes light[3];
    float extent[SR_BLOCK / SR_SPAN]; /* the square of each span's length; infinite unless it is straight */
    int lanes;
} sr_fragments;

/* From -0.5 to 0.5, for as long as floats have a fraction to speak of. */
SR_INLINE float sr_past_whole(float x)
{
    return x - ((x + 0x1.8p23f) - 0x1.8p23f);
}

/* Within 0.001 of the sine, at a third of its cost, for up to half a turn either way. */
SR_INLINE float sr_rough_sin_within(float turns)
{
    const float arch = turns * (8 - 16 * fabsf(turns));
    return arch * (0.776f + 0.224f * fabsf(arch));
}

SR_INLINE float sr_rough_sin_turns(float turns)
{
    return sr_rough_sin_within(sr_past_whole(turns));
}

/* 1 / sqrt(x) within 0.07%, by a step of Newton's method from a guess that halves the exponent. Dividing and taking
 * roots would hold up every loop here. */
SR_INLINE float sr_rough_per_root(float positive)
{
    const float guess = sr_from_bits(0x5f1ffff9 - (sr_bits(positive) >> 1));
    return 0.703952253f * guess * (2.38924456f - positive * guess * guess);
}

/* Its length is within a millionth of 1, as a small highlight needs. The zero vector stays zero. */
SR_INLINE sr_vec sr_quick_unit(sr_vec way)
{
    const float square = sr_dot(way, way), rough = sr_rough_per_root(square);
    return sr_scale(way, rough * (1.5f - 0.5f * square * rough * rough));
}
