#include "draw/project/project.h"

#include "draw/aov/aov_particles.h"
#include "draw/figure/look_keys.h"
#include "draw/light/lighting.h"
#include "draw/matte/mask.h"
#include "draw/project/classify.h"
#include "draw/project/facing.h"
#include "draw/volume/volume.h"

SR_KERNEL(shade,
          (const sr_look *look, const sr_sample *restrict sample, const sr_lanes *restrict written,
           sr_lanes *restrict color),
          (look, sample, written, color))
{
    const int lanes = sample->block.lanes, power = look->blend.color_power;
    sr_lanes gain;
    sr_eval(&look->intensity, &sample->block, &gain);
    const float covers = look->blend.class != SR_BLEND_ADD;
    for (int i = 0; i < lanes; i++) {
        const float alpha = sample->alpha[i];
        gain[i] *= (power > 0 ? alpha : 1) * (power > 1 ? alpha : 1);
        color[3][i] = alpha * covers;
    }
    for (int channel = 0; channel < 3; channel++)
        if (look->linear)
            for (int i = 0; i < lanes; i++)
                color[channel][i] = sr_srgb_to_linear(sr_clamp(written[channel][i], 0, 1000)) * gain[i];
        else
            for (int i = 0; i < lanes; i++)
                color[channel][i] = sr_clamp(written[channel][i], 0, 1) * gain[i];
}

SR_KERNEL(illuminate,
          (const sr_shot *shot, const sr_look *look, const sr_sample *restrict sample, sr_lanes *restrict color,
           sr_lanes *restrict light_from),
          (shot, look, sample, color, light_from))
{
    sr_lanes light[3], from[3];
    sr_lighting_on_particles(shot->lighting, sample, sr_look_near_side(look), light, from);
    const sr_basis axes = shot->view.axes;
    for (int i = 0, lanes = sample->block.lanes; i < lanes; i++) {
        SR_SET_LANE(color, i, sr_mul(SR_LANE(color, i), SR_LANE(light, i)));
        SR_SET_LANE(light_from, i, sr_unrotate(axes, SR_LANE(from, i)));
    }
}

/* How much of a particle is nearer than a front's matte. A soft one passes through by degrees, so that it cannot pop.
 */
SR_INLINE float share_in_front(const sr_projecting *job, const sr_sample *sample, int i)
{
    const sr_shot *shot = job->shot;
    const float depth = sr_dot(sr_sub(SR_LANE(sample->position, i), shot->view.eye), shot->view.axes.z),
                thickness = (float)job->look->soft * sample->size[0][i];
    return sr_clamp(0.5f + (shot->front_of->distance - depth) / sr_max(thickness, 1e-9f), 0, 1);
}

SR_KERNEL(fade_behind, (const sr_projecting *job, const sr_sample *restrict sample, sr_lanes *restrict color),
          (job, sample, color))
{
    for (int i = 0, lanes = sample->block.lanes; i < lanes; i++) {
        const float share = share_in_front(job, sample, i);
        for (int channel = 0; channel < 4; channel++)
            color[channel][i] *= share;
    }
}

SR_KERNEL(drop_behind, (const sr_projecting *job, sr_sample *restrict sample), (job, sample))
{
    for (int i = 0, lanes = sample->block.lanes; i < lanes; i++)
        sample->shown[i] = share_in_front(job, sample, i) > 0 ? sample->shown[i] : 0;
}

void sr_projection_tint(const sr_projecting *job, const sr_sample *sample, const sr_lanes *written, sr_lanes *color,
                        sr_lanes *light_from)
{
    shade(job->look, sample, written, color);
    if (job->look->lit && !job->look->aov)
        illuminate(job->shot, job->look, sample, color, light_from);
    sr_volumes_dim(job->shot->volumes, &job->shot->view, sample, color);
    if (job->shot->front_of && job->look->figure != &sr_figure_model)
        fade_behind(job, sample, color);
}

SR_KERNEL(size_and_turn,
          (const sr_projecting *job, const sr_emitter *emitter, const sr_sample *restrict sample,
           sr_projection *restrict out),
          (job, emitter, sample, out))
{
    const sr_look *look = job->look;
    const sr_view view = job->shot->view;
    const int lanes = sample->block.lanes;
    const float aspect = emitter->size.width == 1 ? (float)look->aspect : 1;
    sr_lanes width, height;
    for (int i = 0; i < lanes; i++) {
        width[i] = sample->size[0][i] * out->magnify[i];
        height[i] = sample->size[1][i] * out->magnify[i] * aspect;
    }
    if (look->figure->sized_in_pixels) {
        sr_eval(&look->pixels, &sample->block, &width);
        for (int i = 0; i < lanes; i++)
            height[i] = width[i] *= view.pixel;
    }
    if (sr_value_is(&emitter->angle, 0) && !emitter->spin.width)
        for (int i = 0; i < lanes; i++)
            sr_projection_turn(out, i, width[i], height[i], 1, 0);
    else
        for (int i = 0; i < lanes; i++) {
            const float turns = fabsf(sample->angle[i]) < INFINITY ? view.turn * sample->angle[i] / 360 : 0;
            sr_projection_turn(out, i, width[i], height[i], sr_cos_turns(turns), sr_sin_turns(turns));
        }
}

/* The blur is centred on the frame's time, except that it cannot reach back before the particle's birth. */
SR_KERNEL(sweep, (const sr_shot *shot, float pace, const sr_sample *restrict sample, sr_projection *restrict out),
          (shot, pace, sample, out))
{
    const sr_view later = shot->later;
    const float shutter = shot->shutter, longest = (float)(shot->grid.width + shot->grid.height);
    for (int i = 0, lanes = sample->block.lanes; i < lanes; i++) {
        float magnify = 0;
        const sr_vec seen =
            sr_project(&later, sr_madd(SR_LANE(sample->position, i), SR_LANE(sample->velocity, i), shutter), &magnify);
        /* The speed on the screen now, which is less than the mean for something that rushes at the camera. */
        const float now = sr_min(out->magnify[i] / magnify, 2);
        const float x = (seen.x - out->x[i]) * now, y = (seen.y - out->y[i]) * now, length = sqrtf(x * x + y * y);
        const float held = length < 1e18f ? longest / sr_max(length, longest) : 0;
        const float ahead = sr_max(0.5f - sample->age[i] / (shutter * pace), 0);
        out->sweep[0][i] = held > 0 ? x * held : 0;
        out->sweep[1][i] = held > 0 ? y * held : 0;
        out->x[i] += out->sweep[0][i] * ahead;
        out->y[i] += out->sweep[1][i] * ahead;
    }
}

SR_PUBLIC_KERNEL(sr_projection_place,
                 (const sr_shot *shot, float pace, const sr_sample *restrict sample, sr_projection *restrict out),
                 (shot, pace, sample, out))
{
    const sr_view view = shot->view;
    const int lanes = sample->block.lanes;
    for (int i = 0; i < lanes; i++) {
        float magnify = 0;
        const sr_vec seen = sr_project(&view, SR_LANE(sample->position, i), &magnify);
        out->x[i] = seen.x;
        out->y[i] = seen.y;
        out->depth[i] = seen.z;
        out->magnify[i] = magnify;
        out->sweep[0][i] = out->sweep[1][i] = out->defocus[i] = 0;
    }
    for (int i = 0; view.aperture > 0 && i < lanes; i++)
        out->defocus[i] = sr_defocus(&view, out->depth[i]);
    if (shot->shutter > 0)
        sweep(shot, pace, sample, out);
}

void sr_project_slice(const sr_projecting *job, const sr_slice *slice)
{
    const sr_shot *shot = job->shot;
    const sr_look *look = job->look;
    sr_sample sample;
    sr_projection out;
    if (!sr_slice_sample(slice, &sample))
        return;
    for (int i = 0; sr_shot_clips(shot) && i < sample.block.lanes; i++)
        sample.shown[i] = sr_clip_distance(shot->clip, SR_LANE(sample.position, i)) >= 0 ? sample.shown[i] : 0;
    if (shot->front_of && !look->figure->emit)
        drop_behind(job, &sample);
    sr_projection_tint(job, &sample, sample.color, out.color, out.light_from);
    for (int i = 0; look->aov && i < sample.block.lanes; i++)
        SR_SET_LANE(out.light_from, i, sr_vec_splat(0));
    sr_projection_place(shot, slice->pace, &sample, &out);
    size_and_turn(job, slice->source->emitter, &sample, &out);
    if (look->flipbook.atlas)
        sr_flipbook_turn(look, slice, &sample, &out);
    if (look->along.width)
        sr_facing_point(job, slice, &sample, &out);
    if (look->facing.width && !look->figure->tumbles)
        sr_facing_apply(job, slice, &sample, &out);
    if (look->figure->arrange)
        look->figure->arrange(job, slice, &sample, &out);
    if (look->figure->emit) {
        look->figure->emit(job, slice, &sample, &out);
        return;
    }
    sr_projection_finish(job, &sample, &out);
    if (sr_look_is_oriented(look))
        sr_facing_warp(job, sample.block.lanes, &out);
    sr_classify(job, &sample, &out, slice->batch->count);
}
