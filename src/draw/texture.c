#include "draw/texture.h"

#include "base/maths.h"
#include "draw/layer.h"

SR_KERNEL(convert,
          (const uint16_t *restrict stored, float *restrict rgba, size_t count, bool linear, int alpha_power,
           bool keep_alpha),
          (stored, rgba, count, linear, alpha_power, keep_alpha))
{
    const float decode = linear, once = alpha_power > 0, twice = alpha_power > 1, kept = keep_alpha;
    for (size_t i = 0; i < count; i++) {
        const float alpha = (float)stored[i * 4 + 3] / 65535;
        const float factor = (once > 0 ? alpha : 1) * (twice > 0 ? alpha : 1);
        for (int channel = 0; channel < 3; channel++) {
            const float value = (float)stored[i * 4 + channel] / 65535;
            rgba[i * 4 + channel] = (decode > 0 ? sr_srgb_to_linear(value) : value) * factor;
        }
        rgba[i * 4 + 3] = alpha * kept;
    }
}

/* How much of texel `from` lies under texel `to`, which is `ratio` times as wide, as a share of the latter. */
static float overlap(int from, int to, float ratio)
{
    return sr_max(sr_min((float)from + 1, (float)(to + 1) * ratio) - sr_max((float)from, (float)to * ratio), 0) / ratio;
}

/* By area, so that odd sizes keep their light and their centre. GL's own generator differs between CPUs. */
static sr_mip halve(sr_arena *arena, sr_mip large)
{
    const int width = sr_max_int(large.width / 2, 1), height = sr_max_int(large.height / 2, 1);
    const float across = (float)large.width / (float)width, down = (float)large.height / (float)height;
    sr_rgba *small = sr_arena_alloc(arena, (size_t)width * height, sizeof *small);
    const sr_rgba *texels = (const sr_rgba *)large.rgba;
    for (int y = 0; y < height; y++)
        for (int row = 2 * y; row < 2 * y + 3 && row < large.height; row++)
            for (int x = 0; x < width; x++)
                for (int column = 2 * x; column < 2 * x + 3 && column < large.width; column++)
                    small[(size_t)y * width + x] += texels[(size_t)row * large.width + column] *
                                                    (overlap(row, y, down) * overlap(column, x, across));
    return (sr_mip){width, height, (const float *)small};
}

static bool reaches_border(sr_mip mip)
{
    for (int y = 0; y < mip.height; y++)
        for (int x = 0; x < mip.width; x += y == 0 || y == mip.height - 1 ? 1 : sr_max_int(mip.width - 1, 1))
            for (int channel = 0; channel < 4; channel++)
                if (mip.rgba[((size_t)y * mip.width + x) * 4 + channel] > 0.04f)
                    return true;
    return false;
}

sr_texture *sr_texture_convert(sr_arena *arena, const sr_image *image, bool linear, int alpha_power, bool covers)
{
    const size_t count = (size_t)image->width * image->height;
    float *rgba = sr_arena_alloc(arena, count, sizeof(sr_rgba));
    convert(image->rgba, rgba, count, linear, alpha_power, covers);

    sr_texture *texture = sr_arena_alloc(arena, 1, sizeof *texture);
    sr_mip mip = texture->mips[texture->mip_count++] = (sr_mip){image->width, image->height, rgba};
    texture->linear = linear;
    texture->hard_edged = reaches_border(mip);
    while (mip.width > 1 || mip.height > 1)
        mip = texture->mips[texture->mip_count++] = halve(arena, mip);
    return texture;
}

const sr_texture *sr_texture_make(sr_arena *arena, const sr_image *image, bool linear, int alpha_power, bool covers)
{
    sr_texture *texture = sr_texture_convert(arena, image, linear, alpha_power, covers);
    sr_profile_measure(&texture->profile, texture->mips[0].rgba, image->width, image->height, SR_PROFILE_LINES);
    return texture;
}
