/* Another rasteriser moves light between neighbouring pixels; a real change adds or removes it. So differences are
 * summed with their signs over windows of every size, where the first kind cancels and the second piles up. */
#include "check/compare/difference.h"

#include "base/kernel.h"
#include "base/maths.h"
#include "base/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { CHANNELS = 4, ALPHA = 3, CELL_SIDE = 8, STRIP_PIXELS = 256, STRIP_VALUES = STRIP_PIXELS * CHANNELS };

/* What a tolerance of 1 allows, in steps of 1/255. man/check.md gives the formula. */
static const float PIXEL_ALLOWANCE = 48, WINDOW_ALLOWANCE = 24, SHARE_OF_LIGHT = 1.0F / 400, DEVIATIONS = 5,
                   NOISE_PER_SIDE = 20;

typedef struct {
    float gain[CHANNELS], squares[CHANNELS], light[CHANNELS];
} cell_sums;

typedef struct {
    cell_sums *cells;
    int columns, rows, side;
} cell_grid;

/* Totals down each column of a strip that is one cell high and small enough for the first-level cache. */
typedef struct {
    int16_t gain[STRIP_VALUES], light[STRIP_VALUES];
    int32_t squares[STRIP_VALUES];
    uint8_t largest[STRIP_VALUES];
    int changed;
    bool translucent;
} strip_sums;

SR_INLINE uint8_t times_alpha(uint8_t value, uint8_t alpha)
{
    const uint16_t product = (uint16_t)(value * alpha + 128);
    return (uint8_t)((product + (product >> 8)) >> 8);
}

/* Returns `rgba` itself if it is opaque. */
SR_INLINE const uint8_t *premultiplied(const uint8_t *restrict rgba, int count, uint8_t *restrict room)
{
    uint32_t common = UINT32_MAX;
    for (int i = 0; i < count; i++) {
        uint32_t pixel = 0;
        memcpy(&pixel, rgba + CHANNELS * i, CHANNELS);
        common &= pixel;
    }
    if (((const uint8_t *)&common)[ALPHA] == UINT8_MAX)
        return rgba;
    for (int i = 0; i < CHANNELS * count; i += CHANNELS) {
        for (int c = 0; c < ALPHA; c++)
            room[i + c] = times_alpha(rgba[i + c], rgba[i + ALPHA]);
        room[i + ALPHA] = rgba[i + ALPHA];
    }
    return room;
}

SR_KERNEL(add_row, (strip_sums *restrict sums, const uint8_t *before, const uint8_t *after, int count),
          (sums, before, after, count))
{
    uint8_t room[2][STRIP_VALUES];
    const uint8_t *a = premultiplied(before, count, room[0]), *b = premultiplied(after, count, room[1]);
    sums->translucent |= a != before || b != after;
    SR_INDEPENDENT
    for (int i = 0; i < CHANNELS * count; i++) {
        const uint8_t high = a[i] > b[i] ? a[i] : b[i], low = a[i] > b[i] ? b[i] : a[i], step = high - low;
        sums->gain[i] = (int16_t)(sums->gain[i] + b[i] - a[i]);
        sums->light[i] = (int16_t)(sums->light[i] + low);
        sums->squares[i] += (uint16_t)(step * step);
        sums->largest[i] = step > sums->largest[i] ? step : sums->largest[i];
    }
    int changed = 0;
    for (int i = 0; i < count; i++) {
        uint32_t first = 0, second = 0;
        memcpy(&first, a + CHANNELS * i, CHANNELS);
        memcpy(&second, b + CHANNELS * i, CHANNELS);
        changed += first != second;
    }
    sums->changed += changed;
}

/* Every sum is a whole number below 2^24, so floats hold it exactly. */
SR_KERNEL(gather_cell, (const strip_sums *restrict sums, int first, cell_sums *restrict into, int *largest),
          (sums, first, into, largest))
{
    int32_t gain[CHANNELS] = {0}, squares[CHANNELS] = {0}, light[CHANNELS] = {0};
    uint8_t most = 0;
    for (int i = 0; i < CELL_SIDE * CHANNELS; i++)
        most = sums->largest[first + i] > most ? sums->largest[first + i] : most;
    for (int x = 0; x < CELL_SIDE; x++)
        for (int c = 0; c < CHANNELS; c++) {
            gain[c] += sums->gain[first + CHANNELS * x + c];
            squares[c] += sums->squares[first + CHANNELS * x + c];
            light[c] += sums->light[first + CHANNELS * x + c];
        }
    for (int c = 0; c < CHANNELS; c++) {
        into->gain[c] = (float)gain[c];
        into->squares[c] = (float)squares[c];
        into->light[c] = (float)light[c];
    }
    *largest = most;
}

static void offer(sr_difference *difference, sr_picture_pair pair, float score, int x, int y, int side)
{
    if (score <= difference->score)
        return;
    difference->score = score;
    difference->worst = (sr_picture_region){x, y, sr_min_int(side, pair.width - x), sr_min_int(side, pair.height - y)};
}

/* Also judges single pixels, and finds the totals. */
static void fill_cells(sr_picture_pair pair, const cell_grid *fine, sr_difference *difference)
{
    bool translucent = false;
    double squares = 0;
    for (int top = 0; top < pair.height; top += CELL_SIDE)
        for (int left = 0; left < pair.width; left += STRIP_PIXELS) {
            const int count = sr_min_int(STRIP_PIXELS, pair.width - left);
            strip_sums sums = {0};
            for (int y = top; y < sr_min_int(top + CELL_SIDE, pair.height); y++) {
                const size_t start = ((size_t)y * pair.width + left) * CHANNELS;
                add_row(&sums, (const uint8_t *)pair.before + start, (const uint8_t *)pair.after + start, count);
            }
            translucent |= sums.translucent;
            difference->changed_pixels += sums.changed;
            for (int x = 0; x < count; x += CELL_SIDE) {
                cell_sums *here = &fine->cells[top / CELL_SIDE * fine->columns + (left + x) / CELL_SIDE];
                int largest = 0;
                gather_cell(&sums, CHANNELS * x, here, &largest);
                squares += here->squares[0] + here->squares[1] + here->squares[2] + here->squares[ALPHA];
                difference->largest = sr_max(difference->largest, (float)largest);
                offer(difference, pair, (float)largest / PIXEL_ALLOWANCE, left + x, top, CELL_SIDE);
            }
        }
    difference->squared_error = squares / ((double)pair.width * pair.height * (translucent ? CHANNELS : ALPHA));
}

static const size_t channel_bytes[] = {[SR_CHANNELS_8] = 1, [SR_CHANNELS_16] = 2, [SR_CHANNELS_FLOAT] = 4};

/* The sRGB curve, mirrored below 0. Past 1 it goes on as a logarithm of the same slope, so that 5% more light is as
 * many steps in a highlight as at white. */
static float steps_of_light(float light)
{
    const float steps_a_stop = 77.7f, not_a_number = -20000, size = sr_min(fabsf(light), 1e30f);
    const float steps = size <= 1 ? UINT8_MAX * sr_linear_to_srgb(size) : UINT8_MAX + steps_a_stop * sr_log2(size);
    return isnan(light) ? not_a_number : copysignf(steps, light);
}

/* One side's pixel over black, and its alpha, in steps of 1/255 that are not rounded. */
static void read_steps(const sr_picture_pair *pair, int side, size_t pixel, float steps[CHANNELS])
{
    const void *rgba = side ? pair->after : pair->before;
    if (pair->types[side] == SR_CHANNELS_FLOAT) {
        const float *light = (const float *)rgba + pixel * CHANNELS;
        for (int c = 0; c < CHANNELS; c++)
            steps[c] = c == ALPHA && light[c] >= 0 && light[c] <= 1 ? UINT8_MAX * light[c] : steps_of_light(light[c]);
        return;
    }
    for (size_t c = 0; c < CHANNELS; c++)
        steps[c] = pair->types[side] == SR_CHANNELS_16 ? (float)((const uint16_t *)rgba)[pixel * CHANNELS + c] / 257
                                                       : (float)((const uint8_t *)rgba)[pixel * CHANNELS + c];
    /* Floats were multiplied by alpha in linear light, so what they are compared with must be too. */
    const float alpha = steps[ALPHA] / UINT8_MAX;
    for (int c = 0; c < ALPHA && alpha < 1; c++)
        steps[c] = pair->types[!side] == SR_CHANNELS_FLOAT
                       ? steps_of_light(sr_srgb_to_linear(steps[c] / UINT8_MAX) * alpha)
                       : steps[c] * alpha;
}

/* As fill_cells, for pictures of any type. */
static void fill_cells_deep(sr_picture_pair pair, const cell_grid *fine, sr_difference *difference)
{
    bool translucent = false;
    double squares = 0;
    for (int y = 0; y < pair.height; y++)
        for (int x = 0; x < pair.width; x++) {
            cell_sums *here = &fine->cells[y / CELL_SIDE * fine->columns + x / CELL_SIDE];
            float a[CHANNELS], b[CHANNELS], largest = 0;
            read_steps(&pair, 0, (size_t)y * pair.width + x, a);
            read_steps(&pair, 1, (size_t)y * pair.width + x, b);
            for (int c = 0; c < CHANNELS; c++) {
                const float step = b[c] - a[c];
                here->gain[c] += step;
                here->squares[c] += step * step;
                here->light[c] += sr_max(sr_min(a[c], b[c]), 0);
                squares += step * step;
                largest = sr_max(largest, fabsf(step));
            }
            translucent |= a[ALPHA] != UINT8_MAX || b[ALPHA] != UINT8_MAX;
            difference->changed_pixels += largest > 0;
            difference->largest = sr_max(difference->largest, largest);
            offer(difference, pair, largest / PIXEL_ALLOWANCE, x - x % CELL_SIDE, y - y % CELL_SIDE, CELL_SIDE);
        }
    difference->squared_error = squares / ((double)pair.width * pair.height * (translucent ? CHANNELS : ALPHA));
}

/* Two cells by two, or as many of them as lie within the grid. */
static cell_sums window_at(const cell_grid *from, int column, int row)
{
    cell_sums sum = {0};
    for (int y = row; y < sr_min_int(row + 2, from->rows); y++)
        for (int x = column; x < sr_min_int(column + 2, from->columns); x++) {
            const cell_sums *part = &from->cells[y * from->columns + x];
            for (int c = 0; c < CHANNELS; c++) {
                sum.gain[c] += part->gain[c];
                sum.squares[c] += part->squares[c];
                sum.light[c] += part->light[c];
            }
        }
    return sum;
}

/* Differences of random sign add up to about the root of their squares. That excuse is capped, or a few large ones
 * would excuse themselves. */
static float score_of(const cell_sums *window, int side)
{
    float scores[CHANNELS] = {0};
    for (int c = 0; c < CHANNELS; c++) {
        const float noise = sr_min(DEVIATIONS * sqrtf(window->squares[c]), NOISE_PER_SIDE * (float)side);
        scores[c] = fabsf(window->gain[c]) / (WINDOW_ALLOWANCE + SHARE_OF_LIGHT * window->light[c] + noise);
    }
    return sr_max(sr_max(scores[0], scores[1]), sr_max(scores[2], scores[ALPHA]));
}

/* Windows overlap by half, so that no spark is split among all of them. Every other one becomes a cell of the next
 * grid, in place: it lands on a cell that no later window reads. */
static cell_grid judge_windows(sr_picture_pair pair, cell_grid from, sr_difference *difference)
{
    const cell_grid next = {from.cells, (from.columns + 1) / 2, (from.rows + 1) / 2, 2 * from.side};
    for (int y = 0; y < from.rows; y++)
        for (int x = 0; x < from.columns; x++) {
            const cell_sums window = window_at(&from, x, y);
            offer(difference, pair, score_of(&window, next.side), x * from.side, y * from.side, next.side);
            if (x % 2 == 0 && y % 2 == 0)
                next.cells[y / 2 * next.columns + x / 2] = window;
        }
    return next;
}

double sr_psnr(double squared_error)
{
    return squared_error > 0 ? 10 * log10(UINT8_MAX * UINT8_MAX / squared_error) : INFINITY;
}

sr_difference sr_difference_measure(sr_picture_pair pair, double tolerance)
{
    sr_difference difference = {.psnr = INFINITY};
    const size_t bytes = (size_t)pair.width * pair.height * CHANNELS * channel_bytes[pair.types[0]];
    difference.identical = pair.types[0] == pair.types[1] && memcmp(pair.before, pair.after, bytes) == 0;
    if (difference.identical)
        return difference;
    cell_grid level = {NULL, (pair.width + CELL_SIDE - 1) / CELL_SIDE, (pair.height + CELL_SIDE - 1) / CELL_SIDE,
                       CELL_SIDE};
    level.cells = sr_alloc((size_t)level.columns * level.rows, sizeof(cell_sums));
    const bool shallow = pair.types[0] == SR_CHANNELS_8 && pair.types[1] == SR_CHANNELS_8;
    (shallow ? fill_cells : fill_cells_deep)(pair, &level, &difference);
    do
        level = judge_windows(pair, level, &difference);
    while (level.columns > 1 || level.rows > 1);
    free(level.cells);
    difference.psnr = sr_psnr(difference.squared_error);
    difference.differs = difference.score > tolerance;
    return difference;
}

/* The channel that moved most, with its sign. */
static float step_between(const float *before, const float *after)
{
    float most = after[ALPHA] - before[ALPHA];
    for (int c = 0; c < ALPHA; c++)
        most = fabsf(after[c] - before[c]) > fabsf(most) ? after[c] - before[c] : most;
    return most;
}

static void draw_frame(sr_picture_region region, int width, uint8_t *rgba)
{
    const int right = region.x + region.width - 1, bottom = region.y + region.height - 1;
    for (int y = region.y; y <= bottom; y++)
        for (int x = region.x; x <= right; x++)
            if (x == region.x || x == right || y == region.y || y == bottom)
                memset(rgba + ((size_t)y * width + x) * CHANNELS, UINT8_MAX, CHANNELS);
}

void sr_difference_draw(sr_picture_pair pair, const sr_difference *difference, uint8_t *rgba)
{
    static const float tints[2][ALPHA] = {{40, 150, 255}, {255, 140, 20}};
    enum { FAINTEST_FULL_STEP = 8, GREY_DIVISOR = 16 };
    /* Scaled to the largest step, and by a root, so that a faint change shows beside a strong one. */
    const float full = sr_clamp(difference->largest, FAINTEST_FULL_STEP, UINT8_MAX);
    for (size_t i = 0; i < (size_t)pair.width * pair.height * CHANNELS; i += CHANNELS) {
        float before[CHANNELS], after[CHANNELS];
        read_steps(&pair, 0, i / CHANNELS, before);
        read_steps(&pair, 1, i / CHANNELS, after);
        const float step = step_between(before, after);
        const float grey = sr_clamp((before[0] + 2 * before[1] + before[2]) / GREY_DIVISOR, 0, UINT8_MAX);
        const float strength = sqrtf(sr_min(fabsf(step) / full, 1));
        for (int c = 0; c < ALPHA; c++)
            rgba[i + c] = (uint8_t)sr_lerp(grey, tints[step > 0][c], strength);
        rgba[i + ALPHA] = UINT8_MAX;
    }
    if (difference->differs)
        draw_frame(difference->worst, pair.width, rgba);
}
