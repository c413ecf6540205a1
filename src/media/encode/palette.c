#include "media/encode/palette.h"

#include "base/kernel.h"

#include <math.h>

enum { BINS = 1 << 18, COLORS = SR_PALETTE_CLEAR, BINS_A_TASK = 512 };

/* The pixels whose colours agree in their top six bits. */
typedef struct {
    uint64_t sum[3];
    uint32_t count, bin;
    uint8_t mean[3];
    uint8_t near, far; /* the two colours of the palette that are mixed to show it */
} color_bin;

/* A run of bins that will share a colour, and the best way to cut it in two. */
typedef struct {
    uint32_t first, count;
    int axis, last_below;
    double gain;
} color_box;

struct sr_palette {
    sr_pool *pool;
    uint32_t places[BINS]; /* in `bins`, counted from 1; 0 for a bin with no pixel */
    color_bin bins[BINS];
    uint32_t bin_count;
    int32_t channels[3][COLORS + 1];
    sr_indexed_picture *picture;
};

sr_palette *sr_palette_new(sr_arena *arena, sr_pool *pool)
{
    sr_palette *self = sr_arena_alloc(arena, 1, sizeof *self);
    self->pool = pool;
    return self;
}

static uint32_t bin_of(const uint8_t *pixel)
{
    return (uint32_t)(pixel[0] >> 2 << 12 | pixel[1] >> 2 << 6 | pixel[2] >> 2);
}

static void fill_histogram(sr_palette *self)
{
    const uint8_t *indices = self->picture->indices, *pixel = self->picture->rgba;
    const size_t pixels = (size_t)self->picture->width * self->picture->height;
    for (size_t i = 0; i < pixels; i++, pixel += 4) {
        if (indices[i] == SR_PALETTE_CLEAR)
            continue;
        const uint32_t bin = bin_of(pixel);
        if (!self->places[bin]) {
            self->bins[self->bin_count] = (color_bin){.bin = bin};
            self->places[bin] = ++self->bin_count;
        }
        color_bin *each = &self->bins[self->places[bin] - 1];
        each->count++;
        for (int c = 0; c < 3; c++)
            each->sum[c] += pixel[c];
    }
    for (color_bin *each = self->bins; each < self->bins + self->bin_count; each++)
        for (int c = 0; c < 3; c++)
            each->mean[c] = (uint8_t)((each->sum[c] + each->count / 2) / each->count);
}

/* Finds the cut that removes most squared error. A bin weighs the root of its area, or a wide dim glow would take
 * every colour from the few bright sparks that the eye goes to. */
static color_box measure(const sr_palette *self, uint32_t first, uint32_t count)
{
    double weights[3][64] = {0}, moments[3][64] = {0}, whole_weight = 0, whole_moment[3] = {0};
    for (const color_bin *each = self->bins + first; each < self->bins + first + count; each++) {
        const double weight = floor(4 * sqrt(each->count));
        whole_weight += weight;
        for (int c = 0; c < 3; c++) {
            weights[c][each->mean[c] >> 2] += weight;
            moments[c][each->mean[c] >> 2] += weight * each->mean[c];
            whole_moment[c] += weight * each->mean[c];
        }
    }
    color_box best = {first, count};
    for (int c = 0; c < 3; c++) {
        double weight = 0, moment = 0;
        for (int level = 0; level < 64; level++) {
            weight += weights[c][level];
            moment += moments[c][level];
            if (weight == 0 || weight == whole_weight)
                continue;
            const double gap = moment / weight - (whole_moment[c] - moment) / (whole_weight - weight);
            const double gain = gap * gap * weight * (whole_weight - weight) / whole_weight;
            if (gain > best.gain)
                best = (color_box){first, count, c, level, gain};
        }
    }
    return best;
}

static void cut(sr_palette *self, color_box *whole, color_box *upper)
{
    color_bin *bins = self->bins + whole->first;
    uint32_t below = 0;
    for (uint32_t i = 0; i < whole->count; i++)
        if (bins[i].mean[whole->axis] >> 2 <= whole->last_below) {
            const color_bin moved = bins[i];
            bins[i] = bins[below];
            bins[below++] = moved;
        }
    *upper = measure(self, whole->first + below, whole->count - below);
    *whole = measure(self, whole->first, below);
}

static void average(const sr_palette *self, color_box members, uint8_t color[3])
{
    uint64_t sum[3] = {0}, count = 0;
    for (const color_bin *each = self->bins + members.first; each < self->bins + members.first + members.count;
         each++) {
        count += each->count;
        for (int c = 0; c < 3; c++)
            sum[c] += each->sum[c];
    }
    for (int c = 0; c < 3; c++)
        color[c] = count ? (uint8_t)((sum[c] + count / 2) / count) : 0;
}

static void choose_colors(sr_palette *self)
{
    color_box boxes[COLORS + 1] = {measure(self, 0, self->bin_count)};
    int count = 1;
    while (count < COLORS) {
        color_box *worst = boxes;
        for (int i = 1; i < count; i++)
            worst = boxes[i].gain > worst->gain ? &boxes[i] : worst;
        if (worst->gain == 0)
            break;
        cut(self, worst, &boxes[count++]);
    }
    const int32_t out_of_reach = -1000;
    for (int i = 0; i <= COLORS; i++) {
        average(self, boxes[i], self->picture->colors[i]);
        for (int c = 0; c < 3; c++)
            self->channels[c][i] = i < count ? self->picture->colors[i][c] : out_of_reach;
    }
}

/* The index rides in the low byte of the distance, so that the search is a plain minimum. */
SR_KERNEL(find_nearest, (const sr_palette *self, const int32_t *target, int excluded, uint8_t *found),
          (self, target, excluded, found))
{
    uint32_t best = UINT32_MAX;
    for (int i = 0; i <= COLORS; i++) {
        const int32_t red = self->channels[0][i] - target[0], green = self->channels[1][i] - target[1],
                      blue = self->channels[2][i] - target[2];
        const uint32_t key = (uint32_t)(red * red + green * green + blue * blue) << 8 | (uint32_t)i;
        const uint32_t allowed = key | -(uint32_t)(i == excluded);
        best = allowed < best ? allowed : best;
    }
    *found = (uint8_t)best;
}

static void pair_colors(void *context, size_t task, int worker)
{
    (void)worker;
    sr_palette *self = context;
    for (size_t i = task * BINS_A_TASK; i < (task + 1) * BINS_A_TASK && i < self->bin_count; i++) {
        color_bin *each = &self->bins[i];
        self->places[each->bin] = (uint32_t)i + 1;
        int32_t target[3] = {each->mean[0], each->mean[1], each->mean[2]};
        find_nearest(self, target, -1, &each->near);
        /* The partner should lie on the bin's other side. */
        for (int c = 0; c < 3; c++)
            target[c] += target[c] - self->channels[c][each->near];
        find_nearest(self, target, each->near, &each->far);
        if (self->channels[0][each->far] < 0)
            each->far = each->near;
    }
}

static void map_row(void *context, size_t y, int worker)
{
    (void)worker;
    const sr_palette *self = context;
    const sr_indexed_picture *picture = self->picture;
    const int width = picture->width;
    const uint8_t *pixel = picture->rgba + 4 * y * width;
    uint8_t *indices = picture->indices + y * width;
    for (int x = 0; x < width; x++, pixel += 4) {
        if (indices[x] == SR_PALETTE_CLEAR)
            continue;
        const color_bin *each = &self->bins[self->places[bin_of(pixel)] - 1];
        const uint8_t *near = picture->colors[each->near], *far = picture->colors[each->far];
        int along = 0, whole = 0;
        for (int c = 0; c < 3; c++) {
            along += (pixel[c] - near[c]) * (far[c] - near[c]);
            whole += (far[c] - near[c]) * (far[c] - near[c]);
        }
        indices[x] = 128 * along > (2 * sr_dither_rank(x, (int)y) + 1) * whole ? each->far : each->near;
    }
}

void sr_palette_reduce(sr_palette *palette, sr_indexed_picture *picture)
{
    palette->picture = picture;
    fill_histogram(palette);
    choose_colors(palette);
    sr_pool_for(palette->pool, (palette->bin_count + BINS_A_TASK - 1) / BINS_A_TASK, pair_colors, palette);
    sr_pool_for(palette->pool, (size_t)picture->height, map_row, palette);
    while (palette->bin_count)
        palette->places[palette->bins[--palette->bin_count].bin] = 0;
}
