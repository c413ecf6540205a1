#include "draw/image/nearest_mips.h"

#include "base/hash.h"
#include "draw/image/prefilter.h"

/* In pixels along the texture's longer side. */
#define FIRST_SIZE 3.0f
/* With this many texels to a pixel, a level shows a sharp edge as well as mip levels do. */
#define ENOUGH_TEXELS 3.3f
/* An RMS error that is no loss, at full strength, even where mip levels do better. */
#define TOLERANCE 0.005f

enum { TRIALS = 768 };

static float size_of(int level)
{
    return FIRST_SIZE * sr_exp2((float)level / 2);
}

/* In texels. A small level can afford to be fine, and a larger one than 700 would be slowed by the cache. */
static float side_of(int level)
{
    return sr_clamp(ENOUGH_TEXELS * size_of(level), sr_min(10 * size_of(level), 320), 700);
}

static float longer_side(sr_mip mip)
{
    return (float)sr_max_int(mip.width, mip.height);
}

int sr_nearest_mip_for(const sr_texture *texture, float texels)
{
    return (int)sr_clamp(2 * sr_log2(longer_side(texture->mips[0]) / (texels * FIRST_SIZE)) + 0.5f, 0, SR_NEAREST_MIPS);
}

/* The mean of `samples` by `samples` readings over a pixel that is `texels` wide, each from its own mip level. */
static sr_rgba read_pixel(const sr_texture *texture, float u, float v, float texels, int samples)
{
    const float step = texels / (float)samples, middle = (float)(samples - 1) / 2;
    const sr_mip full = texture->mips[0],
                 mip = texture->mips[(int)sr_clamp(sr_mip_lod(step) + 0.5f, 0, (float)texture->mip_count - 1)];
    sr_rgba sum = {0};
    for (int y = 0; y < samples; y++)
        for (int x = 0; x < samples; x++)
            sum += sr_mip_read(mip, u + ((float)x - middle) * step / (float)full.width,
                               v + ((float)y - middle) * step / (float)full.height);
    return sum / (float)(samples * samples);
}

static float measure_loss(const sr_texture *texture, int level)
{
    const sr_mip full = texture->mips[0];
    const float own = longer_side(full) / size_of(level), texel = longer_side(full) / side_of(level);
    sr_rgba own_error = {0}, plain_error = {0};
    for (uint32_t trial = 0; trial < TRIALS; trial++) {
        const uint32_t key = sr_mix(trial);
        const float u = sr_random(key, 1), v = sr_random(key, 2),
                    texels = own * sr_exp2((sr_random(key, 3) - 0.5f) / 2);
        const sr_rgba truth = read_pixel(texture, u, v, texels, 3),
                      plain = read_pixel(texture, u, v, texels, 1) - truth;
        const sr_rgba nearest = read_pixel(texture, u + (sr_random(key, 4) - 0.5f) * texel / (float)full.width,
                                           v + (sr_random(key, 5) - 0.5f) * texel / (float)full.height, own, 3) -
                                truth;
        own_error += nearest * nearest;
        plain_error += plain * plain;
    }
    const float own_mean = sr_rgba_sum(own_error) / (4 * TRIALS), plain_mean = sr_rgba_sum(plain_error) / (4 * TRIALS);
    return own_mean - sr_max(plain_mean, sr_min(own_mean, TOLERANCE * TOLERANCE));
}

void sr_nearest_mips_measure(const sr_texture *texture, float loss[SR_NEAREST_MIPS + 1])
{
    for (int level = 0; level < SR_NEAREST_MIPS; level++)
        loss[level] = side_of(level) < 1.1f * ENOUGH_TEXELS * size_of(level) ? measure_loss(texture, level) : 0;
    loss[SR_NEAREST_MIPS] = 1;
}

sr_mip sr_nearest_mips_pack(const sr_texture *texture, sr_rect places[SR_NEAREST_MIPS])
{
    const sr_mip full = texture->mips[0];
    sr_mip all = {0};
    for (int level = 0; level < SR_NEAREST_MIPS; level++) {
        const float scale = side_of(level) / longer_side(full);
        places[level] = (sr_rect){0, all.height, (int)((float)full.width * scale) + 1,
                                  all.height + (int)((float)full.height * scale) + 1};
        all = (sr_mip){places[level].x1, places[level].y1};
    }
    return all;
}

sr_mip sr_nearest_mip_make(const sr_texture *texture, int level, sr_rect place)
{
    const sr_mip full = texture->mips[0], *from = texture->mips;
    while (from + 1 < texture->mips + texture->mip_count && longer_side(from[1]) >= 5 * size_of(level))
        from++;
    const int width = place.x1, height = place.y1 - place.y0;
    const float pixel = longer_side(full) / size_of(level);
    sr_rgba *texels = sr_alloc((size_t)width * height, sizeof *texels);
    sr_prefilter(texels, &(sr_layer){{0, 0, from->width, from->height}, (sr_rgba *)from->rgba, (size_t)from->width},
                 (sr_prefilter_axis){width, 0, pixel / (float)full.width},
                 (sr_prefilter_axis){height, 0, pixel / (float)full.height});
    return (sr_mip){width, height, (const float *)texels};
}
