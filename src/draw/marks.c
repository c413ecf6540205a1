#include "draw/marks.h"

#include <stdlib.h>
#include <string.h>

/* However soft a texture is, at this many pixels its colours and its outline begin to show. */
#define WIDEST_SPECK 4.5f

enum { HIDDEN, SPECK, MARK };

typedef struct {
    _Alignas(64) sr_lanes x, y, depth, width, height, color[4];
    int fate[SR_BLOCK];
} projection;

static float widest_speck(const sr_look *look)
{
    return sr_min(sqrtf(SR_SPECK_VARIANCE / sr_max(look->profile.variance, 1e-3f)), WIDEST_SPECK);
}

SR_KERNEL(shade, (const sr_look *look, const sr_sample *restrict sample, projection *restrict out), (look, sample, out))
{
    const int lanes = sample->block.lanes, power = look->blend.color_power;
    sr_lanes gain;
    sr_eval(&look->intensity, &sample->block, &gain);
    const float covers = look->blend.class != SR_BLEND_ADD;
    for (int i = 0; i < lanes; i++) {
        const float alpha = sample->alpha[i];
        gain[i] *= (power > 0 ? alpha : 1) * (power > 1 ? alpha : 1);
        out->color[3][i] = alpha * covers;
    }
    for (int channel = 0; channel < 3; channel++)
        if (look->linear)
            for (int i = 0; i < lanes; i++)
                out->color[channel][i] = sr_srgb_to_linear(sr_clamp(sample->color[channel][i], 0, 1000)) * gain[i];
        else
            for (int i = 0; i < lanes; i++)
                out->color[channel][i] = sr_clamp(sample->color[channel][i], 0, 1) * gain[i];
}

SR_KERNEL(project,
          (const sr_look *look, const sr_sample *restrict sample, const sr_view *camera, float aspect,
           projection *restrict out),
          (look, sample, camera, aspect, out))
{
    const sr_view view = *camera;
    const int lanes = sample->block.lanes;
    for (int i = 0; i < lanes; i++) {
        float magnify = 0;
        const sr_vec seen = sr_project(&view, SR_LANE(sample->position, i), &magnify);
        out->x[i] = seen.x;
        out->y[i] = seen.y;
        out->depth[i] = seen.z;
        out->width[i] = sample->size[0][i] * magnify;
        out->height[i] = sample->size[1][i] * magnify * aspect;
    }
    if (look->figure->sized_in_pixels) {
        sr_eval(&look->pixels, &sample->block, &out->width);
        for (int i = 0; i < lanes; i++)
            out->height[i] = out->width[i] *= view.pixel;
    }
}

SR_INLINE int near_frame(float x, float y, float reach, sr_grid frame)
{
    return (x > -reach) & (x < (float)frame.width + reach) & (y > -reach) & (y < (float)frame.height + reach);
}

SR_KERNEL(judge,
          (projection *restrict out, const sr_sample *restrict sample, sr_grid frame, float nearest, float widest,
           float unlit),
          (out, sample, frame, nearest, widest, unlit))
{
    for (int i = 0, lanes = sample->block.lanes; i < lanes; i++) {
        const float width = out->width[i], height = out->height[i], longest = sr_max(width, height);
        const float strength = out->color[0][i] + out->color[1][i] + out->color[2][i] + out->color[3][i];
        const int small = longest <= widest;
        const int visible = (sample->shown[i] > 0) & (out->depth[i] > nearest) & (width * height > 0) &
                            (longest < 1e9f) & (strength > unlit) &
                            near_frame(out->x[i], out->y[i], small ? 2 : longest * 0.71f + 2, frame);
        out->fate[i] = visible ? (small ? SPECK : MARK) : HIDDEN;
    }
}

SR_INLINE sr_speck to_speck(float x, float y, float depth, float area, sr_rgba color, sr_rgba mean, float variance)
{
    return (sr_speck){x, y, area * variance, depth, color * mean * area};
}

static sr_rgba mean_of(const sr_look *look)
{
    const float *mean = look->profile.mean;
    return (sr_rgba){mean[0], mean[1], mean[2], mean[3]};
}

void sr_marks_project(const sr_slice *slice, const sr_look *look, const sr_view *view, sr_grid frame, sr_marks *marks,
                      sr_specks *specks)
{
    sr_sample sample;
    projection out;
    if (!sr_slice_sample(slice, &sample))
        return;
    shade(look, &sample, &out);
    project(look, &sample, view, slice->source->emitter->size.width == 1 ? (float)look->aspect : 1, &out);
    /* Under some pairs of factors even a black, clear particle changes the picture. */
    judge(&out, &sample, frame, view->perspective ? SR_NEAREST : -INFINITY, specks ? widest_speck(look) : -1,
          look->blend.class == SR_BLEND_DIRECT ? -1 : 0);

    const int count = slice->batch->count;
    const sr_rgba mean = mean_of(look);
    const float variance = look->profile.variance;
    sr_mark *mark = SR_RESERVE(*marks, marks->count + SR_BLOCK) + marks->count;
    sr_speck *speck = specks ? SR_RESERVE(*specks, specks->count + SR_BLOCK) + specks->count : NULL;
    for (int i = 0; i < count; i++) {
        const sr_rgba color = {out.color[0][i], out.color[1][i], out.color[2][i], out.color[3][i]};
        if (speck && out.fate[i] == SPECK)
            *speck++ = to_speck(out.x[i], out.y[i], out.depth[i], out.width[i] * out.height[i], color, mean, variance);
        else if (out.fate[i] == MARK)
            *mark++ = (sr_mark){color,
                                out.x[i],
                                out.y[i],
                                out.depth[i],
                                out.width[i],
                                out.height[i],
                                view->turn * sample.angle[i] / 360};
    }
    marks->count = (size_t)(mark - marks->items);
    if (specks)
        specks->count = (size_t)(speck - specks->items);
}

bool sr_marks_to_specks(const sr_marks *marks, const sr_look *look, sr_grid frame, sr_specks *specks)
{
    const float widest = widest_speck(look);
    for (size_t i = 0; i < marks->count; i++)
        if (sr_max(marks->items[i].width, marks->items[i].height) > widest)
            return false;
    SR_RESERVE(*specks, specks->count + marks->count);
    for (size_t i = 0; i < marks->count; i++) {
        const sr_mark *mark = &marks->items[i];
        if (near_frame(mark->x, mark->y, 2, frame))
            specks->items[specks->count++] = to_speck(mark->x, mark->y, mark->depth, mark->width * mark->height,
                                                      mark->color, mean_of(look), look->profile.variance);
    }
    return true;
}

/* A word that falls as depth rises. */
static uint32_t nearness(float depth)
{
    const uint32_t bits = sr_bits(depth + 0.0f);
    return bits >> 31 ? bits : ~bits & 0x7fffffff;
}

void sr_marks_sort(sr_marks *marks)
{
    enum { DIGIT_BITS = 11, DIGITS = 1 << DIGIT_BITS };
    const size_t count = marks->count;
    size_t ordered = 1;
    while (ordered < count && marks->items[ordered - 1].depth >= marks->items[ordered].depth)
        ordered++;
    if (ordered >= count)
        return;

    /* A radix sort of (key, index) pairs: stable, and linear in their number. */
    uint64_t *memory = sr_alloc_aligned(2 * count * sizeof *memory), *pairs = memory, *spare = memory + count;
    for (size_t i = 0; i < count; i++)
        pairs[i] = (uint64_t)nearness(marks->items[i].depth) << 32 | i;
    for (int shift = 32; shift < 64; shift += DIGIT_BITS) {
        uint32_t next[DIGITS + 1] = {0};
        for (size_t i = 0; i < count; i++)
            next[(pairs[i] >> shift) % DIGITS + 1]++;
        for (int digit = 1; digit < DIGITS; digit++)
            next[digit] += next[digit - 1];
        for (size_t i = 0; i < count; i++)
            spare[next[(pairs[i] >> shift) % DIGITS]++] = pairs[i];
        uint64_t *emptied = pairs;
        pairs = spare;
        spare = emptied;
    }
    sr_marks sorted = {.count = count};
    SR_RESERVE(sorted, count);
    for (size_t i = 0; i < count; i++)
        sorted.items[i] = marks->items[(uint32_t)pairs[i]];
    free(marks->items);
    free(memory);
    *marks = sorted;
}
