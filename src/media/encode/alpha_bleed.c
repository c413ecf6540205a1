#include "media/encode/alpha_bleed.h"

#include "base/maths.h"
#include "base/memory.h"

/* Below an alpha of FAINT, colour is mostly rounding noise, which is costly to encode. */
enum { CELL = 8, FAINT = 8, RUN = 32 * CELL };

/* A pixel, with red in its low byte. */
typedef uint32_t packed_pixel __attribute__((may_alias));

/* Of some cells side by side, in pixels. */
typedef struct {
    int width, height, stride;
} cell_run;

/* Sums over a square of pixels, each weighed by its alpha. */
typedef struct {
    uint32_t color[3], weight;
} color_sum;

struct sr_alpha_bleed {
    sr_pool *pool;
    int width, height, columns, rows;
    const packed_pixel *from;
    packed_pixel *to;
    color_sum cells[];
};

sr_alpha_bleed *sr_alpha_bleed_new(sr_arena *arena, const sr_clip *clip, sr_pool *pool)
{
    if (!clip->transparent || clip->premultiplied)
        return NULL;
    const int columns = (clip->width + CELL - 1) / CELL, rows = (clip->height + CELL - 1) / CELL;
    const size_t cell_count = (size_t)columns * rows;
    sr_alpha_bleed *self = sr_arena_alloc(
        arena, 1, sizeof *self + cell_count * sizeof(color_sum) + 4 * (size_t)clip->width * clip->height);
    *self = (sr_alpha_bleed){pool,    clip->width, clip->height,
                             columns, rows,        .to = (packed_pixel *)(self->cells + cell_count)};
    return self;
}

SR_KERNEL(sum_run, (color_sum *restrict cells, const packed_pixel *restrict pixels, cell_run run), (cells, pixels, run))
{
    uint32_t sums[4][RUN] = {0};
    for (int y = 0; y < run.height; y++, pixels += run.stride)
        for (int x = 0; x < run.width; x++) {
            const uint32_t alpha = pixels[x] >> 24;
            for (int c = 0; c < 3; c++)
                sums[c][x] += (pixels[x] >> 8 * c & 0xff) * alpha;
            sums[3][x] += alpha;
        }
    for (int left = 0; left < run.width; left += CELL) {
        uint32_t total[4] = {0};
        for (int c = 0; c < 4; c++)
            for (int x = 0; x < CELL; x++)
                total[c] += sums[c][left + x];
        *cells++ = (color_sum){{total[0], total[1], total[2]}, total[3]};
    }
}

static cell_run run_at(const sr_alpha_bleed *self, int left, size_t row)
{
    return (cell_run){sr_min_int(RUN, self->width - left), sr_min_int(CELL, self->height - (int)row * CELL),
                      self->width};
}

static void sum_cells(void *context, size_t row, int worker)
{
    (void)worker;
    sr_alpha_bleed *self = context;
    for (int left = 0; left < self->width; left += RUN)
        sum_run(self->cells + row * self->columns + left / CELL, self->from + row * CELL * self->width + left,
                run_at(self, left, row));
}

/* The mean colour of a cell, or of its neighbours if it is clear. */
static packed_pixel nearby_color(const sr_alpha_bleed *self, int column, int row)
{
    color_sum sum = self->cells[row * self->columns + column];
    if (!sum.weight)
        for (int y = sr_max_int(row - 1, 0); y < sr_min_int(row + 2, self->rows); y++)
            for (int x = sr_max_int(column - 1, 0); x < sr_min_int(column + 2, self->columns); x++) {
                const color_sum *other = &self->cells[y * self->columns + x];
                sum.weight += other->weight;
                for (int c = 0; c < 3; c++)
                    sum.color[c] += other->color[c];
            }
    packed_pixel color = 0;
    for (int c = 0; c < 3 && sum.weight; c++)
        color |= (sum.color[c] + sum.weight / 2) / sum.weight << 8 * c;
    return color;
}

SR_KERNEL(fill_run,
          (packed_pixel *restrict to, const packed_pixel *restrict from, const packed_pixel *restrict nearby,
           cell_run run),
          (to, from, nearby, run))
{
    for (int y = 0; y < run.height; y++, to += run.stride, from += run.stride)
        for (int x = 0; x < run.width; x++) {
            const uint32_t own = (uint32_t)sr_min_int((int)(from[x] >> 24), FAINT), rest = FAINT - own;
            const uint32_t red_and_blue =
                (from[x] & 0xff00ff) * own + (nearby[x] & 0xff00ff) * rest + 0x10001 * FAINT / 2;
            const uint32_t green = (from[x] & 0xff00) * own + (nearby[x] & 0xff00) * rest + 0x100 * FAINT / 2;
            to[x] = (red_and_blue / FAINT & 0xff00ff) | (green / FAINT & 0xff00) | (from[x] & 0xff000000);
        }
}

static void fill_cells(void *context, size_t row, int worker)
{
    (void)worker;
    const sr_alpha_bleed *self = context;
    for (int left = 0; left < self->width; left += RUN) {
        const cell_run run = run_at(self, left, row);
        packed_pixel nearby[RUN] = {0};
        for (int x = 0; x < run.width; x += CELL) {
            const packed_pixel color = nearby_color(self, (left + x) / CELL, (int)row);
            for (int i = 0; i < CELL; i++)
                nearby[x + i] = color;
        }
        const size_t start = row * CELL * self->width + left;
        fill_run(self->to + start, self->from + start, nearby, run);
    }
}

bool sr_is_clear(const uint8_t *rgba, size_t pixels)
{
    for (size_t i = 0; i < pixels; i++)
        if (rgba[4 * i + 3])
            return false;
    return true;
}

sr_frame sr_alpha_bleed_apply(sr_alpha_bleed *bleed, const sr_frame *frame)
{
    sr_frame result = *frame;
    if (bleed) {
        bleed->from = (const packed_pixel *)frame->rgba;
        sr_pool_for(bleed->pool, (size_t)bleed->rows, sum_cells, bleed);
        sr_pool_for(bleed->pool, (size_t)bleed->rows, fill_cells, bleed);
        result.rgba = (const uint8_t *)bleed->to;
    }
    return result;
}
