#include "draw/composite/compose.h"

#include "draw/composite/bloom_prepass.h"
#include "draw/image/resample.h"
#include "draw/post/bloom.h"

#include <stdatomic.h>
#include <stdlib.h>

typedef enum { UNTOUCHED, PREPASSED, KEPT } tile_state;

struct sr_compositor {
    sr_grid grid;
    sr_pool *pool;
    bool blooms;
    sr_bloom bloom;
    /* Bloom needs the whole frame before any of it can be finished. Where the prepass will not do for that, a tile is
     * composited and kept. These are handed out in turn, so that there are only as many as one frame needs. */
    sr_rgba **kept, **kept_matter;
    atomic_size_t kept_count;
    size_t *kept_at; /* by tile */
    tile_state *states;
    sr_rgba **tiles, **glows, **matters; /* these and the scratches are one for each worker */
    sr_tile_scratch **scratches;
    sr_arena *arena; /* of those arrays */
};

typedef struct {
    sr_compositor *self;
    const sr_stack *stack;
    const sr_plan *plan;
    sr_frame_forms frame;
    float gain;
    const sr_layer *halo;
    sr_layer matter; /* of the tile in hand, if the frame is transparent and something there covers */
} composing;

sr_compositor *sr_compositor_new(const sr_draw_scene *scene, sr_pool *pool)
{
    sr_compositor *self = sr_alloc(1, sizeof *self);
    const size_t workers = (size_t)sr_pool_threads(pool);
    *self = (sr_compositor){sr_grid_of(scene->width, scene->height), pool, !sr_value_is(&scene->post.bloom, 0)};
    sr_arena *arena = self->arena = sr_arena_new();
    self->kept = sr_arena_alloc(arena, sr_grid_tiles(self->grid), sizeof(sr_rgba *));
    self->tiles = sr_arena_alloc(arena, workers, sizeof(sr_rgba *));
    self->glows = sr_arena_alloc(arena, workers, sizeof(sr_rgba *));
    self->matters = sr_arena_alloc(arena, workers, sizeof(sr_rgba *));
    self->kept_matter = sr_arena_alloc(arena, sr_grid_tiles(self->grid), sizeof(sr_rgba *));
    self->scratches = sr_arena_alloc(arena, workers, sizeof(sr_tile_scratch *));
    self->kept_at = sr_arena_alloc(arena, sr_grid_tiles(self->grid), sizeof *self->kept_at);
    self->states = sr_arena_alloc(arena, sr_grid_tiles(self->grid), sizeof *self->states);
    if (self->blooms)
        sr_bloom_start(&self->bloom, scene->width, scene->height);
    return self;
}

void sr_compositor_free(sr_compositor **compositor)
{
    sr_compositor *self = *compositor;
    if (!self)
        return;
    for (size_t i = 0; i < sr_grid_tiles(self->grid); i++) {
        free(self->kept[i]);
        free(self->kept_matter[i]);
    }
    for (int i = 0; i < sr_pool_threads(self->pool); i++) {
        free(self->tiles[i]);
        free(self->glows[i]);
        free(self->matters[i]);
        sr_tile_scratch_free(&self->scratches[i]);
    }
    sr_bloom_release(&self->bloom);
    sr_arena_free(&self->arena);
    free(self);
    *compositor = NULL;
}

/* Exposes the particles, and leaves in `backdrop` what blooms: their light, and the backdrop's beyond white. */
SR_KERNEL(separate, (const sr_layer *tile, const sr_layer *backdrop, float gain), (tile, backdrop, gain))
{
    const int count = (tile->rect.x1 - tile->rect.x0 + 1) / 2;
    const sr_rgba_pair gains = {gain, gain, gain, 1, gain, gain, gain, 1}, colors = {1, 1, 1, 0, 1, 1, 1, 0};
    for (int y = tile->rect.y0; y < tile->rect.y1; y++) {
        sr_rgba_pair *row = (sr_rgba_pair *)sr_layer_at(tile, tile->rect.x0, y),
                     *behind = (sr_rgba_pair *)sr_layer_at(backdrop, tile->rect.x0, y);
        for (int x = 0; x < count; x++) {
            const sr_rgba_pair own = row[x], back = behind[x], excess = back - 1;
            const sr_rgba_pair clear =
                1 - (sr_rgba_pair){own[3], own[3], own[3], own[3], own[7], own[7], own[7], own[7]};
            const sr_rgba_pair showing = back * clear, light = (own - showing * colors) * gains;
            row[x] = showing + light;
            behind[x] = light + (excess + (sr_rgba_pair)((sr_rgba_pair_bits)excess & INT32_MAX)) * (clear * 0.5f);
        }
    }
}

SR_KERNEL(find_excess, (const sr_layer *glow, const sr_layer *tile, bool *any), (glow, tile, any))
{
    const int count = (tile->rect.x1 - tile->rect.x0) * 4;
    int32_t brightest = 0;
    for (int y = tile->rect.y0; y < tile->rect.y1; y++) {
        const float *row = (const float *)sr_layer_at(tile, tile->rect.x0, y);
        for (int i = 0; i < count; i++)
            brightest = sr_max_int(brightest, (int32_t)sr_bits(row[i]));
    }
    *any = brightest > (int32_t)sr_bits(1.001f);
    for (int y = tile->rect.y0; *any && y < tile->rect.y1; y++) {
        const float *row = (const float *)sr_layer_at(tile, tile->rect.x0, y);
        float *restrict out = (float *)sr_layer_at(glow, tile->rect.x0, y);
        for (int i = 0; i < count; i++)
            out[i] = sr_max(row[i] - 1, 0);
    }
}

/* What a tile came to. */
typedef enum {
    PLAIN,     /* nothing was written: it is the plain background */
    DULL,      /* none of it blooms */
    GLOWING,   /* all but the plain background blooms */
    SEPARATED, /* what blooms is in a layer of its own */
} outcome;

static outcome expose(const composing *work, size_t tile, const sr_layer *onto, sr_layer *glow, const sr_layer *light,
                      sr_tile_scratch *scratch)
{
    const sr_plan *plan = work->plan;
    if (!glow && work->gain == 1 && !plan->shot.scene->transparent)
        return sr_stack_tile(work->stack, tile, onto, NULL, NULL, scratch) ? DULL : PLAIN;
    sr_layer unused;
    glow = glow ? glow : &unused;
    const bool clamps = plan->shot.settings.supersample > 1 && !plan->shot.scene->linear;
    if (!sr_stack_has_particles(work->stack, tile)) {
        if (!sr_stack_tile(work->stack, tile, onto, glow, light, scratch))
            return PLAIN;
        bool any = false;
        *glow = sr_tile_layer(plan->shot.grid, tile, scratch->backdrop);
        if (clamps)
            sr_tile_clamp(onto);
        if (work->self->blooms)
            find_excess(glow, onto, &any);
        return any ? SEPARATED : DULL;
    }
    sr_stack_tile(work->stack, tile, onto, glow, light, scratch);
    if (!glow->pixels && (work->gain != 1 || plan->shot.settings.supersample > 1)) {
        *glow = sr_tile_layer(plan->shot.grid, tile, scratch->backdrop);
        sr_layer_fill(glow, plan->background);
    }
    if (clamps)
        sr_tile_clamp(onto);
    if (!glow->pixels)
        return GLOWING;
    separate(onto, glow, work->gain);
    return SEPARATED;
}

static void lay_under(const sr_layer *tile, const sr_layer *under)
{
    for (int y = tile->rect.y0; y < tile->rect.y1; y++) {
        sr_rgba *restrict row = sr_layer_at(tile, tile->rect.x0, y);
        const sr_rgba *below = sr_layer_at(under, tile->rect.x0, y);
        for (int x = 0; x < tile->rect.x1 - tile->rect.x0; x++)
            row[x] += below[x] * sr_max(1 - row[x][3], 0);
    }
}

/* One tile of the plan's own grid. `glow` may be NULL if nothing is to bloom, and `matter` may have no pixels. */
static outcome stack_and_expose(const composing *work, size_t tile, const sr_layer *onto, sr_layer *glow,
                                const sr_layer *matter, sr_tile_scratch *scratch)
{
    const outcome result = expose(work, tile, onto, glow, matter->pixels ? matter : NULL, scratch);
    if (!matter->pixels || result == PLAIN)
        return result;
    sr_tile_complement(matter, onto, work->gain);
    const sr_layer caught = sr_tile_layer(work->plan->shot.grid, tile, scratch->spare);
    if (sr_stack_catch(work->stack, tile, &caught, scratch))
        lay_under(onto, &caught);
    return result;
}

/* Memory for what covers in a tile of a transparent frame, if anything may. */
static sr_layer matter_in(const composing *work, sr_rgba **memory, size_t tile)
{
    const sr_plan *plan = work->plan;
    const bool sampled = plan->shot.settings.supersample > 1;
    bool any = (plan->shot.scene->world && (sampled || sr_backdrop_touches(&work->stack->backdrop, tile))) ||
               (!sampled && work->stack->flat.items[tile].pass_count);
    for (size_t pass = 0; pass < plan->passes.count; pass++)
        any = any || (!plan->passes.items[pass].is_light && (sampled || sr_stack_touches(work->stack, pass, tile)));
    return any && plan->shot.scene->transparent ? sr_tile_layer_in(work->self->grid, tile, memory) : (sr_layer){0};
}

static void add_samples(const sr_layer *onto, const sr_layer *fine, int n)
{
    for (int y = fine->rect.y0; y < fine->rect.y1; y++)
        for (int x = fine->rect.x0; x < fine->rect.x1; x++)
            *sr_layer_at(onto, x / n, y / n) += *sr_layer_at(fine, x, y) * (1 / (float)(n * n));
}

/* An output tile covers exactly n by n tiles of the supersampled grid. */
static void average_samples(const composing *work, const sr_layer *onto, const sr_layer *glow, sr_tile_scratch *scratch)
{
    const sr_grid grid = work->plan->shot.grid;
    const int n = work->plan->shot.settings.supersample;
    const int first_column = onto->rect.x0 / SR_TILE_WIDTH * n, first_row = onto->rect.y0 / SR_TILE_HEIGHT * n;
    sr_layer_fill(onto, (sr_rgba){0});
    sr_layer_fill(glow, (sr_rgba){0});
    if (work->matter.pixels)
        sr_layer_fill(&work->matter, (sr_rgba){0});
    for (int row = first_row; row < sr_min_int(first_row + n, grid.rows); row++)
        for (int column = first_column; column < sr_min_int(first_column + n, grid.columns); column++) {
            const size_t tile = (size_t)row * grid.columns + column;
            const sr_layer fine = sr_tile_layer(grid, tile, scratch->picture);
            sr_layer fine_glow;
            const sr_layer matter = work->matter.pixels ? sr_tile_layer(grid, tile, scratch->matter) : (sr_layer){0};
            const outcome result = stack_and_expose(work, tile, &fine, &fine_glow, &matter, scratch);
            if (matter.pixels && result != PLAIN)
                add_samples(&work->matter, &matter, n);
            if (result == PLAIN)
                sr_layer_fill(&fine, work->plan->background);
            else if (result == SEPARATED && work->self->blooms)
                add_samples(glow, &fine_glow, n);
            add_samples(onto, &fine, n);
        }
}

static void encode_part(const composing *work, const sr_layer *part, const sr_halo *halo)
{
    const sr_draw_scene *scene = work->plan->shot.scene;
    const sr_encoding encoding = {scene->linear, scene->transparent, work->plan->shot.settings.premultiplied,
                                  scene->post.dither};
    sr_post_encode(part, work->matter.pixels ? &work->matter : NULL, halo, encoding, work->frame, scene->width);
}

/* Fills only the tile's top row. */
static sr_layer plain_row(const composing *work, const sr_layer *tile)
{
    const sr_layer top = {{tile->rect.x0, tile->rect.y0, tile->rect.x1, tile->rect.y0 + 1}, tile->pixels};
    sr_layer_fill(&top, work->plan->background);
    return top;
}

/* The background is a whole number of steps, which dither leaves alone, so one row stands for all. */
static void encode_plain(const composing *work, const sr_layer *tile)
{
    const sr_layer top = plain_row(work, tile);
    encode_part(work, &top, NULL);
    sr_post_repeat_row(tile->rect, work->frame, work->plan->shot.scene->width);
}

static void compose_tile(void *context, size_t item, int worker)
{
    composing own = *(const composing *)context, *work = &own;
    sr_compositor *self = work->self;
    sr_tile_scratch *scratch = sr_tile_scratch_of(&self->scratches[worker]);
    if (self->blooms && self->bloom.first_level > 0 && sr_bloom_prepass_serves(work->stack, item)) {
        const sr_layer small = sr_bloom_prepass(work->stack, item, self->bloom.first_level, scratch);
        sr_bloom_feed_small(&self->bloom, &small, work->gain);
        self->states[item] = PREPASSED;
        return;
    }
    if (self->blooms)
        self->kept_at[item] = self->kept_count++;
    const sr_layer tile =
        sr_tile_layer_in(self->grid, item, self->blooms ? &self->kept[self->kept_at[item]] : &self->tiles[worker]);
    sr_layer glow = {0};
    work->matter =
        matter_in(work, self->blooms ? &self->kept_matter[self->kept_at[item]] : &self->matters[worker], item);
    outcome result = SEPARATED;
    if (work->plan->shot.settings.supersample > 1) {
        glow = sr_tile_layer_in(self->grid, item, &self->glows[worker]);
        average_samples(work, &tile, &glow, scratch);
    } else {
        result = stack_and_expose(work, item, &tile, self->blooms ? &glow : NULL, &work->matter, scratch);
    }
    self->states[item] = result == PLAIN ? UNTOUCHED : KEPT;
    if (!self->blooms && result == PLAIN)
        encode_plain(work, &tile);
    else if (!self->blooms)
        encode_part(work, &tile, NULL);
    else if (result == GLOWING)
        sr_bloom_feed(&self->bloom, &tile, work->plan->background);
    else
        sr_bloom_feed(&self->bloom, result == SEPARATED ? &glow : &(sr_layer){tile.rect}, (sr_rgba){0});
}

/* Whether the halo is too faint over a plain tile to change any byte of it. */
static bool is_unlit(const composing *work, sr_rect tile)
{
    /* A hundredth of a step at the steepest part of the sRGB curve, with room for the filter's overshoot. */
    const float faintest = 0.01f / (12.92f * 255) / 1.6f;
    if (work->frame.as[SR_SRGB16] || work->frame.as[SR_LINEAR_HALF])
        return false;
    const sr_rect taps =
        sr_rect_grown(sr_rect_shrunk(tile, work->self->bloom.first_level), SR_LAYER_MARGIN, SR_LAYER_MARGIN);
    for (int y = taps.y0; y < taps.y1; y++)
        for (int x = taps.x0; x < taps.x1; x++) {
            const sr_rgba light = *sr_layer_at(work->halo, x, y);
            if (sr_max(sr_max(fabsf(light[0]), fabsf(light[1])), fabsf(light[2])) > faintest)
                return false;
        }
    return true;
}

static void bloom_tile(void *context, size_t item, int worker)
{
    composing own = *(const composing *)context, *work = &own;
    sr_compositor *self = work->self;
    work->matter = matter_in(
        work, self->states[item] == KEPT ? &self->kept_matter[self->kept_at[item]] : &self->matters[worker], item);
    const sr_layer tile = sr_tile_layer_in(
        self->grid, item, self->states[item] == KEPT ? &self->kept[self->kept_at[item]] : &self->tiles[worker]);
    const bool plain = self->states[item] == PREPASSED
                           ? stack_and_expose(work, item, &tile, NULL, &work->matter,
                                              sr_tile_scratch_of(&self->scratches[worker])) == PLAIN
                           : self->states[item] == UNTOUCHED;
    if (plain && is_unlit(work, tile.rect)) {
        encode_plain(work, &tile);
        return;
    }
    if (self->bloom.first_level > 0) {
        const sr_halo halo = {work->halo, self->bloom.first_level, work->plan->shot.settings.quality != SR_REFERENCE,
                              work->plan->background};
        encode_part(work, plain ? &(sr_layer){tile.rect, plain_row(work, &tile).pixels} : &tile, &halo);
        return;
    }
    if (plain)
        sr_layer_fill(&tile, work->plan->background);
    sr_layer_composite(&tile, work->halo, 0, false);
    encode_part(work, &tile, NULL);
}

void sr_compose(sr_compositor *compositor, const sr_stack *stack, sr_frame_forms frame)
{
    const sr_shot *shot = &stack->plan->shot;
    const sr_post *post = &shot->scene->post;
    composing work = {compositor, stack, stack->plan, frame, sr_exp2(sr_shot_value(shot, &post->exposure).x)};

    compositor->kept_count = 0;
    sr_pool_for(compositor->pool, sr_grid_tiles(compositor->grid), compose_tile, &work);
    if (!compositor->blooms)
        return;
    work.halo = sr_bloom_spread(&compositor->bloom, sr_shot_value(shot, &post->bloom).x,
                                sr_shot_value(shot, &post->bloom_reach).x, compositor->pool);
    sr_pool_for(compositor->pool, sr_grid_tiles(compositor->grid), bloom_tile, &work);
}
