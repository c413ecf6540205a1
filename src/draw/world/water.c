#include "draw/world/water.h"

#include "draw/world/coarse_shading.h"

/* The slope of each wave at a `ripple` of 1, and the blur in radians from those too small to see. */
#define WAVE_SLOPE 0.022f
#define UNSEEN_SLOPE 0.03f

/* Down the columns and up again, each time with an exponential tail. */
SR_KERNEL(smear, (const sr_layer *onto, float keep), (onto, keep))
{
    const sr_rect rect = onto->rect;
    const int count = (rect.x1 - rect.x0) * 4;
    for (int y = rect.y0 + 1; y < rect.y1; y++) {
        float *out = (float *)sr_layer_at(onto, rect.x0, y);
        const float *before = (const float *)sr_layer_at(onto, rect.x0, y - 1);
        SR_INDEPENDENT
        for (int i = 0; i < count; i++)
            out[i] = sr_lerp(out[i] + 1e-12f, before[i], keep); /* never so small that it is slow */
    }
    for (int y = rect.y1 - 2; y >= rect.y0; y--) {
        float *out = (float *)sr_layer_at(onto, rect.x0, y);
        SR_INDEPENDENT
        for (int i = 0; i < count; i++)
            out[i] = sr_lerp(out[i], out[i + onto->stride * 4], keep);
    }
}

sr_water sr_water_of(const sr_shot *shot)
{
    sr_water water = {.focal =
                          shot->view.perspective ? shot->view.focal : 2 * shot->view.half_height * shot->view.zoom};
    const double period = shot->scene->camera.period;
    float length = 0.17f;
    for (int i = 0; i < SR_WAVES; i++) {
        /* Waves on deep water; in a loop each makes a whole number of turns. */
        const double natural = 0.6 * sqrt(9.81 / (2 * SR_PI * length));
        const double turns = shot->seconds * (period > 0 ? fmax(round(natural * period), 1) / period : natural);
        const float way = (float)i * 0.381966f + 0.2f;
        water.waves[i] = (sr_wave){sr_cos_turns(way), sr_sin_turns(way), length, (float)(turns - floor(turns))};
        length *= 1.55f;
    }
    return water;
}

int sr_water_shrink(const sr_shot *shot, float ripple)
{
    /* In pixels, through a usual lens. */
    const float blur = ripple * UNSEEN_SLOPE * 1.4f * (float)shot->grid.height * shot->view.zoom;
    return shot->settings.quality == SR_REFERENCE ? 1 : blur < 12 ? 2 : 4;
}

void sr_water_reflect(sr_water *water, const sr_shot *shot, const sr_layer *reflection, float ripple)
{
    water->image = *reflection;
    water->shrink = (float)reflection->rect.y1 / (float)shot->grid.height;
    const float blur = ripple * UNSEEN_SLOPE * water->focal * water->shrink;
    if (blur > 0.1f)
        smear(reflection, sr_exp(-1 / blur));
}

/* From x, z, the pixel's width and the y of the way to the eye, to the slopes along x and z. */
SR_KERNEL(find_slopes, (const void *context, const float *const in[], int lanes, float *const out[]),
          (context, in, lanes, out))
{
    const sr_water *water = context;
    const float *x = in[0], *z = in[1], *width = in[2], *rise = in[3];
    _Alignas(64) sr_lanes slope_x, slope_z, warp, span;
    int32_t finest = INT32_MAX;
    for (int i = 0; i < lanes; i++) {
        slope_x[i] = slope_z[i] = warp[i] = 0;
        span[i] = 1.5f * width[i] * sr_rough_per_root(sr_max(fabsf(rise[i]), 0.01f));
        finest = sr_min_int(finest, (int32_t)sr_bits(fabsf(span[i])));
    }
    /* Each wave is bent by the longer one before it, so that their crests are not straight. */
    for (int w = SR_WAVES - 1; w >= 0 && water->waves[w].length > sr_from_bits((uint32_t)finest); w--) {
        const sr_wave wave = water->waves[w];
        const float per_length = 1 / wave.length, along_x = wave.x * per_length, along_z = wave.z * per_length;
        /* Two short chains of steps overlap better than one long one. */
        for (int i = 0; i < lanes; i++)
            warp[i] = sr_past_whole((x[i] * along_x + z[i] * along_z) + (0.12f * warp[i] - wave.phase));
        for (int i = 0; i < lanes; i++) {
            warp[i] = sr_rough_sin_within(warp[i]) * sr_max(1 - span[i] * per_length, 0);
            slope_x[i] += warp[i] * wave.x;
            slope_z[i] += warp[i] * wave.z;
        }
    }
    memcpy(out[0], slope_x, (size_t)lanes * sizeof(float));
    memcpy(out[1], slope_z, (size_t)lanes * sizeof(float));
}

SR_PUBLIC_KERNEL(sr_water_ripple, (const sr_water *water, sr_fragments *self, float ripple), (water, self, ripple))
{
    _Alignas(64) sr_lanes slope_x, slope_z;
    /* The error in the slope grows with the waves' height, and with the square of the samples' distance. */
    sr_coarse_evaluate(self, &(sr_coarse_term){find_slopes,
                                               water,
                                               {self->position[0], self->position[2], self->width, self->to_eye[1]},
                                               {slope_x, slope_z},
                                               .reach = sr_min(0.025f / sqrtf(ripple), 0.2f),
                                               .tolerance = INFINITY});
    for (int i = 0, lanes = self->lanes; i < lanes; i++)
        SR_SET_LANE(
            self->normal, i,
            sr_quick_unit(sr_madd(SR_LANE(self->normal, i), (sr_vec){slope_x[i], 0, slope_z[i]}, ripple * WAVE_SLOPE)));
}

/* A wave that tilts toward the eye shows what is higher, which lies lower in the mirror image. */
SR_PUBLIC_KERNEL(sr_water_mirror, (const sr_water *water, const sr_fragments *restrict self, sr_lanes *restrict image),
                 (water, self, image))
{
    const sr_layer *from = &water->image;
    const sr_rect rect = from->rect;
    const int lanes = self->lanes, stride = (int)from->stride;
    const float focal = water->focal, shrink = water->shrink;
    const float right = (float)(rect.x1 - 1), bottom = (float)(rect.y1 - rect.y0 - 1), top = (float)rect.y0;
    sr_lanes across = {0}, down = {0};
    int index[SR_BLOCK] = {0}, to_right[SR_BLOCK], to_below[SR_BLOCK];
    for (int i = 0; i < lanes; i++) {
        const sr_vec eye = SR_LANE(self->to_eye, i), normal = SR_LANE(self->normal, i);
        const float toward = normal.x * eye.x + normal.z * eye.z, aside = normal.x * eye.z - normal.z * eye.x;
        const float x = sr_clamp((self->x[i] + focal * aside * (0.15f + eye.y)) * shrink - 0.5f, 0, right),
                    y = sr_clamp((self->y[i] + focal * toward * sr_min(0.25f + 4 * eye.y, 1)) * shrink - 0.5f - top, 0,
                                 bottom);
        index[i] = (int)y * stride + (int)x;
        across[i] = x - (float)(int)x;
        down[i] = y - (float)(int)y;
        to_right[i] = across[i] > 0;
        to_below[i] = down[i] > 0 ? stride : 0;
    }
    _Alignas(64) float texels[SR_BLOCK * 4];
    for (int i = 0; i < lanes; i++) {
        const sr_rgba *above = from->pixels + index[i], *below = above + to_below[i];
        const sr_rgba upper = above[0] + (above[to_right[i]] - above[0]) * across[i],
                      lower = below[0] + (below[to_right[i]] - below[0]) * across[i];
        ((sr_rgba *)texels)[i] = upper + (lower - upper) * down[i];
    }
    for (ptrdiff_t i = 0; i < lanes; i++)
        SR_SET_LANE(image, i, (sr_vec){texels[i * 4], texels[i * 4 + 1], texels[i * 4 + 2]});
}
