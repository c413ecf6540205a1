/* The sky, and the fog between things and the eye. */
#pragma once

#include "draw/project/projection.h"
#include "draw/world/world.h"

extern const sr_key sr_sky_keys[], sr_fog_keys[];

/* Both in one shot. Colours are as they are blended. */
typedef struct sr_atmosphere {
    bool has_sky;
    sr_vec top, horizon, bottom, fog;
    float steepness;
    float density, thinning, level; /* fog is `density` at `level`, and thins by exp(-thinning) a unit higher */
} sr_atmosphere;

sr_atmosphere sr_atmosphere_of(const sr_shot *shot);

/* What is seen along a unit vector whose y is `rise`. */
SR_INLINE sr_vec sr_atmosphere_sky(const sr_atmosphere *air, float rise)
{
    const float height = 1 + fabsf(rise) * air->steepness, whole = 1 + air->steepness;
    const float share = (1 - 1 / (height * height)) / (1 - 1 / (whole * whole));
    return sr_madd(air->horizon, sr_sub(sr_select_vec(rise < 0, air->bottom, air->top), air->horizon), share);
}

/* The share of each point's light that reaches the eye or, in a shot that clips, its plane. */
void sr_atmosphere_transmittance(const sr_atmosphere *given, const sr_shot *shot, const float *const point[3],
                                 int lanes, float *transmittance);

/* Dims the particles, and tints those that cover, by the fog between them and the eye. */
void sr_fog_particles(const sr_projecting *job, const sr_sample *sample, sr_projection *projection);
/* Fills a tile with the sky, times `gain`. */
void sr_atmosphere_draw_sky(const sr_atmosphere *given, const sr_shot *shot, float gain, const sr_layer *tile);

/* How far a pixel's ray is from the middle one: 1 ahead in perspective, and otherwise all along. */
SR_INLINE sr_vec sr_pixel_aside(const sr_view *view, float x, float y)
{
    const float per_pixel = 1 / view->focal;
    return sr_madd(sr_scale(view->axes.x, (x - view->centre_x) * per_pixel), view->axes.y,
                   (y - view->centre_y) * per_pixel);
}
