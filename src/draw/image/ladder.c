#include "draw/image/ladder.h"

#include "base/hash.h"

#include <string.h>

/* In pixels along the texture's longer side. */
#define FIRST_RUNG 3.0f
/* With this many texels to a pixel, a rung shows a sharp edge as well as mip levels do. */
#define ENOUGH_TEXELS 3.3f
/* An RMS error that is no loss, at full strength, even where mip levels do better. */
#define TOLERANCE 0.005f
/* A rung is made from the smallest mip level that has this many texels to its pixel. */
#define SOURCE_TEXELS 3.0f

enum { MOST_TAPS = 12, PROBES = 8, TRIALS = 768 };

static float size_of(int rung)
{
    return FIRST_RUNG * sr_exp2((float)rung / 2);
}

/* In texels. A small rung can afford to be fine, and a larger one than 500 would be slowed by the cache. */
static float side_of(int rung)
{
    return sr_clamp(ENOUGH_TEXELS * size_of(rung), sr_min(10 * size_of(rung), 320), 500);
}

static float longer_side(sr_mip mip)
{
    return (float)sr_max_int(mip.width, mip.height);
}

int sr_ladder_rung(const sr_texture *texture, float texels)
{
    return (int)sr_clamp(2 * sr_log2(longer_side(texture->mips[0]) / (texels * FIRST_RUNG)) + 0.5f, 0, SR_RUNGS);
}

/* The mean of `samples` by `samples` readings over a pixel that is `texels` wide, each from its own mip level. */
static sr_rgba read_pixel(const sr_texture *texture, float u, float v, float texels, int samples)
{
    const float step = texels / (float)samples, middle = (float)(samples - 1) / 2;
    const sr_mip full = texture->mips[0],
                 mip = texture->mips[(int)sr_clamp(sr_mip_lod(step) + 0.5f, 0, (float)texture->mip_count - 1)];
    sr_rgba sum = {0};
    for (int y = 0; y < samples; y++)
        for (int x = 0; x < samples; x++)
            sum += sr_mip_read(mip, u + ((float)x - middle) * step / (float)full.width,
                               v + ((float)y - middle) * step / (float)full.height);
    return sum / (float)(samples * samples);
}

static float mean_of(sr_rgba sums)
{
    return (sums[0] + sums[1] + sums[2] + sums[3]) / (4 * TRIALS);
}

static float measure_loss(const sr_texture *texture, int rung)
{
    const sr_mip full = texture->mips[0];
    const float own = longer_side(full) / size_of(rung), texel = longer_side(full) / side_of(rung);
    sr_rgba own_error = {0}, plain_error = {0};
    for (uint32_t trial = 0; trial < TRIALS; trial++) {
        const uint32_t key = sr_mix(trial);
        const float u = sr_random(key, 1), v = sr_random(key, 2),
                    texels = own * sr_exp2((sr_random(key, 3) - 0.5f) / 2);
        const sr_rgba truth = read_pixel(texture, u, v, texels, 3),
                      plain = read_pixel(texture, u, v, texels, 1) - truth;
        const sr_rgba nearest = read_pixel(texture, u + (sr_random(key, 4) - 0.5f) * texel / (float)full.width,
                                           v + (sr_random(key, 5) - 0.5f) * texel / (float)full.height, own, 3) -
                                truth;
        own_error += nearest * nearest;
        plain_error += plain * plain;
    }
    return mean_of(own_error) - sr_max(mean_of(plain_error), sr_min(mean_of(own_error), TOLERANCE * TOLERANCE));
}

/* A smooth texture is not worth the time: at those sizes it goes to a reduced layer. */
void sr_ladder_measure(sr_texture *texture)
{
    for (int rung = 0; rung < SR_RUNGS; rung++)
        if (side_of(rung) < 1.1f * ENOUGH_TEXELS * size_of(rung))
            texture->rung_loss[rung] = texture->fine.width ? 1 : measure_loss(texture, rung);
    texture->rung_loss[SR_RUNGS] = 1;
}

sr_mip sr_ladder_lay_out(const sr_texture *texture, sr_rect places[SR_RUNGS])
{
    const sr_mip full = texture->mips[0];
    sr_mip all = {0};
    for (int rung = 0; rung < SR_RUNGS; rung++) {
        const float scale = side_of(rung) / longer_side(full);
        places[rung] = (sr_rect){0, all.height, (int)((float)full.width * scale) + 1,
                                 all.height + (int)((float)full.height * scale) + 1};
        all = (sr_mip){places[rung].x1, places[rung].y1};
    }
    return all;
}

typedef struct {
    int first, count;
    float weight[MOST_TAPS];
} taps;

/* The mean of GL's linear filter over a box. What would spill past the border is folded back, to keep the light. */
static taps taps_for(float middle, float box, int length)
{
    const float last = (float)length - 1;
    taps self = {(int)sr_clamp(middle - box / 2 - 0.5f, 0, last)};
    for (int probe = 0; probe < PROBES; probe++) {
        const float along = fabsf(middle + box * (((float)probe + 0.5f) / PROBES - 0.5f));
        const float at = sr_clamp(sr_min(along, 2 * (float)length - along) - 0.5f, (float)self.first, last);
        const int left = (int)at - self.first;
        self.weight[left] += (1 - (at - sr_floor(at))) / PROBES;
        self.weight[left + 1] += (at - sr_floor(at)) / PROBES;
        self.count = sr_max_int(self.count, sr_min_int(left + 2, length - self.first));
    }
    return self;
}

SR_KERNEL(add_row, (float *restrict onto, const float *restrict from, float weight, int count),
          (onto, from, weight, count))
{
    for (int i = 0; i < count; i++)
        onto[i] += from[i] * weight;
}

sr_mip sr_ladder_make_rung(sr_arena *arena, const sr_texture *texture, int rung, sr_rect place)
{
    const float size = size_of(rung);
    int level = 0;
    while (level + 1 < texture->mip_count && longer_side(texture->mips[level + 1]) >= SOURCE_TEXELS * size)
        level++;
    const sr_mip from = texture->mips[level];
    /* Halving and the filter have already blurred a smaller level as much as a box of the square root of 3. */
    const float pixel = longer_side(from) / size, box = sqrtf(pixel * pixel - (level ? 3.0f : 0));
    const int width = place.x1, height = place.y1 - place.y0;
    taps *columns = sr_arena_alloc(arena, (size_t)width, sizeof *columns);
    for (int x = 0; x < width; x++)
        columns[x] = taps_for(((float)x + 0.5f) * (float)from.width / (float)width, box, from.width);
    sr_rgba *widened = sr_arena_alloc(arena, (size_t)width * (size_t)from.height, sizeof *widened), *out = widened;
    for (int y = 0; y < from.height; y++)
        for (int x = 0; x < width; x++, out++)
            for (int tap = 0; tap < columns[x].count; tap++)
                *out += ((const sr_rgba *)from.rgba)[(size_t)y * from.width + columns[x].first + tap] *
                        columns[x].weight[tap];
    sr_rgba *texels = sr_arena_alloc(arena, (size_t)width * (size_t)height, sizeof *texels);
    for (int y = 0; y < height; y++) {
        const taps rows = taps_for(((float)y + 0.5f) * (float)from.height / (float)height, box, from.height);
        for (int tap = 0; tap < rows.count; tap++)
            add_row((float *)(texels + (size_t)y * width),
                    (const float *)(widened + (size_t)(rows.first + tap) * width), rows.weight[tap], 4 * width);
    }
    return (sr_mip){width, height, (const float *)texels};
}

/* The cells wrap round, so their number does not depend on the frame. */
enum { CELL = 64, CELLS = 64 };
/* A mean squared error: 60 dB. */
#define UNSEEN_LOSS 1e-6f

void sr_losses_add(sr_losses *losses, sr_vec2 middle, float area, float loss, float cover)
{
    if (!losses->count && loss == 0)
        return;
    if (!losses->count) {
        losses->count = (size_t)CELLS * CELLS;
        memset(SR_RESERVE(*losses, losses->count), 0, losses->count * sizeof(float));
    }
    const int side = (int)sr_clamp(sqrtf(area) / CELL + 0.5f, 1, CELLS);
    const float share = area / (float)(side * side), left = 1 - sr_min(cover * share / (CELL * CELL), 1);
    const unsigned column = (unsigned)sr_to_int(sr_floor(middle.x / CELL - (float)(side - 1) / 2)),
                   row = (unsigned)sr_to_int(sr_floor(middle.y / CELL - (float)(side - 1) / 2));
    for (unsigned y = 0; y < (unsigned)side; y++)
        for (unsigned x = 0; x < (unsigned)side; x++) {
            float *cell = &losses->items[(row + y) % CELLS * CELLS + (column + x) % CELLS];
            *cell = *cell * left * left + loss * share;
        }
}

bool sr_losses_unseen(const sr_losses *losses, sr_rect bounds)
{
    float sum = 0;
    for (size_t i = 0; i < losses->count; i++)
        sum += losses->items[i];
    return sum <= UNSEEN_LOSS * sr_rect_area(bounds);
}
