#include "sim/shape/stencil.h"

#include "sim/shape/hilbert.h"

#include <stdlib.h>

/* The pixels are walked along a Hilbert curve a tile at a time. Past FINE_PIXELS, neighbours that have any weight
 * share it, so that a photograph's table stays small, and a logo's edge stays sharp. */
enum { TILE_ORDER = 4, TILE_PIXELS = 1 << 2 * TILE_ORDER, FINE_PIXELS = 1 << 20 };

/* Pixels in a row along the curve, of one weight. */
struct sr_stretch {
    uint32_t first, length;
    int16_t outward[2]; /* of an outline: across and down */
};

typedef struct {
    const sr_stencil *stencil;
    sr_weigher *weigh;
    const void *source;
    SR_ARRAY(struct sr_stretch) stretches;
    SR_ARRAY(double) starts;
    double total, last_weight;
    uint32_t pooled; /* the most pixels that share their weight */
} cutter;

static int weight_at(const cutter *cut, int x, int y)
{
    const bool inside = x >= 0 && y >= 0 && x < cut->stencil->columns && y < cut->stencil->rows;
    return inside ? cut->weigh(cut->source, x, y) : 0;
}

/* The fall in weight along one axis, smoothed along the other as Scharr's filter does. */
static int fall(const cutter *cut, int x, int y, int dx, int dy)
{
    int sum = 0;
    for (int side = -1; side <= 1; side++)
        sum += (side ? 3 : 10) * (weight_at(cut, x - dx + side * dy, y - dy + side * dx) -
                                  weight_at(cut, x + dx + side * dy, y + dy + side * dx));
    return sum / 64;
}

static void add_pixel(cutter *cut, uint32_t distance, int x, int y)
{
    double weight = weight_at(cut, x, y);
    struct sr_stretch own = {distance, 1};
    if (weight > 0 && cut->stencil->outline) {
        /* Weight times its slope sums to the same across any edge, hard or soft, and is 0 outside. */
        const int across = fall(cut, x, y, 1, 0), down = fall(cut, x, y, 0, 1);
        own = (struct sr_stretch){distance, 1, {(int16_t)across, (int16_t)down}};
        weight *= sqrt(across * across + down * down) / 16384;
    }
    if (cut->total + weight == cut->total)
        return;
    struct sr_stretch *last = cut->stretches.count ? &cut->stretches.items[cut->stretches.count - 1] : NULL;
    const bool alike = weight == cut->last_weight && !cut->stencil->outline;
    if (last && last->first + last->length == distance && (alike || last->length < cut->pooled)) {
        last->length++;
        cut->last_weight = alike ? weight : 0;
    } else {
        SR_PUSH(cut->stretches, own);
        SR_PUSH(cut->starts, cut->total);
        cut->last_weight = weight;
    }
    cut->total += weight;
}

SR_KERNEL(find_tile, (uint32_t first, int spare_bits, uint32_t *restrict x, uint32_t *restrict y),
          (first, spare_bits, x, y))
{
    for (uint32_t i = 0; i < TILE_PIXELS; i++) {
        const sr_cell cell = sr_hilbert_cell((first + i) << 2 * spare_bits);
        x[i] = cell.x >> spare_bits;
        y[i] = cell.y >> spare_bits;
    }
}

bool sr_stencil_cut(sr_stencil *stencil, sr_weigher *weigh, const void *source, const sr_scope *scope)
{
    int order = TILE_ORDER;
    while (1 << order < sr_max_int(stencil->columns, stencil->rows))
        order++;
    const int spare = stencil->spare_bits = SR_HILBERT_ORDER - order;
    cutter cut = {stencil, weigh, source, .pooled = (uint32_t)(stencil->columns * stencil->rows / FINE_PIXELS)};
    for (uint32_t first = 0; first < 1U << 2 * order; first += TILE_PIXELS) {
        const sr_cell tile = sr_hilbert_cell(first << 2 * spare);
        if ((int)(tile.x >> (spare + TILE_ORDER) << TILE_ORDER) >= stencil->columns ||
            (int)(tile.y >> (spare + TILE_ORDER) << TILE_ORDER) >= stencil->rows)
            continue;
        uint32_t x[TILE_PIXELS], y[TILE_PIXELS];
        find_tile(first, spare, x, y);
        for (uint32_t i = 0; i < TILE_PIXELS; i++)
            add_pixel(&cut, first + i, (int)x[i], (int)y[i]);
    }
    SR_PUSH(cut.starts, cut.total);
    sr_arena_adopt(scope->arena, cut.starts.items, free);
    sr_arena_adopt(scope->arena, cut.stretches.items, free);
    stencil->shares = (sr_shares){cut.starts.items, (uint32_t)cut.stretches.count};
    stencil->stretches = cut.stretches.items;
    stencil->down = scope->pixels ? 1 : -1;
    return cut.stretches.count > 0;
}

static void find_pitch(const sr_stencil *stencil, const sr_block *block, sr_lanes *pitch)
{
    const sr_value *given[] = {&stencil->width, &stencil->height};
    const int cells[] = {stencil->columns, stencil->rows};
    for (int axis = 0; axis < 2; axis++) {
        const int by = given[axis]->width ? axis : !axis;
        if (given[by]->width)
            sr_eval(given[by], block, &pitch[axis]);
        for (int i = 0; i < block->lanes; i++)
            pitch[axis][i] = given[by]->width ? pitch[axis][i] / (float)cells[by] : stencil->pitch;
    }
    for (int i = 0; stencil->fit && i < block->lanes; i++)
        pitch[0][i] = pitch[1][i] = fminf(pitch[0][i], pitch[1][i]);
}

SR_KERNEL(stand, (const sr_stencil *stencil, const sr_block *block, sr_places *restrict places, uint32_t *restrict at),
          (stencil, block, places, at))
{
    sr_lanes pitch[2], depth;
    find_pitch(stencil, block, pitch);
    sr_eval(&stencil->depth, block, &depth);
    const int spare = stencil->spare_bits;
    const uint32_t columns = (uint32_t)stencil->columns;
    const float step = 1 / (float)(1 << spare), down = stencil->down;
    const float left = (step - (float)stencil->columns) / 2, top = (step - (float)stencil->rows) / 2;
    for (int i = 0, lanes = block->lanes; i < lanes; i++) {
        const sr_cell cell = sr_hilbert_cell(at[i]);
        const sr_vec position = {(left + (float)(int32_t)cell.x * step) * pitch[0][i],
                                 (top + (float)(int32_t)cell.y * step) * pitch[1][i] * down,
                                 depth[i] > 0 ? (places->draw[2][i] - 0.5f) * depth[i] : 0};
        SR_SET_LANE(places->position, i, position);
        SR_SET_LANE(places->outward, i, position);
        at[i] = (cell.y >> spare) * columns + (cell.x >> spare);
    }
}

void sr_stencil_place(const sr_stencil *stencil, const sr_block *block, sr_places *places, uint32_t *pixels)
{
    sr_picks picks;
    sr_shares_pick(&stencil->shares, block, places, !stencil->random, &picks);
    const int fine_bits = 2 * stencil->spare_bits;
    for (int i = 0; i < block->lanes; i++) {
        const struct sr_stretch *stretch = &stencil->stretches[picks.piece[i]];
        const double steps = (double)((int64_t)stretch->length << fine_bits);
        pixels[i] = (stretch->first << fine_bits) + (uint32_t)(picks.within[i] * steps);
    }
    stand(stencil, block, places, pixels);
    for (int i = 0; stencil->outline && i < block->lanes; i++) {
        const int16_t *outward = stencil->stretches[picks.piece[i]].outward;
        SR_SET_LANE(places->outward, i, (sr_vec){outward[0], (float)outward[1] * stencil->down, 0});
    }
}
