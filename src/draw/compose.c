#include "draw/compose.h"

#include "draw/bloom.h"

#include <stdlib.h>
#include <string.h>

struct sr_compositor {
    sr_grid grid;
    sr_pool *pool;
    bool blooms;
    sr_bloom bloom;
    /* Bloom needs the whole frame before any of it can be finished; otherwise each worker needs one tile. */
    sr_rgba **tiles, **samples;
    size_t tile_count;
    bool *touched;
};

typedef struct {
    sr_compositor *self;
    const sr_plan *plan;
    uint8_t *frame;
    float gain;
    const sr_layer *halo;
} composing;

sr_compositor *sr_compositor_new(const sr_scenery *scenery, sr_pool *pool)
{
    sr_compositor *self = sr_alloc(1, sizeof *self);
    const size_t workers = (size_t)sr_pool_threads(pool);
    *self = (sr_compositor){sr_grid_of(scenery->width, scenery->height), pool, !sr_value_is(&scenery->post.bloom, 0)};
    self->tile_count = self->blooms ? sr_grid_tiles(self->grid) : workers;
    self->tiles = sr_alloc(self->tile_count, sizeof(sr_rgba *));
    self->samples = sr_alloc(workers, sizeof(sr_rgba *));
    self->touched = sr_alloc(sr_grid_tiles(self->grid), sizeof *self->touched);
    if (self->blooms)
        sr_bloom_start(&self->bloom, scenery->width, scenery->height);
    return self;
}

static void free_tiles(sr_rgba **tiles, size_t count)
{
    for (size_t i = 0; i < count; i++)
        free(tiles[i]);
    free(tiles);
}

void sr_compositor_free(sr_compositor **compositor)
{
    sr_compositor *self = *compositor;
    if (!self)
        return;
    free_tiles(self->tiles, self->tile_count);
    free_tiles(self->samples, (size_t)sr_pool_threads(self->pool));
    sr_bloom_release(&self->bloom);
    free(self->touched);
    free(self);
    *compositor = NULL;
}

static sr_layer tile_in(sr_rgba **memory, sr_grid grid, size_t tile)
{
    const size_t bytes = SR_TILE_PIXELS * sizeof(sr_rgba);
    if (!*memory)
        *memory = memset(sr_alloc_aligned(bytes), 0, bytes);
    return sr_tile_layer(grid, tile, *memory);
}

static bool pass_touches(const sr_plan *plan, const sr_pass *pass, size_t tile)
{
    if (pass->kind != SR_PASS_SPECKS)
        return !sr_rect_empty(sr_rect_meet(sr_layer_reach(pass->bounds, pass->level), sr_tile_rect(plan->grid, tile)));
    for (size_t i = pass->first_parcel; i < pass->past_parcel; i++)
        if (sr_specks_in_tile(&plan->parcels.items[i].specks, tile))
            return true;
    return false;
}

SR_KERNEL(clamp_tile, (const sr_layer *tile), (tile))
{
    const int count = (tile->rect.x1 - tile->rect.x0) * 4;
    for (int y = tile->rect.y0; y < tile->rect.y1; y++) {
        float *row = (float *)sr_layer_at(tile, tile->rect.x0, y);
        for (int i = 0; i < count; i++)
            row[i] = sr_clamp(row[i], 0, 1);
    }
}

/* False, with nothing written, if none of the passes touches the tile. */
static bool lay_passes(const sr_plan *plan, size_t pass_count, size_t tile, const sr_layer *onto)
{
    bool touched = false;
    for (size_t p = 0; p < pass_count; p++) {
        const sr_pass *pass = &plan->passes.items[p];
        if (!pass_touches(plan, pass, tile))
            continue;
        if (!touched)
            sr_layer_fill(onto, plan->background);
        else if (pass->covers && !plan->shoot.scenery->linear)
            clamp_tile(onto);
        touched = true;
        if (pass->kind == SR_PASS_DIRECT)
            sr_layer_copy(onto, &pass->drawn);
        else if (pass->kind == SR_PASS_LAYER)
            sr_layer_lay(onto, &pass->drawn, pass->level, pass->covers);
        else
            for (size_t i = pass->first_parcel; i < pass->past_parcel; i++)
                sr_specks_draw(&plan->parcels.items[i].specks, tile, onto, pass->covers);
    }
    return touched;
}

/* An output tile covers exactly n by n tiles of the supersampled grid. */
static void average_samples(const sr_plan *plan, const sr_layer *onto, sr_rgba **memory)
{
    const int n = plan->shoot.supersample;
    const int first_column = onto->rect.x0 / SR_TILE_WIDTH * n, first_row = onto->rect.y0 / SR_TILE_HEIGHT * n;
    sr_layer_fill(onto, (sr_rgba){0});
    for (int row = first_row; row < sr_min_int(first_row + n, plan->grid.rows); row++)
        for (int column = first_column; column < sr_min_int(first_column + n, plan->grid.columns); column++) {
            const size_t tile = (size_t)row * plan->grid.columns + column;
            const sr_layer fine = tile_in(memory, plan->grid, tile);
            if (!lay_passes(plan, plan->passes.count, tile, &fine))
                sr_layer_fill(&fine, plan->background);
            if (!plan->shoot.scenery->linear)
                clamp_tile(&fine);
            for (int y = fine.rect.y0; y < fine.rect.y1; y++)
                for (int x = fine.rect.x0; x < fine.rect.x1; x++)
                    *sr_layer_at(onto, x / n, y / n) += *sr_layer_at(&fine, x, y) * (1 / (float)(n * n));
        }
}

static void expose(const sr_layer *tile, sr_rgba background, float gain)
{
    const sr_rgba gains = {gain, gain, gain, 1};
    for (int y = tile->rect.y0; y < tile->rect.y1; y++) {
        sr_rgba *row = sr_layer_at(tile, tile->rect.x0, y);
        for (int x = 0, count = tile->rect.x1 - tile->rect.x0; x < count; x++) {
            const sr_rgba showing = background * (1 - row[x][3]);
            row[x] = showing + (row[x] - showing) * gains;
        }
    }
}

static void finish_tile(const composing *work, const sr_layer *tile, bool touched)
{
    const sr_scenery *scenery = work->plan->shoot.scenery;
    const sr_encoding encoding = {scenery->linear, scenery->transparent, work->plan->shoot.premultiplied,
                                  scenery->post.dither};
    if (touched) {
        sr_post_encode(tile, encoding, work->frame, scenery->width);
        return;
    }
    /* The background is a whole number of steps, which dither leaves alone, so one row stands for all. */
    const sr_rect rect = tile->rect;
    const sr_layer top = {{rect.x0, rect.y0, rect.x1, rect.y0 + 1}, tile->pixels, tile->stride};
    sr_layer_fill(&top, work->plan->background);
    sr_post_encode(&top, encoding, work->frame, scenery->width);
    const size_t stride = (size_t)scenery->width * 4;
    uint8_t *first = work->frame + rect.y0 * stride + (size_t)rect.x0 * 4;
    for (int y = 1; y < rect.y1 - rect.y0; y++)
        memcpy(first + y * stride, first, (size_t)(rect.x1 - rect.x0) * 4);
}

static void compose_tile(void *context, size_t item, int worker)
{
    const composing *work = context;
    sr_compositor *self = work->self;
    const sr_plan *plan = work->plan;
    const sr_layer tile = tile_in(&self->tiles[self->blooms ? item : (size_t)worker], self->grid, item);
    bool touched = true;
    if (plan->shoot.supersample > 1)
        average_samples(plan, &tile, &self->samples[worker]);
    else
        touched = lay_passes(plan, plan->passes.count, item, &tile);
    if (touched && work->gain != 1)
        expose(&tile, plan->background, work->gain);
    self->touched[item] = touched;
    if (self->blooms)
        sr_bloom_feed(&self->bloom, touched ? &tile : &(sr_layer){tile.rect}, plan->background);
    else
        finish_tile(work, &tile, touched);
}

static void bloom_tile(void *context, size_t item, int worker)
{
    const composing *work = context;
    sr_compositor *self = work->self;
    const sr_layer tile = tile_in(self->touched[item] ? &self->tiles[item] : &self->samples[worker], self->grid, item);
    if (!self->touched[item])
        sr_layer_fill(&tile, work->plan->background);
    sr_layer_lay(&tile, work->halo, self->bloom.first_level, false);
    finish_tile(work, &tile, true);
}

static float setting(const sr_plan *plan, const sr_value *value)
{
    const uint32_t seed = plan->shoot.scenery->camera.seed;
    float result = 0;
    sr_eval_at(value, plan->seconds, seed, seed, &result);
    return result;
}

// NOLINTNEXTLINE(readability-non-const-parameter): the workers write through it.
void sr_compose(sr_compositor *compositor, const sr_plan *plan, uint8_t *frame)
{
    const sr_post *post = &plan->shoot.scenery->post;
    composing work = {compositor, plan, frame, sr_exp2(setting(plan, &post->exposure))};
    sr_pool_for(compositor->pool, sr_grid_tiles(compositor->grid), compose_tile, &work);
    if (!compositor->blooms)
        return;
    work.halo = sr_bloom_spread(&compositor->bloom, setting(plan, &post->bloom), setting(plan, &post->bloom_reach),
                                compositor->pool);
    sr_pool_for(compositor->pool, sr_grid_tiles(compositor->grid), bloom_tile, &work);
}

typedef struct {
    const sr_plan *plan;
    size_t pass_count;
    const sr_layer *onto;
    sr_rgba **tiles;
} backdrop;

static void backdrop_tile(void *context, size_t item, int worker)
{
    const backdrop *work = context;
    const sr_layer tile = tile_in(&work->tiles[worker], work->plan->grid, item);
    if (sr_rect_empty(sr_rect_meet(tile.rect, work->onto->rect)))
        return;
    if (!lay_passes(work->plan, work->pass_count, item, &tile))
        sr_layer_fill(&tile, work->plan->background);
    sr_layer_copy(work->onto, &tile);
}

void sr_compose_backdrop(const sr_plan *plan, size_t index, const sr_layer *onto, sr_pool *pool)
{
    const size_t workers = (size_t)sr_pool_threads(pool);
    backdrop work = {plan, index, onto, sr_alloc(workers, sizeof(sr_rgba *))};
    sr_pool_for(pool, sr_grid_tiles(plan->grid), backdrop_tile, &work);
    free_tiles(work.tiles, workers);
}
