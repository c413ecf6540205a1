/* Particles are drawn over the volumes, so each gives up as much as the gas in front of it would hide. */
#include "draw/volume/volume.h"

enum { MOST_STEPS = 64, OPAQUE_DEPTH = 12 };

/* From a place along a unit vector, for so far. */
SR_INLINE float transmittance(const sr_volume *volume, sr_vec place, sr_vec way, float distance)
{
    const sr_medium *medium = &volume->medium;
    const sr_vec from = sr_medium_cell(medium, place), along = sr_mul(way, medium->per_cell);
    const sr_ray_span span =
        sr_ray_within(sr_box_first(medium->bounds), sr_box_last(medium->bounds), from, along, distance);
    const float cells = (span.leave - span.enter) * fabsf(medium->per_cell.x);
    if (!(cells > 0))
        return 1;
    const int steps = (int)sr_min(cells + 1, MOST_STEPS);
    const float step = cells / (float)steps, stride = (span.leave - span.enter) / (float)steps;
    sr_lattice_points points;
    for (int i = 0; i < ((steps + 15) & -16); i++)
        sr_lattice_points_set(&points, i, &medium->lattice,
                              sr_madd(from, along, span.enter + stride * ((float)i + 0.5f)));
    float depth = 0, fire = 0;
    for (int i = 0; i < steps && depth * step < OPAQUE_DEPTH; i++) {
        const sr_lattice_point at = sr_lattice_points_get(&points, i);
        depth += sr_trilinear(medium->depth, &medium->lattice, at);
        if (volume->fire_count)
            fire += sr_trilinear(volume->shine, &medium->lattice, at);
    }
    const float hidden = sr_fire_opacity(&volume->optics, sr_fire_on_film(fire * step, fire * step));
    return sr_lerp(1, sr_exp(-depth * step) * (1 - hidden), medium->weight);
}

SR_PUBLIC_KERNEL(sr_volumes_dim,
                 (const sr_volumes *volumes, const sr_view *view, const sr_sample *sample, sr_lanes *color),
                 (volumes, view, sample, color))
{
    for (int i = 0; volumes->count && i < sample->block.lanes; i++) {
        const sr_vec place = SR_LANE(sample->position, i), to_eye = sr_sub(view->eye, place);
        const sr_vec way = view->perspective ? sr_normalize(to_eye) : sr_scale(view->axes.z, -1);
        float through = 1;
        for (size_t k = 0; k < volumes->count && sample->shown[i] > 0; k++)
            through *= transmittance(volumes->all.items[k], place, way, view->perspective ? sr_length(to_eye) : 1e30f);
        for (int channel = 0; channel < 4; channel++)
            color[channel][i] *= through;
    }
}
