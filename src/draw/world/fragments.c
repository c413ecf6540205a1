#include "draw/world/fragments.h"

#include "draw/matte/mask.h"
#include "draw/world/run_batch.h"

#include <stdlib.h>

SR_INLINE sr_rgba light_at(const sr_fragments *from, int lane)
{
    return (sr_rgba){from->light[0][lane], from->light[1][lane], from->light[2][lane], 1};
}

typedef float quad __attribute__((vector_size(16), aligned(4), may_alias));

/* Four at a time, by transposing. */
SR_INLINE void interleave(sr_rgba *restrict out, const sr_fragments *restrict from, int lane, int count)
{
    const quad ones = {1, 1, 1, 1};
    int i = 0;
    for (; i + 4 <= count; i += 4) {
        const quad r = *(const quad *)(from->light[0] + lane + i), g = *(const quad *)(from->light[1] + lane + i),
                   b = *(const quad *)(from->light[2] + lane + i);
        const quad rg[2] = {__builtin_shufflevector(r, g, 0, 4, 1, 5), __builtin_shufflevector(r, g, 2, 6, 3, 7)},
                   ba[2] = {__builtin_shufflevector(b, ones, 0, 4, 1, 5), __builtin_shufflevector(b, ones, 2, 6, 3, 7)};
        for (int half = 0; half < 2; half++) {
            out[i + 2 * half] = __builtin_shufflevector(rg[half], ba[half], 0, 1, 4, 5);
            out[i + 2 * half + 1] = __builtin_shufflevector(rg[half], ba[half], 2, 3, 6, 7);
        }
    }
    for (; i < count; i++)
        out[i] = light_at(from, lane + i);
}

SR_KERNEL(scatter, (const sr_fragments *restrict from, const sr_run *runs, size_t count, const sr_layer *tile),
          (from, runs, count, tile))
{
    int lane = 0;
    for (const sr_run *run = runs, *end = runs + count; run < end;) {
        const sr_run first = *run++;
        sr_rgba *out = sr_layer_at(tile, first.x, first.y);
        if (first.share < 1) {
            *out += light_at(from, lane++) * first.share;
            continue;
        }
        /* Runs that abut are written as one. Only whole ones follow a whole one. */
        int length = first.length;
        for (; run < end && run->y == first.y && run->x == first.x + length; run++)
            length += run->length;
        interleave(out, from, lane, length);
        lane += length;
    }
}

/* As scatter, but where a matte hides a fragment its pixel keeps what `behind` has. */
static void scatter_among_mattes(const sr_fragments *from, const sr_run *runs, size_t count, const sr_shot *shot,
                                 const sr_layer *tile, const sr_layer *behind)
{
    int lane = 0;
    for (const sr_run *run = runs; run < runs + count; run++)
        for (int x = run->x; x < run->x + run->length; x++, lane++) {
            sr_rgba own = light_at(from, lane);
            if (from->depth[lane] > sr_shot_farthest(shot, x, run->y))
                own = *sr_layer_at(behind, x, run->y);
            sr_rgba *out = sr_layer_at(tile, x, run->y);
            if (run->share < 1)
                *out += own * run->share;
            else
                *out = own;
        }
}

/* For what is blended. A shadow catcher stands for a surface that a depth map has too, so that must be well before it.
 */
static void clear_hidden(sr_fragments *block, const sr_run *runs, size_t count, const sr_shot *shot, bool catcher)
{
    const float slack = catcher && !shot->front_of ? 0.1f : 0;
    int lane = 0;
    for (const sr_run *run = runs; run < runs + count; run++)
        for (int x = run->x; x < run->x + run->length; x++, lane++)
            if (block->depth[lane] - slack * fabsf(block->depth[lane]) > sr_shot_farthest(shot, x, run->y))
                block->alpha[lane] = block->light[0][lane] = block->light[1][lane] = block->light[2][lane] = 0;
}

/* A pixel on an edge has several runs, whose shares add up. */
static void accumulate(const sr_fragments *from, const sr_run *runs, size_t count, const sr_layer *sum)
{
    int lane = 0;
    for (const sr_run *run = runs; run < runs + count; run++) {
        sr_rgba *out = sr_layer_at(sum, run->x, run->y);
        for (int i = 0; i < run->length; i++, lane++)
            out[i] += light_at(from, lane) * (from->alpha[lane] * run->share);
    }
}

static void overlay(const sr_fragments *from, const sr_run *runs, size_t count, const sr_layer *tile)
{
    int lane = 0;
    for (const sr_run *run = runs; run < runs + count; run++) {
        sr_rgba *out = sr_layer_at(tile, run->x, run->y);
        for (int i = 0; i < run->length; i++, lane++)
            out[i] += ((sr_rgba){from->light[0][lane], from->light[1][lane], from->light[2][lane], from->alpha[lane]} -
                       out[i] * from->alpha[lane]) *
                      run->share;
    }
}

_Static_assert((int)SR_TILE_WIDTH <= SR_BLOCK, "a block holds any run");

typedef enum { OPAQUE, TRANSLUCENT, CAUGHT } shading_turn;

/* In a transparent frame, shadow catchers have a turn of their own. */
static bool is_caught(const sr_shading *shading, const sr_run *run)
{
    return shading->shot->scene->transparent && shading->facets->draw_list.materials.items[run->evaluated].catcher;
}

/* One tile's shading. */
typedef struct {
    sr_fragments block;
    sr_facet_cache kept;
    const sr_layer *tile, *behind;
    bool translucent;
    SR_ARRAY(sr_run) left; /* by variable-rate shading */
} tile_shading;

/* Takes the first runs of `all` that fit in a block. */
static sr_run_batch take_batch(sr_run_batch *all)
{
    sr_run_batch batch = *all;
    batch.count = 0;
    for (int lanes = 0; batch.count < all->count && lanes + all->runs[batch.count].length <= SR_BLOCK;)
        lanes += all->runs[batch.count++].length;
    all->runs += batch.count;
    all->count -= batch.count;
    return batch;
}

static void shade_each_pixel(tile_shading *work, sr_run_batch all)
{
    const sr_shot *shot = all.shading->shot;
    const bool catcher = all.evaluated->catcher, blended = work->translucent || catcher;
    while (all.count) {
        const sr_run_batch batch = take_batch(&all);
        sr_run_batch_shade(&work->block, &work->kept, batch, work->translucent);
        if (blended && sr_shot_hides_surfaces(shot))
            clear_hidden(&work->block, batch.runs, batch.count, shot, catcher);
        if (work->behind && !blended)
            scatter_among_mattes(&work->block, batch.runs, batch.count, shot, work->tile, work->behind);
        else
            (work->translucent ? accumulate
             : catcher         ? overlay
                               : scatter)(&work->block, batch.runs, batch.count, work->tile);
    }
}

/* Variable-rate shading: a long run with no texture and no highlight is shaded at every few pixels, and then at those
 * between two that differ by more than about three steps of 255. */
enum { COARSE_STRIDE = 4, SHORTEST_COARSE_RUN = 32 };
#define CONTRAST 8e-4f

static bool is_plain(const tile_shading *work, const sr_shot *shot, const sr_evaluated_material *evaluated)
{
    return !work->translucent && !work->behind && !evaluated->catcher && evaluated->specular == 0 &&
           !evaluated->textures[SR_COLOR_MAP] && !evaluated->textures[SR_EMISSIVE_MAP] && !shot->scene->aov &&
           shot->settings.quality != SR_REFERENCE;
}

static void leave(tile_shading *work, sr_run run, int first, int past)
{
    run.x = (uint16_t)(run.x + first);
    run.length = (uint16_t)(past - first);
    if (run.length)
        SR_PUSH(work->left, run);
}

/* The runs' lengths count samples. */
SR_KERNEL(upsample, (tile_shading * work, const sr_run *runs, size_t count), (work, runs, count))
{
    const sr_fragments *from = &work->block;
    sr_rgba samples[SR_BLOCK];
    int steep[SR_BLOCK + 1] = {0}, sharp[SR_BLOCK] = {0};
    interleave(samples, from, 0, from->lanes);
    for (int i = 0, lanes = from->lanes; i < lanes; i++) {
        const sr_vec own = SR_LANE(from->light, i), change = sr_sub(SR_LANE(from->light, i + 1), own);
        steep[i] = sr_dot(change, change) > CONTRAST / 3 * sr_min(own.x + own.y + own.z, 3) + 1e-7f;
    }
    /* Two samples may agree because a peak lies between them. */
    sharp[0] = steep[0] | steep[1];
    for (int i = 1, lanes = from->lanes; i < lanes; i++)
        sharp[i] = steep[i] | (steep[i - 1] & steep[i + 1]);
    int lane = 0;
    for (const sr_run *run = runs; run < runs + count; lane += run++->length) {
        sr_rgba *out = sr_layer_at(work->tile, run->x, run->y);
        for (int i = 0, first = 0, steps = run->length - 1; i < steps; first = ++i) {
            while (i < steps && sharp[lane + i])
                i++;
            if (i > first)
                leave(work, *run, first * COARSE_STRIDE, i * COARSE_STRIDE);
            if (i == steps)
                break;
            const sr_rgba start = samples[lane + i], step = (samples[lane + i + 1] - start) * (1.0f / COARSE_STRIDE);
            for (int k = 0; k < COARSE_STRIDE; k++)
                out[i * COARSE_STRIDE + k] = start + step * (float)k;
        }
    }
}

/* Returns what is left to shade at each pixel. */
static sr_run_batch shade_long_runs(tile_shading *work, sr_run_batch all)
{
    SR_ARRAY(sr_run) sparse = {0};
    work->left.count = 0;
    for (const sr_run *run = all.runs; run < all.runs + all.count; run++) {
        const int steps = run->length < SHORTEST_COARSE_RUN ? 0 : run->length / COARSE_STRIDE;
        leave(work, *run, steps * COARSE_STRIDE, run->length);
        if (!steps)
            continue;
        SR_PUSH(sparse, *run);
        sparse.items[sparse.count - 1].length = (uint16_t)(steps + 1);
    }
    for (sr_run_batch rest = {all.shading, all.evaluated, sparse.items, sparse.count, COARSE_STRIDE}; rest.count;) {
        const sr_run_batch batch = take_batch(&rest);
        sr_run_batch_shade(&work->block, &work->kept, batch, false);
        upsample(work, batch.runs, batch.count);
    }
    free(sparse.items);
    return (sr_run_batch){all.shading, all.evaluated, work->left.items, work->left.count, 1};
}

static void shade_runs(const sr_shading *shading, const sr_coverage *coverage, const sr_layer *tile, shading_turn turn,
                       const sr_layer *behind)
{
    tile_shading work;
    work.block = (sr_fragments){0};
    memset(work.kept.facets, 0, sizeof work.kept.facets);
    work.tile = tile, work.behind = behind, work.translucent = turn == TRANSLUCENT;
    memset(&work.left, 0, sizeof work.left);
    sr_texture_cache *texels = turn == OPAQUE ? coverage->texels : NULL;
    if (texels)
        texels->next = 0;
    const sr_run *runs = coverage->runs.items;
    for (size_t first = 0, past = 0; first < coverage->runs.count; first = past) {
        const sr_evaluated_material *evaluated = &shading->facets->draw_list.materials.items[runs[first].evaluated];
        while (past < coverage->runs.count && runs[past].evaluated == runs[first].evaluated)
            past++;
        const sr_run_batch all = {shading, evaluated, runs + first, past - first, 1, texels};
        if (is_caught(shading, &runs[first]) == (turn == CAUGHT))
            shade_each_pixel(&work, is_plain(&work, shading->shot, evaluated) ? shade_long_runs(&work, all) : all);
    }
    free(work.left.items);
}

void sr_fragments_shade(const sr_shading *shading, const sr_coverage *coverage, const sr_layer *tile)
{
    sr_image_buffer behind = {0};
    if (sr_shot_hides_surfaces(shading->shot)) {
        sr_image_buffer_resize(&behind, tile->rect);
        sr_layer_copy(&behind.layer, tile);
    }
    for (size_t i = 0; i < coverage->gaps.count; i++) {
        const sr_gap gap = coverage->gaps.items[i];
        sr_rgba *pixel = sr_layer_at(tile, gap.x, gap.y);
        if (coverage->full)
            *pixel = (sr_rgba){0};
        else
            *pixel *= gap.background;
    }
    shade_runs(shading, coverage, tile, OPAQUE, behind.layer.pixels ? &behind.layer : NULL);
    free(behind.layer.pixels);
}

bool sr_fragments_catch(const sr_shading *shading, const sr_coverage *coverage, const sr_layer *tile)
{
    size_t first = 0;
    while (first < coverage->runs.count && !is_caught(shading, &coverage->runs.items[first]))
        first++;
    if (first == coverage->runs.count)
        return false;
    sr_layer_fill(tile, (sr_rgba){0});
    shade_runs(shading, coverage, tile, CAUGHT, NULL);
    /* On an object's edge, the catcher has its share of what the object leaves. */
    for (const sr_gap *gap = coverage->gaps.items; gap < coverage->gaps.items + coverage->gaps.count; gap++)
        *sr_layer_at(tile, gap->x, gap->y) /= sr_max(gap->background, 1e-3f);
    return true;
}

void sr_fragments_blend(const sr_shading *shading, const sr_coverage *coverage, const sr_layer *tile)
{
    const sr_rect rect = tile->rect;
    const size_t width = (size_t)(rect.x1 - rect.x0);
    const sr_layer sum = {rect, sr_alloc(width * (size_t)(rect.y1 - rect.y0), sizeof(sr_rgba)), width};
    shade_runs(shading, coverage, &sum, TRANSLUCENT, NULL);
    for (int y = rect.y0; y < rect.y1; y++) {
        const sr_rgba *over = sr_layer_at(&sum, rect.x0, y);
        sr_rgba *under = sr_layer_at(tile, rect.x0, y);
        for (size_t x = 0; x < width; x++)
            under[x] = over[x] + under[x] * (1 - over[x][3]);
    }
    free(sum.pixels);
}
