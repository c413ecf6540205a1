/* Images made ready to lie on a surface. */
#include "draw/world/draw_mesh.h"

#include <string.h>

/* Gives a premultiplied level straight alpha, as the next smaller one has already. */
static void fill_in(sr_mip mip, const sr_mip *smaller)
{
    sr_rgba *texel = (sr_rgba *)mip.rgba;
    const sr_rgba *under = smaller ? (const sr_rgba *)smaller->rgba : NULL;
    for (int y = 0; y < mip.height; y++)
        for (int x = 0; x < mip.width; x++, texel++) {
            const float alpha = (*texel)[3];
            if (alpha > 1e-6f)
                *texel /= alpha;
            else if (smaller)
                *texel = under[y * smaller->height / mip.height * smaller->width + x * smaller->width / mip.width];
            (*texel)[3] = alpha;
        }
}

const sr_texture *sr_surface_texture_make(sr_arena *arena, const sr_image *image, bool linear, bool cut_out)
{
    cut_out = cut_out && image->has_alpha;
    const sr_texture *texture = sr_texture_convert(arena, image, linear, cut_out, true);
    for (int level = texture->mip_count - 1; cut_out && level >= 0; level--)
        fill_in(texture->mips[level], level + 1 < texture->mip_count ? &texture->mips[level + 1] : NULL);
    return texture;
}

const sr_image *sr_image_upside_down(sr_arena *arena, const sr_image *image)
{
    const size_t row = (size_t)image->width * 4, rows = (size_t)image->height;
    uint16_t *rgba = sr_arena_alloc(arena, row * rows, sizeof *rgba);
    for (size_t y = 0; y < rows; y++)
        memcpy(rgba + y * row, image->rgba + (rows - 1 - y) * row, row * sizeof *rgba);
    sr_image *copy = sr_arena_copy(arena, image, sizeof *image);
    copy->rgba = rgba;
    return copy;
}
