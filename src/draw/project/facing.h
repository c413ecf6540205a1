/* Flat figures that lie in a plane of the scene's, and so are foreshortened. */
#pragma once

#include "draw/project/projection.h"

/* Of the light on one side of a card, the share that shows through on the other. */
#define SR_TRANSLUCENCY 0.45f

/* The unit vectors that `draw.facing` or `draw.along` asks for, in the scene's space. */
void sr_facing_ways(const sr_value *value, const sr_slice *slice, const sr_sample *sample, sr_lanes *ways);

/* Turns a block's figures to face along those normals. */
void sr_facing_apply(const sr_projecting *job, const sr_slice *slice, const sr_sample *sample, sr_projection *out);

/* Last of all, gives oriented figures their perspective: each that it visibly bends becomes a frame and an sr_warp. */
void sr_facing_warp(const sr_projecting *job, int lanes, sr_projection *out);

/* Turns a block's figures on the screen until their tops point the way of `draw.along`. */
void sr_facing_point(const sr_projecting *job, const sr_slice *slice, const sr_sample *sample, sr_projection *out);

/* The way from the eye to a particle, as right, down and ahead, and 1 ahead. */
SR_INLINE sr_vec sr_ray_to(const sr_view *view, const sr_projection *out, int i)
{
    const float spread = view->perspective ? 1 / view->focal : 0;
    return (sr_vec){(out->x[i] - view->centre_x) * spread, (out->y[i] - view->centre_y) * spread, 1};
}

/* Takes particle i from facing the camera to lying in the xy plane of `axes`. Its depth becomes a little less than that
 * of its nearest point, so that a surface which it lies on does not hide it where it is too thin for its tilt to count.
 */
SR_INLINE void sr_orient(const sr_view *view, bool round, sr_basis axes, sr_projection *out, int i)
{
    const sr_vec ray = sr_ray_to(view, out, i), right = sr_unrotate(view->axes, axes.x),
                 below = sr_scale(sr_unrotate(view->axes, axes.y), view->turn);
    const float flip = view->handedness, depth = out->depth[i], ahead = view->perspective ? sr_max(depth, 1e-9f) : 0;
    const sr_vec a = sr_madd(sr_scale(right, out->across[0][i]), below, out->across[1][i]),
                 d = sr_scale(sr_madd(sr_scale(right, out->down[0][i]), below, out->down[1][i]), flip);
    const sr_vec2 across = {a.x - ray.x * a.z, a.y - ray.y * a.z}, down = {d.x - ray.x * d.z, d.y - ray.y * d.z};
    sr_vec2 slope = sr_vec2_scale((sr_vec2){a.z, d.z}, 1 / out->magnify[i]);
    /* A figure that passes the eye counts as one that nearly does. */
    slope = sr_vec2_scale(slope, ahead > 0 ? sr_min(0.95f * ahead / sr_vec2_length(slope), 1) : 1);
    const sr_vec2 slant = sr_vec2_scale(slope, ahead > 0 ? 1 / ahead : 0);

    const float reach = round ? sr_vec2_length(slope) : fabsf(slope.x) + fabsf(slope.y);
    /* Hiding looks at the neighbouring pixels too, so the margin is what its depth changes by in one, at the far side.
     */
    const float longer = sr_max(sr_vec2_length(across), sr_vec2_length(down)), lean = sr_vec2_length(slant);
    const float step = longer / sr_max(fabsf(sr_vec2_cross(across, down)), 1e-12f) * (1 + lean) / (1 - lean);
    const float nearest = depth - reach * (1.02f + sr_min(1.5f * step, 0.5f)) - 1e-4f * ahead;
    out->depth[i] = ahead > 0 ? sr_max(nearest, sr_min(depth, 2 * SR_NEAREST)) : nearest;
    const sr_vec normal = sr_cross(right, below);
    const float toward = sr_dot(normal, ray) * out->magnify[i];
    const sr_vec2 steep = sr_vec2_scale((sr_vec2){normal.x, normal.y}, fabsf(toward) > 1e-12f ? -1 / toward : 0);
    out->tilt[0][i] = depth;
    out->tilt[1][i] = steep.x;
    out->tilt[2][i] = steep.y;
    out->across[0][i] = across.x;
    out->across[1][i] = across.y;
    out->down[0][i] = down.x;
    out->down[1][i] = down.y;
}
