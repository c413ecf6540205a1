#include "draw/project/facing.h"

/* A figure that perspective bends by less than this, in pixels, is only foreshortened. */
#define LEAST_BEND 0.25f
/* One that reaches more than this share of the way to the eye has no frame smaller than the screen. */
#define NEARLY_PASSING 0.95f
/* Tumbling hides a slight perspective, and cards come in crowds, so theirs fades in from this share to twice as much.
 */
#define SLIGHTEST_TUMBLING 0.08f

SR_KERNEL(normalise, (sr_lanes *restrict normals, int lanes, float up), (normals, lanes, up))
{
    for (int i = 0; i < lanes; i++) {
        const sr_vec way = {normals[0][i], normals[1][i] * up, normals[2][i]};
        const float length = sr_length(way);
        SR_SET_LANE(normals, i,
                    sr_select_vec((length > 1e-12f) & (length < 1e18f), sr_normalize(way), (sr_vec){0, 0, 1}));
    }
}

void sr_facing_ways(const sr_value *value, const sr_slice *slice, const sr_sample *sample, sr_lanes *ways)
{
    sr_eval(value, &sample->block, ways);
    normalise(ways, sample->block.lanes, slice->source->instance->flipped ? -1 : 1);
}

SR_KERNEL(orient_all, (const sr_projecting *job, sr_lanes *restrict normals, int lanes, sr_projection *restrict out),
          (job, normals, lanes, out))
{
    const sr_view view = job->shot->view;
    const bool round = job->look->figure->round;
    for (int i = 0; i < lanes; i++)
        sr_orient(&view, round, sr_basis_around(SR_LANE(normals, i)), out, i);
}

void sr_facing_apply(const sr_projecting *job, const sr_slice *slice, const sr_sample *sample, sr_projection *out)
{
    sr_lanes normals[3];
    sr_facing_ways(&job->look->facing, slice, sample, normals);
    orient_all(job, normals, sample->block.lanes, out);
}

/* A circle becomes an ellipse, which a circle in q holds, so that a round figure stays within its sprite's circle. */
static sr_warp frame_circle(sr_vec2 slant)
{
    const float gain = 1 / (1 - sr_vec2_dot(slant, slant));
    return (sr_warp){slant, sr_vec2_scale(slant, -gain), {gain, gain}};
}

static sr_warp frame_square(sr_vec2 slant)
{
    const sr_vec2 room = {1 - fabsf(slant.y), 1 - fabsf(slant.x)};
    const sr_vec2 low = {-1 / (room.x - slant.x), -1 / (room.y - slant.y)},
                  high = {1 / (room.x + slant.x), 1 / (room.y + slant.y)};
    return (sr_warp){slant, {(high.x + low.x) / 2, (high.y + low.y) / 2}, {(high.x - low.x) / 2, (high.y - low.y) / 2}};
}

static sr_warp frame_screen(sr_vec2 slant, sr_vec2 middle, sr_vec2 across, sr_vec2 down, sr_grid screen)
{
    const float area = sr_max(fabsf(sr_vec2_cross(across, down)), 1e-12f);
    sr_vec2 most = {0, 0};
    for (int corner = 0; corner < 4; corner++) {
        const sr_vec2 to = {(corner & 1 ? (float)screen.width : 0) - middle.x,
                            (corner & 2 ? (float)screen.height : 0) - middle.y};
        most =
            (sr_vec2){sr_max(most.x, fabsf(sr_vec2_cross(to, down))), sr_max(most.y, fabsf(sr_vec2_cross(across, to)))};
    }
    /* Half as much again, so that the screen lies within the frame's circle too. */
    return (sr_warp){slant, .half = sr_vec2_scale(most, 1.5f / area)};
}

static void enframe(sr_projection *out, int i, sr_warp warp)
{
    const sr_vec2 across = {out->across[0][i], out->across[1][i]}, down = {out->down[0][i], out->down[1][i]};
    const sr_vec2 shift = sr_vec2_along(sr_vec2_scale(across, warp.middle.x), down, warp.middle.y);
    const sr_depth_plane at_middle = {out->tilt[0][i], {out->tilt[1][i], out->tilt[2][i]}},
                         tilt = sr_depth_plane_further(at_middle, sr_vec2_dot(at_middle.slope, shift), true);
    out->x[i] += shift.x;
    out->y[i] += shift.y;
    for (int axis = 0; axis < 2; axis++) {
        out->across[axis][i] *= warp.half.x;
        out->down[axis][i] *= warp.half.y;
    }
    SR_SET_LANE(out->tilt, i, ((sr_vec){tilt.depth, tilt.slope.x, tilt.slope.y}));
    const float numbers[] = {warp.slant.x, warp.slant.y, warp.middle.x, warp.middle.y, warp.half.x, warp.half.y};
    for (size_t number = 0; number < SR_COUNT(numbers); number++)
        out->warp[number][i] = numbers[number];
}

void sr_facing_warp(const sr_projecting *job, int lanes, sr_projection *out)
{
    const sr_figure *figure = job->look->figure;
    memset(out->warp, 0, sizeof out->warp);
    /* A streak's ends are projected one by one. */
    if (!job->shot->view.perspective || figure->streak)
        return;
    for (int i = 0; i < lanes; i++) {
        const sr_vec2 across = {out->across[0][i], out->across[1][i]}, down = {out->down[0][i], out->down[1][i]};
        const sr_vec2 slope = sr_vec2_scale((sr_vec2){out->tilt[1][i], out->tilt[2][i]}, 1 / out->tilt[0][i]),
                      whole = {sr_vec2_dot(slope, across), sr_vec2_dot(slope, down)};
        const float whole_reach = figure->round ? sr_vec2_length(whole) : fabsf(whole.x) + fabsf(whole.y);
        const float share = figure->tumbles ? sr_clamp(whole_reach / SLIGHTEST_TUMBLING - 1, 0, 1) : 1,
                    reach = whole_reach * share;
        const sr_vec2 slant = sr_vec2_scale(whole, share);
        if (!(reach * sr_max(sr_vec2_length(across), sr_vec2_length(down)) > LEAST_BEND))
            continue;
        enframe(out, i,
                reach > NEARLY_PASSING
                    ? frame_screen(slant, (sr_vec2){out->x[i], out->y[i]}, across, down, job->shot->grid)
                : figure->round ? frame_circle(slant)
                                : frame_square(slant));
    }
}

SR_KERNEL(point_all, (const sr_view *seen, sr_lanes *restrict ways, int lanes, sr_projection *restrict out),
          (seen, ways, lanes, out))
{
    const sr_view view = *seen;
    for (int i = 0; i < lanes; i++) {
        const sr_vec ray = sr_ray_to(&view, out, i), way = sr_unrotate(view.axes, SR_LANE(ways, i));
        const sr_vec2 top = {way.x - ray.x * way.z, way.y - ray.y * way.z};
        const float length = sr_vec2_length(top), inverse = 1 / sr_max(length, 1e-6f);
        const float cosine = length > 1e-6f ? -top.y * inverse : 1, sine = length > 1e-6f ? top.x * inverse : 0;
        const sr_vec2 across = {out->across[0][i], out->across[1][i]}, down = {out->down[0][i], out->down[1][i]};
        out->across[0][i] = across.x * cosine - across.y * sine;
        out->across[1][i] = across.x * sine + across.y * cosine;
        out->down[0][i] = down.x * cosine - down.y * sine;
        out->down[1][i] = down.x * sine + down.y * cosine;
    }
}

void sr_facing_point(const sr_projecting *job, const sr_slice *slice, const sr_sample *sample, sr_projection *out)
{
    sr_lanes ways[3];
    sr_facing_ways(&job->look->along, slice, sample, ways);
    point_all(&job->shot->view, ways, sample->block.lanes, out);
}
