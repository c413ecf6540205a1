/* A splat that has a shape is drawn 4x4 pixels at a time. A block may reach into the tile's rim. */
#pragma once

#include "draw/project/footprint.h"
#include "draw/splat/canvas.h"

/* Each lane's pixel in the block. In this order, the two of a pair of pixels are at the same place in the halves of a
 * vector of eight, from where they are spread over their channels soonest. */
static const float sr_lane_x[SR_LANE_STEP] = {0, 2, 0, 2, 1, 3, 1, 3, 0, 2, 0, 2, 1, 3, 1, 3},
                   sr_lane_y[SR_LANE_STEP] = {0, 0, 1, 1, 0, 0, 1, 1, 2, 2, 3, 3, 2, 2, 3, 3};

typedef float sr_eight_floats __attribute__((vector_size(32), may_alias));

/* Goes through the pairs of pixels in a block: those of lanes 8 * half + pair, and 4 more. */
#define SR_EACH_PAIR                                             \
    _Pragma("GCC unroll 2") for (int half = 0; half < 2; half++) \
        _Pragma("GCC unroll 4") for (int pair = 0; pair < 4; pair++)
#define SR_SPREAD(v, k) \
    ((sr_rgba_pair){(v)[k], (v)[k], (v)[k], (v)[k], (v)[(k) + 4], (v)[(k) + 4], (v)[(k) + 4], (v)[(k) + 4]})

SR_INLINE sr_rgba_pair *sr_pair_at(sr_rgba *corner, ptrdiff_t stride, int half, int pair)
{
    return (sr_rgba_pair *)(corner + (2 * half + pair / 2) * stride) + pair % 2;
}

SR_INLINE void sr_deposit_weights(sr_rgba *corner, ptrdiff_t stride, const float *weight, sr_rgba color, bool covers)
{
    const sr_eight_floats halves[2] = {((const sr_eight_floats *)weight)[0], ((const sr_eight_floats *)weight)[1]};
    SR_EACH_PAIR {
        sr_rgba_pair *pixels = sr_pair_at(corner, stride, half, pair), light = SR_PAIR_OF(color, color);
        if (covers)
            light -= *pixels * color[3];
        *pixels += light * SR_SPREAD(halves[half], pair);
    }
}

/* The pixels of the tile whose centres lie within `reach` of a place. */
SR_INLINE sr_rect sr_canvas_bounds(const sr_canvas *canvas, sr_vec2 middle, sr_vec2 reach)
{
    const float at[4] = {middle.x - reach.x, middle.y - reach.y, middle.x + reach.x, middle.y + reach.y};
    int side[4];
    SR_ONE_STEP
    for (int i = 0; i < 4; i++)
        side[i] = (int)sr_clamp(at[i] + 0.5f, -1, 1e6f);
    return sr_rect_meet((sr_rect){side[0], side[1], side[2], side[3]}, canvas->layer.rect);
}

/* The rows of blocks that hold a splat: the first starts at bounds.y0, and each runs from `left` to `right`. */
typedef struct {
    _Alignas(64) int left[SR_LANE_STEP], right[SR_LANE_STEP];
    sr_rect bounds;
} sr_block_rows;

_Static_assert(SR_TILE_HEIGHT <= 4 * SR_LANE_STEP, "a lane for each row of blocks");

/* For a figure that shows within `reach` along each of its axes, and within `radius`. It is held by its bounds, by a
 * circle, and by bands along two sides: its own or, if it is swept, those of its way. */
SR_INLINE void sr_find_rows(sr_block_rows *rows, const sr_canvas *canvas, const sr_footprint *on, sr_vec2 reach,
                            float radius, bool swept)
{
    const sr_vec2 one = sr_vec2_beside(swept ? on->sweep : on->down),
                  other = swept ? on->sweep : sr_vec2_beside(on->across);
    const sr_rgba x = {1, 0, one.x, other.x}, y = {0, 1, one.y, other.y};
    sr_rgba far, slope, half;
    for (int i = 0; i < 4; i++) {
        const float across = fabsf(x[i] * on->across.x + y[i] * on->across.y),
                    down = fabsf(x[i] * on->down.x + y[i] * on->down.y);
        far[i] = sr_min(across * reach.x + down * reach.y, radius * sqrtf(across * across + down * down)) +
                 (swept ? fabsf(x[i] * on->sweep.x + y[i] * on->sweep.y) / 2 : 0);
        const float per_x = 1 / sr_max(fabsf(x[i]), 1e-4f * fabsf(y[i]));
        slope[i] = copysignf(per_x, x[i]) * -y[i];
        half[i] = (far[i] + 1.55f * fabsf(y[i])) * per_x;
    }
    const sr_rect bounds = rows->bounds = sr_canvas_bounds(canvas, on->middle, (sr_vec2){far[0], far[1]});
    if (bounds.x1 - bounds.x0 <= 8) {
        for (int i = 0; i < SR_LANE_STEP; i++)
            rows->left[i] = bounds.x0, rows->right[i] = bounds.x1;
        return;
    }
    const float top = (float)bounds.y0 + 2 - on->middle.y, origin = on->middle.x + 0.5f;
    const float circle = swept ? 1e30f
                               : radius * radius *
                                     (sr_max(sr_vec2_dot(on->across, on->across), sr_vec2_dot(on->down, on->down)) +
                                      fabsf(sr_vec2_dot(on->across, on->down)));
    SR_ONE_STEP
    for (int i = 0; i < SR_LANE_STEP; i++) {
        const float dy = top + 4 * (float)i, nearest = sr_max(fabsf(dy) - 1.5f, 0),
                    chord = sqrtf(sr_max(circle - nearest * nearest, 0));
        const float left = sr_max(sr_max(slope[2] * dy - half[2], slope[3] * dy - half[3]), -chord),
                    right = sr_min(sr_min(slope[2] * dy + half[2], slope[3] * dy + half[3]), chord);
        rows->left[i] = (int)sr_clamp(origin + left, (float)bounds.x0, 1e6f);
        rows->right[i] = (int)sr_clamp(origin + right, -1, (float)bounds.x1);
    }
}

/* Goes through them, with `left` and `top` as each one's first pixel. */
#define SR_EACH_BLOCK(rows)                                                            \
    for (int row = 0, top = (rows).bounds.y0; top < (rows).bounds.y1; row++, top += 4) \
        for (int left = (rows).left[row], right = (rows).right[row]; left < right; left += 4)

/* Multiplies each lane by what shows of it among objects. The slope is in pixels, and `corner` is the offset of the
 * block's first pixel from the splat's middle. */
SR_INLINE void sr_hide_block(float *weight, const sr_canvas *canvas, int index, sr_distance distance, sr_vec2 corner)
{
    const float receding = canvas->view->perspective ? 1 / distance.depth : 0;
    _Alignas(64) float shown[SR_LANE_STEP];
    for (int y = 0; y < 4; y++) {
        SR_ONE_STEP
        for (int x = 0; x < 4; x++) {
            const float gain = distance.slope.x * (corner.x + (float)x) + distance.slope.y * (corner.y + (float)y);
            const float depth = distance.depth + gain / sr_max(1 - gain * receding, 0.01f);
            shown[4 * y + x] = sr_canvas_visibility(canvas, index + y * SR_TILE_STRIDE + x, depth, distance.per_soft);
        }
    }
    for (int half = 0; half < 2; half++) {
        const sr_eight_floats s = ((sr_eight_floats *)shown)[half];
        ((sr_eight_floats *)weight)[half] *= (sr_eight_floats){s[0], s[2], s[4], s[6], s[1], s[3], s[5], s[7]};
    }
}

/* The disc that the lens makes of a figure whose mean is 1, as GL's shaders have it. */
SR_INLINE float sr_bokeh_weight(float radius_squared, float rim)
{
    const float inside = sr_smoothstep((1 - sqrtf(radius_squared)) * (0.5f / rim));
    return inside * (1 / (SR_PI / 4 * ((1 - rim) * (1 - rim) + rim * rim / 5)));
}
