#include "draw/light/medium.h"

/* A sun is a lamp this many cells away. */
#define SUN_DISTANCE 1e5f

static sr_vec lamp_cell(const sr_medium *medium, const sr_lamp *lamp)
{
    return lamp->sun ? sr_scale(sr_normalize(sr_mul(lamp->place, medium->per_cell)), SUN_DISTANCE)
                     : sr_medium_cell(medium, lamp->place);
}

/* The index along one axis that is `nth` in an order that goes outward from the lamp. */
static int outward(sr_box box, int axis, sr_vec lamp, int nth)
{
    const int start =
        (int)sr_round(sr_clamp(sr_component(lamp, axis), (float)box.low[axis], (float)box.high[axis] - 1));
    return start + nth < box.high[axis] ? start + nth : box.high[axis] - 1 - nth;
}

/* Each cell takes its light from its three neighbours toward the lamp, by how nearly it lies along each axis. That
 * blurs a shadow as it lengthens, as a broad lamp would. */
SR_KERNEL(sweep_row, (const sr_medium *medium, sr_vec lamp, int y, int z, float *reached),
          (medium, lamp, y, z, reached))
{
    const int first = medium->bounds.low[0], count = sr_box_width(medium->bounds),
              row = sr_lattice_index(&medium->lattice, first, y, z);
    const float dy = lamp.y - (float)y, dz = lamp.z - (float)z, wy = sr_max(fabsf(dy) - 0.5f, 0),
                wz = sr_max(fabsf(dz) - 0.5f, 0);
    float *own = reached + row;
    const float *depth = medium->depth + row, *above = own + (dy < 0 ? -1 : 1) * medium->lattice.step[1],
                *beside = own + (dz < 0 ? -1 : 1) * medium->lattice.step[2];
    float across[SR_LATTICE_POINTS] = {0}, along[SR_LATTICE_POINTS] = {0};
    for (int i = 0; i < count; i++) {
        const float wx = sr_max(fabsf(lamp.x - (float)(first + i)) - 0.5f, 0), sum = wx + wy + wz;
        const float share = 1 / sr_max(sum, 1e-6f), length = sqrtf(wx * wx + wy * wy + wz * wz) * share;
        const float kept = sr_exp(-0.25f * depth[i] * length) * share;
        across[i] = sr_select(sum > 1e-6f, (wy * above[i] + wz * beside[i]) * kept + 1e-9f, 1);
        along[i] = wx * kept;
    }
    const int start = outward(medium->bounds, 0, lamp, 0) - first;
    const bool rising = lamp.x < (float)(first + count) - 0.5f;
    float last = 1;
    for (int i = start; rising && i < count; i++)
        own[i] = last = across[i] + along[i] * last;
    last = rising ? own[start] : 1;
    for (int i = start - rising; i >= 0; i--)
        own[i] = last = across[i] + along[i] * last;
}

void sr_medium_sweep(const sr_medium *medium, const sr_lamp *lamp, float *reached)
{
    const sr_box box = medium->bounds, rim = sr_box_grown(box, 1);
    const sr_vec place = lamp_cell(medium, lamp);
    SR_EACH_ROW (rim, y, z)
        for (int x = rim.low[0]; x < rim.high[0]; x++)
            reached[sr_lattice_index(&medium->lattice, x, y, z)] = 1;
    SR_EACH_ROW (box, y, z)
        sweep_row(medium, place, outward(box, 1, place, y - box.low[1]), outward(box, 2, place, z - box.low[2]),
                  reached);
}

/* A place outside has the light of the cell where its way to the lamp first enters. */
SR_PUBLIC_KERNEL(sr_medium_shade,
                 (const sr_medium *medium, const float *reached, const sr_lamp *lamp, float scattered,
                  const float *const place[3], int count, float *restrict lit),
                 (medium, reached, lamp, scattered, place, count, lit))
{
    const sr_medium self = *medium;
    const sr_vec target = lamp_cell(medium, lamp), low = sr_box_first(self.bounds), high = sr_box_last(self.bounds);
    const float parallax = !lamp->sun;
    sr_lattice_points points;
    _Alignas(64) sr_lanes root;
    int any = 0;
    for (int i = 0; i < count; i++) {
        const sr_vec from = sr_medium_cell(&self, SR_LANE(place, i)), way = sr_madd(target, from, -parallax);
        const sr_ray_span span = sr_ray_within(low, high, from, way, 1);
        sr_lattice_points_set(&points, i, &self.lattice, sr_madd(from, way, span.enter));
        root[i] = sr_select(span.enter < span.leave, 0, 1);
        any |= span.enter < span.leave;
    }
    if (!any)
        return;
    for (int i = 0; i < count; i++)
        if (root[i] == 0)
            root[i] = sr_trilinear(reached, &self.lattice, sr_lattice_points_get(&points, i));
    for (int i = 0; i < count; i++)
        lit[i] *= sr_lerp(1, sr_lerp((root[i] * root[i]) * (root[i] * root[i]), root[i], scattered), self.weight);
}
