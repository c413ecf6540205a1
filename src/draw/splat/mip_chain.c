#include "draw/splat/mip_chain.h"

#include <stdlib.h>
#include <string.h>

/* The RMS error allowed in a radial profile. A pixel is square, so a sharp rim is never quite the same all round. */
#define SOFT_TOLERANCE 0.003f
#define SHARP_TOLERANCE 0.02f

enum { BORDER = 4, SMALL_COPY = SR_LARGEST_PICTURE / 4 };

sr_mip_chain *sr_mip_chain_new(const sr_look *look, sr_layer drawn)
{
    const size_t slots = (size_t)look->picture_count * SR_MIP_INDICES * SR_MIP_INDICES;
    sr_mip_chain *chain = sr_alloc(1, sizeof *chain + slots * sizeof *chain->levels);
    *chain = (sr_mip_chain){look, drawn, {{0, 0, SMALL_COPY, drawn.rect.y1 / 4}, .stride = SMALL_COPY}, slots};
    if (drawn.pixels) {
        chain->small.pixels = sr_alloc((size_t)SMALL_COPY * chain->small.rect.y1, sizeof(sr_rgba));
        sr_layer_shrink(&chain->small, drawn, 2);
    }
    return chain;
}

void sr_mip_chain_free(sr_mip_chain **chain)
{
    if (!*chain)
        return;
    for (size_t i = 0; i < (*chain)->slot_count; i++)
        free((*chain)->levels[i]);
    free((*chain)->drawn.pixels);
    free((*chain)->small.pixels);
    free(*chain);
    *chain = NULL;
}

bool sr_mip_chain_serves(const sr_mip_chain *chain, const sr_look *look)
{
    const sr_look *own = chain->look;
    bool same = own->figure->shader == look->figure->shader && own->texture == look->texture &&
                !own->figure->picture_attributes;
    for (int i = 0; i < 4; i++)
        same = same && own->uniforms[i] == look->uniforms[i];
    return own == look || same;
}

/* The smallest copy of a picture that has at least so many texels each way, or else the largest. */
static sr_layer source_of(const sr_mip_chain *chain, int picture, sr_vec2 least)
{
    const sr_look *look = chain->look;
    if (!look->texture) {
        const sr_layer *all = sr_max(least.x, least.y) <= SMALL_COPY ? &chain->small : &chain->drawn;
        const int side = all->rect.x1;
        return (sr_layer){{0, 0, side, side}, sr_layer_at(all, 0, picture * side), all->stride};
    }
    const sr_atlas *atlas = look->flipbook.atlas;
    const sr_mip full = look->texture->mips[0];
    const sr_atlas_cell cell = atlas ? atlas->cells[picture] : (sr_atlas_cell){0, 0, full.width, full.height};
    int level = 0;
    while ((float)(cell.width >> (level + 1)) >= least.x && (float)(cell.height >> (level + 1)) >= least.y)
        level++;
    const sr_rect rect = {0, 0, cell.width >> level, cell.height >> level};
    return atlas ? (sr_layer){rect, sr_atlas_level(atlas, cell, level), (size_t)full.width}
                 : (sr_layer){rect, (sr_rgba *)look->texture->mips[level].rgba, (size_t)rect.x1};
}

sr_vec2 sr_mip_chain_texels(const sr_mip_chain *chain, int picture)
{
    const sr_rect rect = source_of(chain, picture, (sr_vec2){INFINITY, INFINITY}).rect;
    return chain->look->texture ? (sr_vec2){(float)rect.x1, (float)rect.y1} : (sr_vec2){0, 0};
}

/* One axis of a level. */
typedef struct {
    int texels; /* across the figure, without the border */
    float box;  /* as a share of the figure's width */
} level_axis;

/* Filters each row of `from`, and writes it as a column of `to`. The rows are read as GL's linear filter would, and are
 * clear past their ends. */
static void filter_rows(sr_rgba *to, const sr_layer *from, level_axis along)
{
    const int length = from->rect.x1, rows = from->rect.y1;
    const float box = along.box * (float)length;
    float *weights = sr_alloc((size_t)length + 1, sizeof *weights);
    for (int i = 0; i < along.texels + 2 * BORDER; i++, to += rows) {
        const float middle = ((float)(i - BORDER) + 0.5f) / (float)along.texels * (float)length;
        const float low = sr_max(middle - box / 2, 0), high = sr_min(middle + box / 2, (float)length);
        const int probes = high > low ? 4 * (int)(high - low) + 4 : 0;
        int first = length, last = -1;
        for (int probe = 0; probe < probes; probe++) {
            const float at =
                sr_clamp(sr_lerp(low, high, ((float)probe + 0.5f) / (float)probes) - 0.5f, 0, (float)length - 1);
            const float share = (high - low) / box / (float)probes, past = at - sr_floor(at);
            weights[(int)at] += share * (1 - past);
            weights[(int)at + 1] += share * past;
            first = sr_min_int(first, (int)at);
            last = sr_min_int((int)at + 1, length - 1);
        }
        for (int y = 0; y < rows; y++) {
            const sr_rgba *row = sr_layer_at(from, 0, y);
            sr_rgba sum = {0};
            for (int x = first; x <= last; x++)
                sum += row[x] * weights[x];
            to[y] = sum;
        }
        for (int x = first; x <= last; x++)
            weights[x] = 0;
    }
    free(weights);
}

static sr_vec2 place_of(const sr_mip_level *level, int texel)
{
    const div_t at = div(texel, level->width);
    return (sr_vec2){((float)at.rem - level->middle.x) / level->scale.x,
                     ((float)at.quot - level->middle.y) / level->scale.y};
}

static sr_mip_level *filter_picture(const sr_layer *source, level_axis x, level_axis y)
{
    const int width = x.texels + 2 * BORDER, height = y.texels + 2 * BORDER;
    sr_mip_level *level = sr_alloc(1, sizeof *level + (size_t)width * height * sizeof(sr_rgba));
    *level = (sr_mip_level){
        width, height, {(float)x.texels / 2, (float)y.texels / 2}, {(float)(width - 1) / 2, (float)(height - 1) / 2}};
    const sr_layer halfway = {{0, 0, source->rect.y1, width},
                              sr_alloc((size_t)source->rect.y1 * width, sizeof(sr_rgba)),
                              (size_t)source->rect.y1};
    filter_rows(halfway.pixels, source, x);
    filter_rows(level->texels, &halfway, y);
    free(halfway.pixels);
    for (int i = 0; i < width * height; i++) {
        const sr_vec2 at = place_of(level, i),
                      far = {fabsf(at.x) + 1 / level->scale.x, fabsf(at.y) + 1 / level->scale.y};
        if (sr_rgba_gap_squared(level->texels[i], (sr_rgba){0}) == 0)
            continue;
        level->reach = (sr_vec2){sr_max(level->reach.x, far.x), sr_max(level->reach.y, far.y)};
        level->radius = sr_max(level->radius, sr_vec2_length(far));
    }
    return level;
}

/* Fits the square root, which weighs errors about as the eye does and cannot go below 0 when it is squared. The middle
 * is matched exactly, so that a solid disc has its very colour. */
static sr_radial_profile fit_radial_profile(const sr_mip_level *level, float tolerance)
{
    const int count = level->width * level->height;
    sr_radial_profile fit = {.tint = level->texels[level->height / 2 * level->width + level->width / 2]};
    const float peak = sr_rgba_gap_squared(fit.tint, (sr_rgba){0});
    if (!(peak > 0))
        return fit;
    float *share = sr_alloc((size_t)count, sizeof *share), *squared = sr_alloc((size_t)count, sizeof *squared);
    float inner = INFINITY, outer = 0;
    for (int i = 0; i < count; i++) {
        const sr_rgba product = level->texels[i] * fit.tint;
        const sr_vec2 at = place_of(level, i);
        share[i] = (product[0] + product[1] + product[2] + product[3]) / peak;
        squared[i] = sr_vec2_dot(at, at);
        inner = share[i] < 0.9999f ? sr_min(inner, squared[i]) : inner;
        outer = share[i] > 1e-5f ? sr_max(outer, squared[i]) : outer;
    }
    fit.flat_topped = inner > 0.1f;
    fit.per_ramp = 1 / sr_max(outer - (fit.flat_topped ? inner : 0), 1e-6f);
    /* Least squares for a and b in u + u (1 - u) (a + b u). */
    double aa = 0, ab = 0, bb = 0, a_miss = 0, b_miss = 0;
    for (int i = 0; i < count; i++) {
        const double u = sr_clamp((outer - squared[i]) * fit.per_ramp, 0, 1), a = u * (1 - u), b = a * u,
                     miss = sqrtf(sr_max(share[i], 0)) - u;
        aa += a * a, ab += a * b, bb += b * b, a_miss += a * miss, b_miss += b * miss;
    }
    const double whole = aa * bb - ab * ab + 1e-20;
    const float a = (float)((a_miss * bb - b_miss * ab) / whole), b = (float)((b_miss * aa - a_miss * ab) / whole);
    fit = (sr_radial_profile){outer, fit.per_ramp, sqrtf(outer), {1 + a, b - a, -b}, fit.flat_topped, fit.tint};
    float error = 0;
    for (int i = 0; i < count; i++)
        error +=
            sr_rgba_gap_squared(level->texels[i], fit.tint * sr_ramp_weight(&fit, (outer - squared[i]) * fit.per_ramp));
    fit.outer = error <= tolerance * tolerance * peak * (float)count ? outer : 0;
    free(share);
    free(squared);
    return fit;
}

static float size_of(int index)
{
    return index == SR_UNFILTERED ? INFINITY : sr_exp2((float)index / 4);
}

/* A box of one whole pixel keeps a thin line's light wherever it falls. Reading between texels adds to that blur, so
 * there are several to a pixel. */
static level_axis axis_for(float pixels, int source_texels)
{
    return isinf(pixels) ? (level_axis){source_texels, 1e-3f / (float)source_texels}
                         : (level_axis){(int)(sr_clamp(110 / pixels, 2, 5) * pixels + 0.5f), 1 / pixels};
}

static sr_mip_level *make_level(const sr_mip_chain *chain, int picture, int index_x, int index_y)
{
    const sr_vec2 pixels = {size_of(index_x), size_of(index_y)};
    const sr_layer source = source_of(chain, picture, sr_vec2_scale(pixels, 5));
    /* An odd count puts a texel in the very middle, for the fit. */
    const bool radial = chain->look->radial && index_x == index_y && index_x != SR_UNFILTERED;
    level_axis x = axis_for(pixels.x, source.rect.x1), y = axis_for(pixels.y, source.rect.y1);
    x.texels |= radial;
    y.texels |= radial;
    sr_mip_level *level = filter_picture(&source, x, y);
    if (radial)
        level->radial = fit_radial_profile(level, chain->look->sharp_rim ? SHARP_TOLERANCE : SOFT_TOLERANCE);
    return level;
}

const sr_mip_level *sr_mip_chain_make(sr_mip_chain *chain, int slot)
{
    /* Two threads may make the same level at once, and then one is dropped. */
    sr_mip_level *known = NULL, *made = make_level(chain, slot / (SR_MIP_INDICES * SR_MIP_INDICES),
                                                   slot % SR_MIP_INDICES, slot / SR_MIP_INDICES % SR_MIP_INDICES);
    if (atomic_compare_exchange_strong(&chain->levels[slot], &known, made))
        return made;
    free(made);
    return known;
}
