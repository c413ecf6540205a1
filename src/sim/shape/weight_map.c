#include "sim/shape/weight_map.h"

#include "sim/shape/hilbert.h"

#include <stdlib.h>

/* The pixels are walked along a Hilbert curve a tile at a time. Past FINE_PIXELS, neighbours that have any weight
 * share it, so that a photograph's table stays small, and a logo's edge stays sharp. */
enum { TILE_ORDER = 4, TILE_PIXELS = 1 << 2 * TILE_ORDER, FINE_PIXELS = 1 << 20 };

/* Pixels in a row along the curve, of one weight. */
struct sr_pixel_run {
    uint32_t first, length;
    int16_t outward[2]; /* of an outline: across and down */
};

typedef struct {
    const sr_weight_map *map;
    sr_pixel_weight *weigh;
    const void *source;
    SR_ARRAY(struct sr_pixel_run) runs;
    SR_ARRAY(double) cdf;
    double total, last_weight;
    uint32_t pooled; /* the most pixels that share their weight */
} map_builder;

static int weight_at(const map_builder *builder, int x, int y)
{
    const bool inside = x >= 0 && y >= 0 && x < builder->map->columns && y < builder->map->rows;
    return inside ? builder->weigh(builder->source, x, y) : 0;
}

/* The fall in weight along one axis, smoothed along the other as Scharr's filter does. */
static int scharr(const map_builder *builder, int x, int y, int dx, int dy)
{
    int sum = 0;
    for (int side = -1; side <= 1; side++)
        sum += (side ? 3 : 10) * (weight_at(builder, x - dx + side * dy, y - dy + side * dx) -
                                  weight_at(builder, x + dx + side * dy, y + dy + side * dx));
    return sum / 64;
}

static void add_pixel(map_builder *builder, uint32_t distance, int x, int y)
{
    double weight = weight_at(builder, x, y);
    struct sr_pixel_run own = {distance, 1};
    if (weight > 0 && builder->map->outline) {
        /* Weight times its slope sums to the same across any edge, hard or soft, and is 0 outside. */
        const int across = scharr(builder, x, y, 1, 0), down = scharr(builder, x, y, 0, 1);
        own = (struct sr_pixel_run){distance, 1, {(int16_t)across, (int16_t)down}};
        weight *= sqrt(across * across + down * down) / 16384;
    }
    if (builder->total + weight == builder->total)
        return;
    struct sr_pixel_run *last = builder->runs.count ? &builder->runs.items[builder->runs.count - 1] : NULL;
    const bool alike = weight == builder->last_weight && !builder->map->outline;
    if (last && last->first + last->length == distance && (alike || last->length < builder->pooled)) {
        last->length++;
        builder->last_weight = alike ? weight : 0;
    } else {
        SR_PUSH(builder->runs, own);
        SR_PUSH(builder->cdf, builder->total);
        builder->last_weight = weight;
    }
    builder->total += weight;
}

SR_KERNEL(find_tile, (uint32_t first, int spare_bits, uint32_t *restrict x, uint32_t *restrict y),
          (first, spare_bits, x, y))
{
    for (uint32_t i = 0; i < TILE_PIXELS; i++) {
        const sr_hilbert_point cell = sr_hilbert_cell((first + i) << 2 * spare_bits);
        x[i] = cell.x >> spare_bits;
        y[i] = cell.y >> spare_bits;
    }
}

bool sr_weight_map_build(sr_weight_map *map, sr_pixel_weight *weigh, const void *source, const sr_scope *scope)
{
    int order = TILE_ORDER;
    while (1 << order < sr_max_int(map->columns, map->rows))
        order++;
    const int spare = map->spare_bits = SR_HILBERT_ORDER - order;
    map_builder builder = {map, weigh, source, .pooled = (uint32_t)(map->columns * map->rows / FINE_PIXELS)};
    for (uint32_t first = 0; first < 1U << 2 * order; first += TILE_PIXELS) {
        const sr_hilbert_point tile = sr_hilbert_cell(first << 2 * spare);
        if ((int)(tile.x >> (spare + TILE_ORDER) << TILE_ORDER) >= map->columns ||
            (int)(tile.y >> (spare + TILE_ORDER) << TILE_ORDER) >= map->rows)
            continue;
        uint32_t x[TILE_PIXELS], y[TILE_PIXELS];
        find_tile(first, spare, x, y);
        for (uint32_t i = 0; i < TILE_PIXELS; i++)
            add_pixel(&builder, first + i, (int)x[i], (int)y[i]);
    }
    SR_PUSH(builder.cdf, builder.total);
    sr_arena_adopt(scope->arena, builder.cdf.items, free);
    sr_arena_adopt(scope->arena, builder.runs.items, free);
    map->distribution = (sr_distribution){builder.cdf.items, (uint32_t)builder.runs.count};
    map->runs = builder.runs.items;
    map->down = scope->pixels ? 1 : -1;
    return builder.runs.count > 0;
}

static void find_pitch(const sr_weight_map *map, const sr_block *block, sr_lanes *pitch)
{
    const sr_value *given[] = {&map->width, &map->height};
    const int cells[] = {map->columns, map->rows};
    for (int axis = 0; axis < 2; axis++) {
        const int by = given[axis]->width ? axis : !axis;
        if (given[by]->width)
            sr_eval(given[by], block, &pitch[axis]);
        for (int i = 0; i < block->lanes; i++)
            pitch[axis][i] = given[by]->width ? pitch[axis][i] / (float)cells[by] : map->pitch;
    }
    for (int i = 0; map->fit && i < block->lanes; i++)
        pitch[0][i] = pitch[1][i] = fminf(pitch[0][i], pitch[1][i]);
}

SR_KERNEL(place_on_grid,
          (const sr_weight_map *map, const sr_block *block, sr_shape_points *restrict points, uint32_t *restrict at),
          (map, block, points, at))
{
    sr_lanes pitch[2], depth;
    find_pitch(map, block, pitch);
    sr_eval(&map->depth, block, &depth);
    const int spare = map->spare_bits;
    const uint32_t columns = (uint32_t)map->columns;
    const float step = 1 / (float)(1 << spare), down = map->down;
    const float left = (step - (float)map->columns) / 2, top = (step - (float)map->rows) / 2;
    for (int i = 0, lanes = block->lanes; i < lanes; i++) {
        const sr_hilbert_point cell = sr_hilbert_cell(at[i]);
        const sr_vec position = {(left + (float)(int32_t)cell.x * step) * pitch[0][i],
                                 (top + (float)(int32_t)cell.y * step) * pitch[1][i] * down,
                                 depth[i] > 0 ? (points->random[2][i] - 0.5f) * depth[i] : 0};
        SR_SET_LANE(points->position, i, position);
        SR_SET_LANE(points->outward, i, position);
        at[i] = (cell.y >> spare) * columns + (cell.x >> spare);
    }
}

void sr_weight_map_place(const sr_weight_map *map, const sr_block *block, sr_shape_points *points, uint32_t *pixels)
{
    sr_distribution_samples samples;
    sr_distribution_sample(&map->distribution, block, points, !map->random, &samples);
    const int fine_bits = 2 * map->spare_bits;
    for (int i = 0; i < block->lanes; i++) {
        const struct sr_pixel_run *run = &map->runs[samples.piece[i]];
        const double steps = (double)((int64_t)run->length << fine_bits);
        pixels[i] = (run->first << fine_bits) + (uint32_t)(samples.within[i] * steps);
    }
    place_on_grid(map, block, points, pixels);
    for (int i = 0; map->outline && i < block->lanes; i++) {
        const int16_t *outward = map->runs[samples.piece[i]].outward;
        SR_SET_LANE(points->outward, i, (sr_vec){outward[0], (float)outward[1] * map->down, 0});
    }
}
