#include "draw/ladder.h"

#include "draw/layer.h"

#define TEXELS_A_PIXEL 10.0f
/* Larger rungs would not stay in cache. */
#define MOST_TEXELS 320.0f
/* A rung is made from the smallest mip level that has this many texels to its pixel. */
#define SOURCE_TEXELS 3.0f

enum { MOST_TAPS = 12, PROBES = 8 };

static float size_of(int rung)
{
    return SR_FIRST_RUNG * sr_exp2((float)rung / 2);
}

static float longer_side(sr_mip mip)
{
    return (float)sr_max_int(mip.width, mip.height);
}

/* Gives the size of the whole. */
static sr_mip lay_out(const sr_texture *texture, sr_rect places[SR_RUNGS])
{
    const sr_mip full = texture->mips[0];
    sr_mip all = {0};
    for (int rung = 0; rung < SR_RUNGS; rung++) {
        const float scale = sr_min(TEXELS_A_PIXEL * size_of(rung), MOST_TEXELS) / longer_side(full);
        places[rung] = (sr_rect){0, all.height, (int)((float)full.width * scale) + 1,
                                 all.height + (int)((float)full.height * scale) + 1};
        all = (sr_mip){places[rung].x1, places[rung].y1};
    }
    return all;
}

void sr_ladder_windows(const sr_texture *texture, float windows[SR_RUNGS][4])
{
    sr_rect places[SR_RUNGS];
    const sr_mip all = lay_out(texture, places);
    for (int rung = 0; rung < SR_RUNGS; rung++) {
        const sr_rect place = places[rung];
        const float half_width = (float)place.x1 / 2, half_height = (float)(place.y1 - place.y0) / 2;
        windows[rung][0] = (half_width - 0.01f) / (float)all.width;
        windows[rung][1] = (half_height - 0.01f) / (float)all.height;
        windows[rung][2] = half_width / (float)all.width;
        windows[rung][3] = ((float)place.y0 + half_height) / (float)all.height;
    }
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

static void fill_rung(sr_arena *arena, const sr_texture *texture, float size, const sr_layer *onto)
{
    int level = 0;
    while (level + 1 < texture->mip_count && longer_side(texture->mips[level + 1]) >= SOURCE_TEXELS * size)
        level++;
    const sr_mip from = texture->mips[level];
    /* Halving and the filter have already blurred a smaller level as much as a box of the square root of 3. */
    const float pixel = longer_side(from) / size, box = sqrtf(pixel * pixel - (level ? 3.0f : 0));
    const int width = onto->rect.x1, height = onto->rect.y1 - onto->rect.y0;
    taps *columns = sr_arena_alloc(arena, (size_t)width, sizeof *columns);
    for (int x = 0; x < width; x++)
        columns[x] = taps_for(((float)x + 0.5f) * (float)from.width / (float)width, box, from.width);
    sr_rgba *widened = sr_arena_alloc(arena, (size_t)width * (size_t)from.height, sizeof *widened), *out = widened;
    for (int y = 0; y < from.height; y++)
        for (int x = 0; x < width; x++, out++)
            for (int tap = 0; tap < columns[x].count; tap++)
                *out += ((const sr_rgba *)from.rgba)[(size_t)y * from.width + columns[x].first + tap] *
                        columns[x].weight[tap];
    for (int y = 0; y < height; y++) {
        const taps rows = taps_for(((float)y + 0.5f) * (float)from.height / (float)height, box, from.height);
        for (int tap = 0; tap < rows.count; tap++)
            add_row((float *)sr_layer_at(onto, 0, onto->rect.y0 + y),
                    (const float *)(widened + (size_t)(rows.first + tap) * width), rows.weight[tap], 4 * width);
    }
}

sr_mip sr_ladder_make(sr_arena *arena, const sr_texture *texture)
{
    sr_rect places[SR_RUNGS];
    const sr_mip all = lay_out(texture, places);
    sr_rgba *texels = sr_arena_alloc(arena, (size_t)all.width * (size_t)all.height, sizeof *texels);
    for (int rung = 0; rung < SR_RUNGS; rung++)
        fill_rung(arena, texture, size_of(rung),
                  &(sr_layer){places[rung], texels + (size_t)places[rung].y0 * all.width, (size_t)all.width});
    return (sr_mip){all.width, all.height, (const float *)texels};
}
