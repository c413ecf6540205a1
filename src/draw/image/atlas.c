#include "draw/image/atlas.h"

#include <stdlib.h>
#include <string.h>

/* Detail is measured along this many lines in all, and a few at least in each picture. */
enum { PROFILE_LINES = 96, FEWEST_LINES = 2, MOST_TEXELS = 1 << 27 };

static int last_level(sr_atlas_cell cell)
{
    return 31 - __builtin_clz((unsigned)sr_max_int(cell.width, cell.height));
}

/* The smaller levels are stacked to the right of the first, as SR_ATLAS_GLSL has it. */
sr_rgba *sr_atlas_level(const sr_atlas *atlas, sr_atlas_cell cell, int level)
{
    const sr_mip *all = &atlas->texture.mips[0];
    const int x = cell.x + (level ? cell.width : 0),
              y = cell.y + (level ? cell.height - (cell.height * 2 >> level) + level : 0);
    return (sr_rgba *)all->rgba + (size_t)y * all->width + x;
}

static sr_atlas_cell room_for(sr_atlas_cell cell)
{
    return (sr_atlas_cell){0, 0, cell.width + cell.width / 2 + 2, cell.height + last_level(cell) + 2};
}

bool sr_pictures_equal(sr_pictures a, sr_pictures b)
{
    return a.image_count == b.image_count && a.columns == b.columns && a.rows == b.rows && a.count == b.count &&
           memcmp((const void *)a.images, (const void *)b.images, (size_t)a.image_count * sizeof(sr_image *)) == 0;
}

static const sr_image *image_of(sr_pictures pictures, int index)
{
    return pictures.images[index / (pictures.columns * pictures.rows)];
}

/* Where a picture is in its image. A grid need not divide that evenly. */
static sr_atlas_cell cut(sr_pictures pictures, int index)
{
    const sr_image *image = image_of(pictures, index);
    const int column = index % pictures.columns, row = index / pictures.columns % pictures.rows;
    const int x = column * image->width / pictures.columns, y = row * image->height / pictures.rows;
    return (sr_atlas_cell){x, y, (column + 1) * image->width / pictures.columns - x,
                           (row + 1) * image->height / pictures.rows - y};
}

static int taller_first(const void *a, const void *b)
{
    const sr_atlas_cell *first = *(const sr_atlas_cell *const *)a, *second = *(const sr_atlas_cell *const *)b;
    return first->height != second->height ? second->height - first->height : SR_COMPARE(first, second);
}

/* Stands the cells on shelves, and gives the size of the whole. */
static sr_mip pack(sr_atlas_cell *cells, int count)
{
    sr_atlas_cell **order = (sr_atlas_cell **)sr_alloc((size_t)count, sizeof(sr_atlas_cell *));
    float area = 0;
    sr_mip all = {0};
    for (int i = 0; i < count; i++) {
        const sr_atlas_cell room = room_for(cells[i]);
        order[i] = &cells[i];
        area += (float)room.width * (float)room.height;
    }
    qsort((void *)order, (size_t)count, sizeof(sr_atlas_cell *), taller_first);
    const int shelf_width = sr_min_int((int)(1.2f * sqrtf(area)), SR_MAX_IMAGE_SIDE);
    for (int i = 0, x = 0, y = 0; i < count; i++) {
        const sr_atlas_cell room = room_for(*order[i]);
        if (x + room.width > shelf_width) {
            x = 0;
            y = all.height;
        }
        order[i]->x = x;
        order[i]->y = y;
        x += room.width;
        all.width = sr_max_int(all.width, x);
        all.height = sr_max_int(all.height, y + room.height);
    }
    free((void *)order);
    return all;
}

static sr_image crop(sr_arena *arena, const sr_image *image, sr_atlas_cell part)
{
    uint16_t *rgba = sr_arena_alloc(arena, (size_t)part.width * part.height, 4 * sizeof *rgba);
    for (int y = 0; y < part.height; y++)
        memcpy(rgba + (size_t)y * part.width * 4, image->rgba + ((size_t)(part.y + y) * image->width + part.x) * 4,
               (size_t)part.width * 4 * sizeof *rgba);
    return (sr_image){part.width, part.height, image->has_alpha, rgba};
}

/* The profile takes the mean of the pictures' light, and the widest and the sharpest of them. */
static void paste(sr_atlas *atlas, sr_atlas_cell cell, const sr_texture *picture)
{
    sr_texture *all = &atlas->texture;
    for (int level = 0; level < picture->mip_count; level++) {
        const sr_mip mip = picture->mips[level];
        for (int y = 0; y < mip.height; y++)
            memcpy(sr_atlas_level(atlas, cell, level) + (size_t)y * all->mips[0].width,
                   mip.rgba + (size_t)y * mip.width * 4, (size_t)mip.width * sizeof(sr_rgba));
    }
    sr_profile own;
    sr_profile_measure(&own, picture->mips[0].rgba, cell.width, cell.height,
                       sr_min_int(sr_max_int(PROFILE_LINES / atlas->count, FEWEST_LINES), SR_PROFILE_LINES));
    all->hard_edged |= picture->hard_edged;
    all->profile.variance = sr_max(all->profile.variance, own.variance);
    for (int channel = 0; channel < 4; channel++)
        all->profile.mean[channel] += own.mean[channel] / (float)atlas->count;
    for (int step = 0; step < SR_DETAIL_STEPS; step++)
        all->profile.error[step] = sr_max(all->profile.error[step], own.error[step]);
}

const sr_atlas *sr_atlas_make(sr_arena *arena, sr_pictures pictures, bool linear, int alpha_power, bool covers)
{
    sr_atlas_cell *cells = sr_arena_alloc(arena, (size_t)pictures.count, sizeof *cells);
    for (int i = 0; i < pictures.count; i++)
        cells[i] = cut(pictures, i);
    sr_mip all = pack(cells, pictures.count);
    if (all.width > SR_MAX_IMAGE_SIDE || all.height > SR_MAX_IMAGE_SIDE || all.width * all.height > MOST_TEXELS)
        return NULL;
    all.rgba = sr_arena_alloc(arena, (size_t)all.width * all.height, sizeof(sr_rgba));

    sr_atlas *atlas = sr_arena_alloc(arena, 1, sizeof *atlas);
    *atlas = (sr_atlas){{{all}, 1, linear}, cells, pictures.count};
    for (int i = 0; i < pictures.count; i++) {
        sr_arena *scratch = sr_arena_new();
        const sr_image picture = crop(scratch, image_of(pictures, i), cut(pictures, i));
        paste(atlas, cells[i], sr_texture_convert(scratch, &picture, linear, alpha_power, covers));
        sr_arena_free(&scratch);
    }
    return atlas;
}

sr_rgba sr_atlas_mean(const sr_atlas *atlas, sr_atlas_cell cell)
{
    return *sr_atlas_level(atlas, cell, last_level(cell));
}

void sr_atlas_set_uniforms(const sr_atlas *atlas, float uniforms[4])
{
    uniforms[0] = (float)atlas->texture.mips[0].width;
    uniforms[1] = (float)atlas->texture.mips[0].height;
    uniforms[2] = 1 / uniforms[0];
    uniforms[3] = 1 / uniforms[1];
}
