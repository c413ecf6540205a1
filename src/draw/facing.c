#include "draw/facing.h"

SR_KERNEL(normalise, (sr_lanes *restrict normals, int lanes, float up), (normals, lanes, up))
{
    for (int i = 0; i < lanes; i++) {
        const sr_vec way = {normals[0][i], normals[1][i] * up, normals[2][i]};
        const float length = sr_length(way);
        SR_SET_LANE(normals, i, sr_choose((length > 1e-12f) & (length < 1e18f), sr_unit(way), (sr_vec){0, 0, 1}));
    }
}

static void find_ways(const sr_value *value, const sr_slice *slice, const sr_sample *sample, sr_lanes *ways)
{
    sr_eval(value, &sample->block, ways);
    normalise(ways, sample->block.lanes, slice->source->performance->flipped ? -1 : 1);
}

void sr_facing_normals(const sr_look *look, const sr_slice *slice, const sr_sample *sample, sr_lanes *normals)
{
    find_ways(&look->facing, slice, sample, normals);
}

SR_KERNEL(lay_all, (const sr_projecting *job, sr_lanes *restrict normals, int lanes, sr_projection *restrict out),
          (job, normals, lanes, out))
{
    const sr_view view = job->shot->view;
    const bool mirrored = job->shot->mirrored, round = job->look->figure->round;
    for (int i = 0; i < lanes; i++)
        sr_lay(&view, mirrored, round, sr_basis_around(SR_LANE(normals, i)), out, i);
}

void sr_facing_apply(const sr_projecting *job, const sr_slice *slice, const sr_sample *sample, sr_projection *out)
{
    sr_lanes normals[3];
    sr_facing_normals(job->look, slice, sample, normals);
    lay_all(job, normals, sample->block.lanes, out);
}

SR_KERNEL(point_all, (const sr_view *seen, sr_lanes *restrict ways, int lanes, sr_projection *restrict out),
          (seen, ways, lanes, out))
{
    const sr_view view = *seen;
    for (int i = 0; i < lanes; i++) {
        const sr_vec ray = sr_ray_to(&view, out, i), way = sr_turn_back(view.axes, SR_LANE(ways, i));
        const sr_plane top = {way.x - ray.x * way.z, way.y - ray.y * way.z};
        const float length = sr_plane_length(top), inverse = 1 / sr_max(length, 1e-6f);
        const float cosine = length > 1e-6f ? -top.y * inverse : 1, sine = length > 1e-6f ? top.x * inverse : 0;
        const sr_plane across = {out->across[0][i], out->across[1][i]}, down = {out->down[0][i], out->down[1][i]};
        out->across[0][i] = across.x * cosine - across.y * sine;
        out->across[1][i] = across.x * sine + across.y * cosine;
        out->down[0][i] = down.x * cosine - down.y * sine;
        out->down[1][i] = down.x * sine + down.y * cosine;
    }
}

void sr_facing_point(const sr_projecting *job, const sr_slice *slice, const sr_sample *sample, sr_projection *out)
{
    sr_lanes ways[3];
    find_ways(&job->look->along, slice, sample, ways);
    point_all(&job->shot->view, ways, sample->block.lanes, out);
}
