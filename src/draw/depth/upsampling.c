#include "draw/depth/upsampling.h"

#include <stdlib.h>

/* Where a layer's two pictures differ by less than this, a wrong mix of them does not show, even in the
 * largest cells. Those of each finer level can take twice as much. */
#define UNSEEN_GAP 0.01f
/* Surfaces are one unless their inverse depth differs by this share. */
#define LEAST_STEP 1e-3f

/* Beside an edge, no slope excuses a picture whose inverse depth is off by this share. */
#define GREATEST_SLIP 0.07f

/* Flags of the layer's pixels. Refining fades out across a cell toward those of its corners that are not REFINED. */
enum { SEARCHED = 1, REFINED = 2, REDRAWN = 4 };
enum { TAPS = 4, PICTURES = 4, WIDEST_CELL = 1 << (SR_LEVELS - 1), CELL_PIXELS = WIDEST_CELL * WIDEST_CELL };

void sr_upsampling_release(sr_upsampling *upsampling)
{
    free(upsampling->flags.items);
    free(upsampling->depths.items);
    free(upsampling->far.layer.pixels);
    free(upsampling->near.layer.pixels);
}

SR_INLINE bool holds(sr_rect rect, int x, int y)
{
    return x >= rect.x0 && x < rect.x1 && y >= rect.y0 && y < rect.y1;
}

static sr_rect cells_over(sr_rect pixels, int level)
{
    const int half = (1 << level) / 2;
    return sr_rect_shrunk(sr_rect_grown(pixels, -half, half), level);
}

/* Surfaces are looked for in blocks smaller than the layer's pixels, so that thin ones are found. */
static int search_level(int level)
{
    return sr_max_int(level - 2, 1);
}

/* Above 0 for a block that lies between two depths, farther from both than `slope`. Sky has an inverse depth
 * of 0, so the steps are taken as shares. */
SR_INLINE float apartness(sr_depth_range block, sr_depth_range ends, float slope)
{
    return sr_min((ends.near - block.near - slope) / sr_max(ends.near, 1e-20f),
                  (block.far - ends.far - slope) / sr_max(block.far, 1e-20f)) -
           LEAST_STEP;
}

static void flag(sr_upsampling *self, sr_rect rect, uint8_t bit)
{
    rect = sr_rect_meet(rect, self->all);
    for (int y = rect.y0; y < rect.y1; y++)
        for (int x = rect.x0; x < rect.x1; x++)
            self->flags.items[sr_rect_index(self->all, x, y)] |= bit;
}

/* Whether neither picture suits a block. A slope suits their mix, and gains `spans` of the block's on the way to an
 * end. */
SR_INLINE bool lies_between(sr_depth_range block, sr_depth_range ends, float spans, int level)
{
    /* The finest layers are dearest to draw again and have the smallest cells, so there only a wide step counts. */
    static const float least[SR_LEVELS] = {0, 0.15f, 0.03f};
    const float slope = spans * (block.near - block.far);
    const bool edge = ends.near - ends.far > 2 * slope;
    return apartness(block, ends, edge ? sr_min(slope, GREATEST_SLIP * block.near) : slope) > least[level];
}

/* All that has a say in how a pixel of the layer is mixed. */
static sr_depth_range ends_about(const sr_depth_level *reduced, int x, int y)
{
    const sr_rect rect = sr_rect_meet(reduced->rect, (sr_rect){x - 1, y - 1, x + 2, y + 2});
    const sr_depth_range *top = reduced->wide.items + sr_rect_index(reduced->rect, rect.x0, rect.y0),
                         *bottom = reduced->wide.items + sr_rect_index(reduced->rect, rect.x0, rect.y1 - 1);
    const int last = rect.x1 - rect.x0 - 1;
    return sr_depth_range_join(sr_depth_range_join(top[0], top[last]), sr_depth_range_join(bottom[0], bottom[last]));
}

/* Flags the cells around any such block in a pixel of the layer. */
static void search_pixel(sr_upsampling *self, const sr_depth *depth, int x, int y)
{
    const int level = self->level, fine = search_level(level), count = 1 << (level - fine), side = 1 << fine;
    const sr_depth_level *blocks = &depth->levels[fine];
    const sr_depth_range ends = ends_about(&depth->levels[level], x, y);
    const float spans = 5 * (float)(1 << level) / (float)(side - 1);
    const sr_rect within =
        sr_rect_meet(blocks->rect, (sr_rect){x * count, y * count, (x + 1) * count, (y + 1) * count});
    sr_rect found = {0};
    for (int row = within.y0; row < within.y1; row++)
        for (int column = within.x0; column < within.x1; column++)
            if (lies_between(blocks->own.items[sr_rect_index(blocks->rect, column, row)], ends, spans, level))
                found =
                    sr_rect_join(found, (sr_rect){column * side, row * side, (column + 1) * side, (row + 1) * side});
    if (sr_rect_empty(found))
        return;
    const sr_rect corners = sr_rect_grown(cells_over(found, level), 1, 0), taps = sr_rect_grown(corners, 2, 2);
    flag(self, corners, REFINED);
    flag(self, taps, REDRAWN);
    self->rect = sr_rect_join(self->rect, sr_rect_meet(taps, self->all));
}

/* The surface in `within` that stands most apart from three depths, which rise; the second if there is none. It looks
 * at every `step`th block, staggered so that no row or column is passed over. */
static float most_apart(const sr_depth_level *blocks, sr_rect within, int step, float far, float middle, float near)
{
    float best = middle, most = 0;
    for (int y = within.y0; y < within.y1; y++) {
        const sr_depth_range *row = blocks->own.items + sr_rect_index(blocks->rect, 0, y);
        for (int x = within.x0 + ((y - within.x0) & (step - 1)); x < within.x1; x += step) {
            const sr_depth_range block = row[x], ends = block.far > middle ? (sr_depth_range){near, middle}
                                                                           : (sr_depth_range){middle, far};
            const float own = block.near - block.far,
                        slope = sr_max(4 * own, sr_min(16 * own, GREATEST_SLIP * block.near));
            if (sr_min(ends.near - block.near, block.far - ends.far) <= slope)
                continue;
            const float apart = apartness(block, ends, slope);
            best = apart > most ? (block.near + block.far) / 2 : best;
            most = sr_max(most, apart);
        }
    }
    return best;
}

static sr_depth_range choose_depths(const sr_upsampling *self, const sr_depth *depth, int x, int y)
{
    const int fine = search_level(self->level), count = 1 << (self->level - fine), reach = 3 * count / 2;
    const sr_depth_level *blocks = &depth->levels[fine];
    const sr_depth_range ends = depth->levels[self->level].around.items[sr_rect_index(self->all, x, y)];
    const sr_rect own = {x * count, y * count, (x + 1) * count, (y + 1) * count},
                  within = sr_rect_meet(blocks->rect, sr_rect_grown(own, reach + 1, reach + 1));
    const float first = most_apart(blocks, within, count, ends.far, ends.far, ends.near),
                second = first > ends.far ? most_apart(blocks, within, count, ends.far, first, ends.near) : first;
    return (sr_depth_range){sr_max(first, second), sr_min(first, second)};
}

/* Flags the pixels at which the two pictures differ, and their neighbours, and returns the bounds of those. */
static sr_rect flag_unlike(sr_upsampling *self, const sr_layer *far, const sr_layer *near)
{
    const float unseen = UNSEEN_GAP * (float)(WIDEST_CELL >> self->level);
    sr_rect bounds = {0};
    for (int y = far->rect.y0; y < far->rect.y1; y++)
        for (int x = far->rect.x0; x < far->rect.x1; x++) {
            const int first = x;
            while (x < far->rect.x1 &&
                   sr_rgba_gap_squared(*sr_layer_at(far, x, y), *sr_layer_at(near, x, y)) > unseen * unseen)
                x++;
            if (x == first)
                continue;
            const sr_rect run = sr_rect_grown((sr_rect){first, y, x, y + 1}, 1, 1);
            flag(self, run, SEARCHED);
            bounds = sr_rect_join(bounds, run);
        }
    return bounds;
}

bool sr_upsampling_find(sr_upsampling *self, const sr_depth *depth, const sr_layer *far, const sr_layer *near,
                        int level)
{
    self->level = level;
    self->all = depth->levels[level].rect;
    self->rect = (sr_rect){0};
    const size_t count = sr_rect_index(self->all, self->all.x0, self->all.y1);
    memset(SR_RESERVE(self->flags, count), 0, count);
    const sr_rect unlike = sr_rect_meet(flag_unlike(self, far, near), far->rect);
    for (int y = unlike.y0; y < unlike.y1; y++)
        for (int x = unlike.x0; x < unlike.x1; x++)
            if (self->flags.items[sr_rect_index(self->all, x, y)] & SEARCHED)
                search_pixel(self, depth, x, y);
    self->rect = sr_rect_meet(self->rect, far->rect);
    if (sr_rect_empty(self->rect))
        return false;
    sr_depth_range *depths = SR_RESERVE(self->depths, count);
    for (int y = self->rect.y0; y < self->rect.y1; y++)
        for (int x = self->rect.x0; x < self->rect.x1; x++) {
            const size_t i = sr_rect_index(self->all, x, y);
            depths[i] = self->flags.items[i] & REDRAWN ? choose_depths(self, depth, x, y) : (sr_depth_range){0};
        }
    sr_image_buffer_resize(&self->far, self->rect);
    sr_image_buffer_resize(&self->near, self->rect);
    return true;
}

typedef struct {
    const sr_upsampling *upsampling;
    const sr_depth *depth;
    const sr_layer *pictures[PICTURES]; /* from far to near */
} refining;

/* A pixel of the layer, as it would be in front of a surface. */
SR_INLINE sr_rgba tap_at(const refining *job, int x, int y, float inverse_depth)
{
    const sr_upsampling *self = job->upsampling;
    if (!holds(self->rect, x, y))
        return (sr_rgba){0};
    const size_t i = sr_rect_index(self->all, x, y);
    const sr_depth_range ends = job->depth->levels[self->level].around.items[i], between = self->depths.items[i];
    const float depths[PICTURES] = {ends.far, between.far, between.near, ends.near};
    const int first = (inverse_depth > between.far) + (inverse_depth > between.near);
    const sr_rgba far = *sr_layer_at(job->pictures[first], x, y), near = *sr_layer_at(job->pictures[first + 1], x, y);
    const sr_depth_range span = {depths[first + 1], depths[first]};
    /* Depths that are close are likely to be of one slope, along which the picture changes evenly. */
    const float closeness = sr_clamp(5 * span.far / sr_max(span.near, 1e-20f) - 3.5f, 0, 1),
                even = sr_clamp((inverse_depth - span.far) / sr_max(span.near - span.far, 1e-20f), 0, 1);
    return far + (near - far) * sr_lerp(sr_near_share(inverse_depth, span), even, closeness);
}

/* The inverse depth of some of the frame's pixels, and the extremes of each and its four neighbours. */
typedef struct {
    float own[CELL_PIXELS], near[CELL_PIXELS], far[CELL_PIXELS];
    sr_depth_range ends;
    float middle; /* of a third surface, or else ends.far */
} survey;

SR_INLINE void take_survey(survey *restrict out, const sr_depth *depth, sr_rect rect)
{
    const int width = rect.x1 - rect.x0, count = width * (rect.y1 - rect.y0);
    for (int y = rect.y0, i = 0; y < rect.y1; y++, i += width)
        memcpy(out->own + i, sr_depth_row(depth, rect.x0, rect.x1, y, out->near + i, out->far + i),
               (size_t)width * sizeof(float));
    /* Floats that are not negative are ordered as their bits are. */
    int32_t nearest = 0, farthest = INT32_MAX;
    for (int i = 0; i < count; i++) {
        nearest = sr_max_int(nearest, (int32_t)sr_bits(out->near[i]));
        farthest = sr_min_int(farthest, (int32_t)sr_bits(out->far[i]));
    }
    out->ends = (sr_depth_range){sr_from_bits((uint32_t)nearest), sr_from_bits((uint32_t)farthest)};
    out->middle = out->ends.far;
    if (out->ends.near - out->ends.far < 0.01f * out->ends.near)
        return;
    float apart[CELL_PIXELS], most = 0;
    for (int i = 0; i < count; i++)
        apart[i] = apartness((sr_depth_range){out->near[i], out->far[i]}, out->ends,
                             WIDEST_CELL / 2.0f * (out->near[i] - out->far[i]));
    for (int i = 0; i < count; i++)
        if (apart[i] > most) {
            most = apart[i];
            out->middle = out->own[i];
        }
}

/* Enlarges the cell as for one surface. `rect` is the part of it that is wanted, and `out` gets its rows end to end. */
SR_INLINE void enlarge(sr_rgba *restrict out, const refining *job, sr_rect rect, const float (*weights)[TAPS],
                       float inverse_depth)
{
    const int level = job->upsampling->level, half = (1 << level) / 2, last = (1 << level) - 1;
    const sr_rect cell = cells_over(rect, level);
    sr_rgba taps[TAPS][TAPS];
    for (int i = 0; i < TAPS * TAPS; i++)
        taps[i / TAPS][i % TAPS] = tap_at(job, cell.x0 - 2 + i % TAPS, cell.y0 - 2 + i / TAPS, inverse_depth);
    for (int y = rect.y0; y < rect.y1; y++) {
        const float *down = weights[(y + half) & last];
        sr_rgba row[TAPS];
        for (int i = 0; i < TAPS; i++)
            row[i] = (taps[0][i] * down[0] + taps[1][i] * down[1]) + (taps[2][i] * down[2] + taps[3][i] * down[3]);
        for (int x = rect.x0; x < rect.x1; x++) {
            const float *across = weights[(x + half) & last];
            *out++ = (row[0] * across[0] + row[1] * across[1]) + (row[2] * across[2] + row[3] * across[3]);
        }
    }
}

SR_INLINE void refine_cell(const refining *job, const sr_layer *large, sr_rect cell, const float (*weights)[TAPS],
                           sr_rgba corners, survey *seen)
{
    const sr_rect rect = sr_rect_meet(cell, large->rect);
    take_survey(seen, job->depth, rect);
    const int width = rect.x1 - rect.x0, count = width * (rect.y1 - rect.y0);
    const float surfaces[] = {seen->ends.far, seen->middle, seen->ends.near};
    sr_rgba sum[CELL_PIXELS], next[CELL_PIXELS];
    float share[CELL_PIXELS];
    enlarge(sum, job, rect, weights, surfaces[0]);
    for (size_t s = 1; s < SR_COUNT(surfaces); s++) {
        if (surfaces[s] <= surfaces[s - 1] * (1 + LEAST_STEP))
            continue;
        enlarge(next, job, rect, weights, surfaces[s]);
        for (int i = 0; i < count; i++)
            share[i] = sr_edge_share(seen->own[i], (sr_depth_range){seen->near[i], seen->far[i]},
                                     (sr_depth_range){surfaces[s], surfaces[s - 1]});
        for (int i = 0; i < count; i++)
            sum[i] += (next[i] - sum[i]) * share[i];
    }
    const float step = 1 / (float)(cell.x1 - cell.x0);
    for (int y = rect.y0; y < rect.y1; y++) {
        const float down = ((float)(y - cell.y0) + 0.5f) * step, left = sr_lerp(corners[0], corners[2], down),
                    right = sr_lerp(corners[1], corners[3], down);
        sr_rgba *row = sr_layer_at(large, rect.x0, y);
        for (int x = 0; x < width; x++)
            row[x] += (sum[(y - rect.y0) * width + x] - row[x]) *
                      sr_lerp(left, right, ((float)(rect.x0 + x - cell.x0) + 0.5f) * step);
    }
}

SR_KERNEL(refine, (const refining *job, const sr_layer *large), (job, large))
{
    const sr_upsampling *self = job->upsampling;
    const int side = 1 << self->level;
    const sr_rect cells = sr_rect_meet(cells_over(large->rect, self->level), sr_rect_grown(self->rect, 1, 2));
    float weights[WIDEST_CELL][TAPS] = {0};
    survey seen = {0};
    for (int phase = 0; phase < side; phase++)
        sr_cubic_weights(((float)phase + 0.5f) / (float)side, weights[phase]);
    for (int y = cells.y0; y < cells.y1; y++) {
        const uint8_t *above = self->flags.items + sr_rect_index(self->all, 0, y - 1),
                      *below = self->flags.items + sr_rect_index(self->all, 0, y);
        for (int x = cells.x0; x < cells.x1; x++)
            if ((above[x - 1] | above[x] | below[x - 1] | below[x]) & REFINED)
                refine_cell(
                    job, large, sr_rect_grown((sr_rect){x * side, y * side, x * side, y * side}, side / 2, side / 2),
                    weights,
                    (sr_rgba){above[x - 1] & REFINED, above[x] & REFINED, below[x - 1] & REFINED, below[x] & REFINED} /
                        (float)REFINED,
                    &seen);
    }
}

void sr_upsampling_apply(const sr_upsampling *upsampling, const sr_depth *depth, const sr_layer *far,
                         const sr_layer *near, const sr_layer *large)
{
    refine(&(refining){upsampling, depth, {far, &upsampling->far.layer, &upsampling->near.layer, near}}, large);
}
