#include "draw/world/atmosphere.h"

#include "draw/light/lamp.h"
#include "draw/world/fragment_block.h"

const sr_key sr_sky_keys[] = {
    {"top", SR_COLOR, offsetof(sr_sky, top), SR_OVER_TIME, .help = "the colour straight up"},
    {"horizon", SR_COLOR, offsetof(sr_sky, horizon), SR_OVER_TIME, .help = "by default the same as `top`"},
    {"bottom", SR_COLOR, offsetof(sr_sky, bottom), SR_OVER_TIME, .help = "by default the same as `horizon`"},
    {"height", SR_NUMBER, offsetof(sr_sky, height), SR_OVER_TIME, .unit = "degrees", .preset = "8", .min = 0.01,
     .max = 45, .help = "about where half of the horizon's colour has gone"},
    {0},
};

const sr_key sr_fog_keys[] = {
    {"density", SR_NUMBER, offsetof(sr_fog, density), SR_OVER_TIME, .unit = "1/m", .preset = "0", .max = 1e6,
     .help = "exp(-density * distance) of a thing's light gets through"},
    {"color", SR_COLOR, offsetof(sr_fog, color), SR_OVER_TIME,
     .help = "by default that of the horizon, or else of the background"},
    {"height", SR_NUMBER, offsetof(sr_fog, height), SR_OVER_TIME, .unit = "m", .min = 1e-4, .max = 1e9,
     .help = "makes it lie low: it thins by a factor of e over this height"},
    {"level", SR_NUMBER, offsetof(sr_fog, level), SR_OVER_TIME, .unit = "m", .preset = "0",
     .help = "the y at which low fog has its `density`"},
    {0},
};

static sr_vec color_or(const sr_shot *shot, const sr_value *color, sr_vec otherwise)
{
    return color->width ? sr_color_light(sr_shot_value(shot, color), shot->scene->linear) : otherwise;
}

sr_atmosphere sr_atmosphere_of(const sr_shot *shot)
{
    if (shot->scene->aov)
        return (sr_atmosphere){0};
    const sr_world *world = shot->scene->world;
    const sr_sky *sky = &world->sky;
    const sr_vec plain = sr_color_light(sr_vec_of(shot->scene->background), shot->scene->linear);
    sr_atmosphere air = {(sky->top.width || sky->horizon.width || sky->bottom.width) && !world->bare,
                         color_or(shot, &sky->top, plain)};
    air.horizon = color_or(shot, &sky->horizon, air.top);
    air.bottom = color_or(shot, &sky->bottom, air.horizon);
    air.steepness = 0.4142f / sr_sin_turns(sr_shot_value(shot, &sky->height).x / 360);
    air.fog = color_or(shot, &world->fog.color, air.horizon);
    air.density = sr_shot_value(shot, &world->fog.density).x;
    air.thinning = world->fog.height.width ? 1 / sr_shot_value(shot, &world->fog.height).x : 0;
    air.level = sr_shot_value(shot, &world->fog.level).x;
    return air;
}

SR_INLINE float density_at(const sr_atmosphere *air, float y)
{
    return air->density * sr_exp(sr_clamp((air->level - y) * air->thinning, -60, 30));
}

/* exp(-depth) within 0.02%, in half the steps. */
SR_INLINE float rough_decay(float depth)
{
    const float power = sr_min(depth, 60) * -1.44269504f, part = sr_past_whole(power);
    return (1 + part * (0.693283f + part * (0.242211f + part * 0.055009f))) *
           sr_from_bits((uint32_t)((int32_t)(power - part) + 127) << 23);
}

SR_PUBLIC_KERNEL(sr_atmosphere_transmittance,
                 (const sr_atmosphere *given, const sr_shot *shot, const float *const point[3], int lanes,
                  float *restrict transmittance),
                 (given, shot, point, lanes, transmittance))
{
    const sr_atmosphere air = *given;
    const sr_view view = shot->view;
    const sr_clip_plane clip = shot->clip;
    const float clips = sr_shot_clips(shot), spreads = view.perspective;
    float distance[SR_BLOCK], rise[SR_BLOCK];
    const bool plain = view.perspective && !sr_shot_clips(shot);
    for (int i = 0; i < (plain ? lanes : 0); i++) {
        distance[i] = sr_length(sr_sub(SR_LANE(point, i), view.eye));
        rise[i] = point[1][i] - view.eye.y;
    }
    for (int i = 0; i < (plain ? 0 : lanes); i++) {
        const sr_vec straight = sr_sub(SR_LANE(point, i), view.eye);
        const sr_vec way =
            sr_select_vec(spreads > 0, straight, sr_scale(view.axes.z, sr_max(sr_dot(straight, view.axes.z), 0)));
        const float share =
            clips > 0
                ? sr_clamp(sr_clip_distance(clip, SR_LANE(point, i)) / sr_max(sr_dot(clip.normal, way), 1e-9f), 0, 1)
                : 1;
        distance[i] = sr_length(way) * share;
        rise[i] = way.y * share;
    }
    if (air.thinning > 0)
        for (int i = 0; i < lanes; i++) {
            /* The mean of the density along the way, from its thicker end. */
            const float drop = sr_max(fabsf(rise[i]) * air.thinning, 0.01f);
            distance[i] *= density_at(&air, point[1][i] - sr_max(rise[i], 0)) * (1 - sr_exp(-sr_min(drop, 60))) / drop;
        }
    for (int i = 0; i < lanes; i++)
        transmittance[i] = rough_decay(distance[i] * (air.thinning > 0 ? 1 : air.density));
}

/* Low fog hides the sky near the horizon. Fog with no top would hide all of it, so that kind leaves it alone. */
SR_PUBLIC_KERNEL(sr_atmosphere_draw_sky,
                 (const sr_atmosphere *given, const sr_shot *shot, float gain, const sr_layer *tile),
                 (given, shot, gain, tile))
{
    const sr_atmosphere air = *given;
    sr_view view = shot->view;
    if (!view.perspective) /* so that it still has a gradient */
        view.focal = view.half_height * view.zoom * 2.75f;
    /* A reflected ray never points down, and starts at the level of what reflects it. */
    const float upright = view.handedness, sign = view.turn * view.handedness > 0 ? -1.0f : 1.0f;
    const float overhead =
        air.thinning > 0 ? density_at(&air, sr_shot_clips(shot) ? shot->clip.offset : view.eye.y) / air.thinning : 0;
    const int width = tile->rect.x1 - tile->rect.x0, left = tile->rect.x0;
    /* Under a level camera the sky changes slowly along a row, so a few samples do. */
    const int step = fabsf(view.axes.x.y) < 0.05f ? 18 : 1, count = sr_lanes_for((width - 1) / step + 2);
    _Alignas(64) float rise[SR_TILE_WIDTH + SR_LANE_STEP] = {0}, transmittance[SR_COUNT(rise)] = {0},
                                            samples[SR_COUNT(rise) * 4] = {0};
    for (int y = tile->rect.y0; y < tile->rect.y1; y++) {
        for (int i = 0; i < count; i++) {
            const sr_vec aside = sr_pixel_aside(&view, (float)(left + i * step) + 0.5f, (float)y + 0.5f);
            const float up = sign * sr_normalize(sr_add(view.axes.z, aside)).y;
            rise[i] = upright > 0 ? up : fabsf(up);
            transmittance[i] = 1;
        }
        for (int i = 0; overhead > 0 && i < count; i++)
            transmittance[i] = sr_exp(-sr_min(overhead / sr_max(rise[i], 1e-6f), 60));
        for (int i = 0; i < count; i++) {
            const sr_vec light = sr_madd(air.fog, sr_sub(sr_atmosphere_sky(&air, rise[i]), air.fog), transmittance[i]);
            samples[i * 4] = light.x * gain;
            samples[i * 4 + 1] = light.y * gain;
            samples[i * 4 + 2] = light.z * gain;
            samples[i * 4 + 3] = 1;
        }
        const sr_rgba *sample = (const sr_rgba *)samples;
        sr_rgba *out = sr_layer_at(tile, left, y);
        for (int x = 0; x < width; x += step, sample++) {
            const sr_rgba slope = (sample[1] - sample[0]) * (1 / (float)step), next = sample[0] + slope;
            sr_rgba_pair two = SR_PAIR_OF(sample[0], next);
            const sr_rgba_pair stride = SR_PAIR_OF(slope, slope) * 2;
            for (int i = x; i < sr_min_int(x + step, width); i += 2, two += stride)
                *(sr_rgba_pair *)(out + i) = two; /* the tile's rim takes what spills */
        }
    }
}

void sr_fog_particles(const sr_projecting *job, const sr_sample *sample, sr_projection *projection)
{
    if (!job->shot->air || job->shot->air->density == 0)
        return;
    const sr_atmosphere air = *job->shot->air;
    sr_lanes transmittance = {0};
    sr_atmosphere_transmittance(&air, job->shot,
                                (const float *[]){sample->position[0], sample->position[1], sample->position[2]},
                                sample->block.lanes, transmittance);
    for (int i = 0; i < sample->block.lanes; i++)
        SR_SET_LANE(projection->color, i,
                    sr_madd(sr_scale(SR_LANE(projection->color, i), transmittance[i]), air.fog,
                            (1 - transmittance[i]) * projection->color[3][i]));
}
