#include "draw/image/texture.h"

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

static sr_rgba texel_at(sr_mip mip, int x, int y)
{
    x = sr_min_int(sr_max_int(x, 0), mip.width - 1);
    y = sr_min_int(sr_max_int(y, 0), mip.height - 1);
    return ((const sr_rgba *)mip.rgba)[(size_t)y * mip.width + x];
}

/* Finds its radius, its outline and whether it is grey. */
static void survey(sr_texture *texture)
{
    const sr_mip mip = texture->mips[0];
    const float across = 2 / (float)mip.width, down = 2 / (float)mip.height, texel = sr_max(across, down);
    float farthest = 0;
    texture->grey = true;
    for (int row = 0; row < mip.height; row++)
        for (int column = 0; column < mip.width; column++) {
            const sr_rgba here = texel_at(mip, column, row);
            texture->grey &= here[0] == here[1] && here[1] == here[2];
            if (sr_rgba_sum(here) <= 0)
                continue;
            const float x = ((float)column + 0.5f) * across - 1, y = ((float)row + 0.5f) * down - 1;
            const float toward[SR_OUTLINE_SIDES] = {x, x + y, y, y - x, -x, -x - y, -y, x - y};
            for (int side = 0; side < SR_OUTLINE_SIDES; side++)
                texture->outline[side] = sr_max(texture->outline[side], toward[side] + (side & 1 ? 2 * texel : texel));
            farthest = sr_max(farthest, x * x + y * y);
        }
    texture->radius = sqrtf(farthest) + texel;
}

sr_rgba sr_mip_read(sr_mip mip, float u, float v)
{
    const float x = u * (float)mip.width - 0.5f, y = v * (float)mip.height - 0.5f;
    const int left = (int)sr_floor(x), top = (int)sr_floor(y);
    const float right = x - (float)left, low = y - (float)top;
    const sr_rgba upper = texel_at(mip, left, top) * (1 - right) + texel_at(mip, left + 1, top) * right,
                  lower = texel_at(mip, left, top + 1) * (1 - right) + texel_at(mip, left + 1, top + 1) * right;
    return upper * (1 - low) + lower * low;
}

/* To within what eight bits and a texel's own squareness explain. */
static bool is_radial(sr_mip mip)
{
    enum { PROBES = 256 };
    float error = 0, peak = 0;
    for (int i = 0; i < PROBES; i++) {
        const float radius = 0.7f * ((float)i + 0.5f) / PROBES, turns = 0.618034f * (float)i;
        const float u = 0.5f + radius * sr_cos_turns(turns), v = 0.5f + radius * sr_sin_turns(turns);
        const sr_rgba level = radius < 0.5f ? sr_mip_read(mip, 0.5f + radius, 0.5f) : (sr_rgba){0};
        error += sr_rgba_gap_squared(sr_mip_read(mip, u, v), level);
        peak = sr_max(peak, sr_rgba_gap_squared(level, (sr_rgba){0}));
    }
    return error < 0.004f * 0.004f * peak * PROBES;
}

const sr_texture *sr_texture_make(sr_arena *arena, const sr_image *image, bool linear, int alpha_power, bool covers)
{
    sr_texture *texture = sr_texture_convert(arena, image, linear, alpha_power, covers);
    sr_profile_measure(&texture->profile, texture->mips[0].rgba, image->width, image->height, SR_PROFILE_LINES);
    survey(texture);
    texture->radial = is_radial(texture->mips[0]);
    return texture;
}
