/* How specks and dashes share their light among four pixels along an axis. */
#pragma once

#include "base/maths.h"

/* Narrower than this, a moving speck would pulse as it crosses from pixel to pixel. */
#define SR_LEAST_VARIANCE 0.09f

/* The first of the four, for a centre that is not far outside the frame. */
SR_INLINE int sr_first_pixel(float centre)
{
    return (int)(centre + (16 - 1.5f)) - 16;
}

SR_INLINE float sr_bump_sharpness(float variance)
{
    return 1 / sqrtf(7 * sr_max(variance, SR_LEAST_VARIANCE));
}

/* The share of a (1 - x^2)^2 bump that lies left of x, less a half. */
SR_INLINE float sr_bump_share(float x)
{
    x = sr_clamp(x, -1, 1);
    const float square = x * x;
    return x * (15.0f / 16 + square * (-10.0f / 16 + square * (3.0f / 16)));
}

/* Fills lane i of four rows. The outer pixels take the tails, so the four always sum to `total`. */
SR_INLINE void sr_bump_spread(float centre, float sharpness, float total, float *weight, int stride, int i)
{
    const float border = (float)sr_first_pixel(centre) + 1 - centre;
    const float a = sr_bump_share(border * sharpness), b = sr_bump_share((border + 1) * sharpness),
                c = sr_bump_share((border + 2) * sharpness);
    weight[i] = (a + 0.5f) * total;
    weight[stride + i] = (b - a) * total;
    weight[2 * stride + i] = (c - b) * total;
    weight[3 * stride + i] = (0.5f - c) * total;
}

/* The bump peaks above a flat figure of the same spread, and nothing may cover more than all. */
#define SR_DEPOSIT(pixel, part, covers) \
    ((pixel) = (covers) ? (pixel) * (1 - sr_min((part)[3], 1)) + (part) / sr_max((part)[3], 1) : (pixel) + (part))
