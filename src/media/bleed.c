#include "media/bleed.h"

#include "base/maths.h"
#include "base/memory.h"

#include <string.h>

/* Below an alpha of FAINT, colour is mostly rounding noise, which is costly to encode. */
enum { CELL = 8, FAINT = 8 };

/* Sums over a square of pixels, each weighed by its alpha. */
typedef struct {
    uint32_t color[3], weight;
} cell;

struct sr_bleeder {
    sr_pool *pool;
    int width, height, columns, rows;
    const uint8_t *from;
    uint8_t *to;
    cell cells[];
};

sr_bleeder *sr_bleeder_new(const sr_clip *clip, sr_pool *pool)
{
    if (!clip->transparent || clip->premultiplied)
        return NULL;
    const int columns = (clip->width + CELL - 1) / CELL, rows = (clip->height + CELL - 1) / CELL;
    const size_t cell_count = (size_t)columns * rows;
    sr_bleeder *self = sr_alloc(1, sizeof *self + cell_count * sizeof(cell) + 4 * (size_t)clip->width * clip->height);
    *self = (sr_bleeder){pool, clip->width, clip->height, columns, rows, .to = (uint8_t *)(self->cells + cell_count)};
    return self;
}

static void sum_cells(void *context, size_t row, int worker)
{
    (void)worker;
    sr_bleeder *self = context;
    cell *cells = self->cells + row * self->columns;
    memset(cells, 0, self->columns * sizeof *cells);
    const int top = (int)row * CELL, bottom = sr_min_int(top + CELL, self->height), width = self->width;
    const uint8_t *pixel = self->from + 4 * (size_t)width * top;
    for (int y = top; y < bottom; y++)
        for (int x = 0; x < width; x++, pixel += 4) {
            const uint32_t alpha = pixel[3], red = pixel[0], green = pixel[1], blue = pixel[2];
            if (!alpha)
                continue;
            cell *sum = &cells[x / CELL];
            *sum = (cell){{sum->color[0] + red * alpha, sum->color[1] + green * alpha, sum->color[2] + blue * alpha},
                          sum->weight + alpha};
        }
}

/* The mean colour of a cell, or of its neighbours if it is clear. */
static void nearby_color(const sr_bleeder *self, int column, int row, uint8_t color[4])
{
    cell sum = self->cells[row * self->columns + column];
    if (!sum.weight)
        for (int y = sr_max_int(row - 1, 0); y < sr_min_int(row + 2, self->rows); y++)
            for (int x = sr_max_int(column - 1, 0); x < sr_min_int(column + 2, self->columns); x++) {
                const cell *other = &self->cells[y * self->columns + x];
                sum.weight += other->weight;
                for (int c = 0; c < 3; c++)
                    sum.color[c] += other->color[c];
            }
    for (int c = 0; c < 3 && sum.weight; c++)
        color[c] = (uint8_t)((sum.color[c] + sum.weight / 2) / sum.weight);
}

static void fill_span(uint8_t *restrict to, const uint8_t *restrict from, int count, const uint8_t color[4])
{
    for (int i = 0; i < count; i++, to += 4, from += 4) {
        const int alpha = from[3];
        memcpy(to, alpha ? from : color, 4);
        if (alpha && alpha < FAINT)
            for (int c = 0; c < 3; c++)
                to[c] = (uint8_t)((from[c] * alpha + color[c] * (FAINT - alpha) + FAINT / 2) / FAINT);
    }
}

static void fill_cells(void *context, size_t row, int worker)
{
    (void)worker;
    const sr_bleeder *self = context;
    const int top = (int)row * CELL, bottom = sr_min_int(top + CELL, self->height);
    for (int left = 0; left < self->width; left += CELL) {
        uint8_t color[4] = {0};
        nearby_color(self, left / CELL, (int)row, color);
        for (int y = top; y < bottom; y++) {
            const size_t start = 4 * ((size_t)self->width * y + left);
            fill_span(self->to + start, self->from + start, sr_min_int(CELL, self->width - left), color);
        }
    }
}

bool sr_is_clear(const uint8_t *rgba, size_t pixels)
{
    for (size_t i = 0; i < pixels; i++)
        if (rgba[4 * i + 3])
            return false;
    return true;
}

sr_frame sr_bleed(sr_bleeder *bleeder, const sr_frame *frame)
{
    sr_frame result = *frame;
    if (bleeder) {
        bleeder->from = frame->rgba;
        sr_pool_for(bleeder->pool, (size_t)bleeder->rows, sum_cells, bleeder);
        sr_pool_for(bleeder->pool, (size_t)bleeder->rows, fill_cells, bleeder);
        result.rgba = bleeder->to;
    }
    return result;
}
