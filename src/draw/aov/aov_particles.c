#include "draw/aov/aov_particles.h"

#include "draw/aov/aov_values.h"
#include "draw/light/lighting.h"
#include "draw/project/facing.h"
#include "draw/world/atmosphere.h"

/* Of a figure that lies in a plane, on the side that is seen. */
SR_INLINE sr_vec plane_normal(const sr_view *view, const sr_projection *in, int i)
{
    const sr_vec ray = sr_ray_to(view, in, i);
    const float x = in->tilt[1][i] * in->magnify[i], y = in->tilt[2][i] * in->magnify[i];
    return sr_normalize((sr_vec){x, y, -1 - x * ray.x - y * ray.y});
}

/* As in a transparent clip, what covers is light as far as it is brighter than white. Lit things are black here. */
SR_KERNEL(keep_emission, (int lanes, sr_projection *restrict out), (lanes, out))
{
    for (int i = 0; i < lanes; i++) {
        const sr_vec color = SR_LANE(out->color, i);
        SR_SET_LANE(out->color, i,
                    sr_scale(color, sr_max(1 - out->color[3][i] / sr_max(sr_vec_extent(color), 1e-20f), 0)));
    }
}

SR_KERNEL(paint_values, (const sr_projecting *job, const sr_sample *restrict sample, sr_projection *restrict out),
          (job, sample, out))
{
    const sr_aov_view seen = sr_aov_view_of(job->shot);
    const sr_look *look = job->look;
    const bool oriented = sr_look_is_oriented(look) && !look->figure->emit;
    const int lanes = sample->block.lanes;
    _Alignas(64) sr_lanes values[3], from[3];
    if (sr_aov_is_six_way(seen.aov))
        sr_lighting_on_particles(job->shot->lighting, sample, sr_look_near_side(look), values, from);
    else if (seen.aov == SR_AOV_DEPTH)
        for (int i = 0; i < lanes; i++)
            SR_SET_LANE(values, i, sr_aov_depth(&seen, SR_LANE(sample->position, i)));
    else if (seen.aov == SR_AOV_MOTION)
        for (int i = 0; i < lanes; i++)
            SR_SET_LANE(values, i,
                        sr_aov_motion(&seen, SR_LANE(sample->position, i),
                                      sr_scale(SR_LANE(sample->velocity, i), seen.frame_seconds)));
    else /* A figure that faces the camera is shaded as a ball. */
        for (int i = 0; i < lanes; i++)
            SR_SET_LANE(values, i, oriented ? sr_aov_normal(plane_normal(&seen.view, out, i)) : sr_vec_splat(1));
    for (int i = 0; look->figure->tumbles && sr_aov_is_six_way(seen.aov) && i < lanes; i++) {
        const sr_vec lambert = sr_mul(plane_normal(&seen.view, out, i), sr_six_way_signs(seen.aov));
        SR_SET_LANE(values, i, sr_mul(SR_LANE(values, i), sr_vec_max(lambert, sr_scale(lambert, -SR_TRANSLUCENCY))));
    }
    for (int i = 0; i < lanes; i++) {
        const float weight = sr_min(look->adds_light ? sr_vec_extent(SR_LANE(out->color, i)) : out->color[3][i], 1);
        SR_SET_LANE(out->color, i, sr_scale(SR_LANE(values, i), weight));
        out->color[3][i] = weight;
    }
}

void sr_projection_finish(const sr_projecting *job, const sr_sample *sample, sr_projection *projection)
{
    const sr_aov aov = job->shot->scene->aov;
    if (aov == SR_BEAUTY)
        sr_fog_particles(job, sample, projection);
    else if (aov == SR_AOV_EMISSION)
        keep_emission(sample->block.lanes, projection);
    else
        paint_values(job, sample, projection);
}
