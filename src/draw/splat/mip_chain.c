#include "draw/splat/mip_chain.h"

#include "draw/image/prefilter.h"
#include "draw/image/resample.h"

#include <stdlib.h>
#include <string.h>

/* The RMS error allowed in a radial profile. A pixel is square, so a sharp rim is never quite the same all round. */
#define SOFT_TOLERANCE 0.004f
#define SHARP_TOLERANCE 0.02f

enum { BORDER = 4, SMALL_COPY = SR_LARGEST_PICTURE / 4 };

sr_mip_chain *sr_mip_chain_new(const sr_look *look, sr_layer drawn)
{
    const size_t slots = (size_t)look->picture_count * SR_MIP_INDICES * SR_MIP_INDICES;
    sr_mip_chain *chain = sr_alloc(1, sizeof *chain + slots * sizeof *chain->levels);
    *chain = (sr_mip_chain){look,  drawn,        {{0, 0, SMALL_COPY, drawn.rect.y1 / 4}, .stride = SMALL_COPY},
                            slots, look->radial, look->sharp_rim};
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
    bool same = own->figure->shader == look->figure->shader && own->texture == look->texture && own->aov == look->aov &&
                !own->figure->picture_attributes;
    for (int i = 0; i < 4; i++)
        same = same && own->uniforms[i] == look->uniforms[i];
    return own == look || same;
}

bool sr_mip_chain_holds(const sr_mip_chain *chain, const sr_look *look, sr_layer drawn)
{
    return drawn.pixels && chain->radial == look->radial && chain->sharp_rim == look->sharp_rim &&
           chain->drawn.rect.y1 == drawn.rect.y1 &&
           memcmp((const char *)chain->drawn.pixels, (const char *)drawn.pixels,
                  drawn.stride * (size_t)drawn.rect.y1 * sizeof(sr_rgba)) == 0;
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

static sr_vec2 place_of(const sr_mip_level *level, int texel)
{
    const div_t at = div(texel, level->width);
    return (sr_vec2){((float)at.rem - level->middle.x) / level->scale.x,
                     ((float)at.quot - level->middle.y) / level->scale.y};
}

static sr_mip_level *filter_picture(const sr_layer *source, sr_prefilter_axis x, sr_prefilter_axis y)
{
    const int width = x.texels + 2 * BORDER, height = y.texels + 2 * BORDER;
    sr_mip_level *level = sr_alloc(1, sizeof *level + (size_t)width * height * sizeof(sr_rgba));
    *level = (sr_mip_level){
        width, height, {(float)x.texels / 2, (float)y.texels / 2}, {(float)(width - 1) / 2, (float)(height - 1) / 2}};
    sr_prefilter(level->texels, source, x, y);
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

/* A texel's squared radius, and the square root of its share of the middle one. */
typedef SR_ARRAY(sr_vec2) radial_samples;

/* Finds a and b in u + u (1 - u) (a + b u) by least squares, and gives what is left of those. */
static double fit_quadratic(sr_radial_profile *fit, const radial_samples *samples)
{
    double aa = 0, ab = 0, bb = 0, a_miss = 0, b_miss = 0, missed = 0;
    for (const sr_vec2 *sample = samples->items; sample < samples->items + samples->count; sample++) {
        const double u = sr_clamp((fit->outer - sample->x) * fit->per_ramp, 0, 1), a = u * (1 - u), b = a * u,
                     miss = sample->y - u;
        aa += a * a, ab += a * b, bb += b * b, a_miss += a * miss, b_miss += b * miss, missed += miss * miss;
    }
    const double whole = aa * bb - ab * ab + 1e-20, a = (a_miss * bb - b_miss * ab) / whole,
                 b = (b_miss * aa - a_miss * ab) / whole;
    fit->quadratic[0] = (float)(1 + a), fit->quadratic[1] = (float)(b - a), fit->quadratic[2] = (float)-b;
    return missed - a * a_miss - b * b_miss;
}

/* Fits the square root, which weighs errors about as the eye does and cannot go below 0 when it is squared. The middle
 * is matched exactly, so that a solid disc has its very colour. */
static sr_radial_profile fit_radial_profile(const sr_mip_level *level, float tolerance)
{
    enum { STEP = 3, TRIES = 8 };
    const int count = level->width * level->height;
    sr_radial_profile best = {.tint = level->texels[count / 2]};
    const float peak = sr_rgba_gap_squared(best.tint, (sr_rgba){0});
    radial_samples samples = {0};
    float inner = INFINITY, outer = 0, error = 0;
    for (int i = 0; i < count; i += STEP) {
        const float share = sr_rgba_sum(level->texels[i] * best.tint) / sr_max(peak, 1e-20f),
                    squared = sr_vec2_dot(place_of(level, i), place_of(level, i));
        SR_PUSH(samples, (sr_vec2){squared, sqrtf(sr_max(share, 0))});
        inner = share < 0.9999f ? sr_min(inner, squared) : inner;
        outer = share > 1e-5f ? sr_max(outer, squared) : outer;
    }
    best.flat_topped = inner > 0.1f;
    inner = best.flat_topped ? inner : 0;
    /* The last of the light is too faint for the formula to follow. */
    double least = INFINITY;
    for (int i = 0; i < TRIES; i++) {
        sr_radial_profile fit = best;
        fit.outer = sr_lerp(outer, inner, 0.025f * (float)i);
        fit.per_ramp = 1 / sr_max(fit.outer - inner, 1e-6f), fit.radius = sqrtf(fit.outer);
        const double missed = fit_quadratic(&fit, &samples);
        if (missed < least)
            least = missed, best = fit;
    }
    for (int i = 0; i < count; i += STEP)
        error += sr_rgba_gap_squared(
            level->texels[i],
            best.tint * sr_ramp_weight(&best, (best.outer - samples.items[i / STEP].x) * best.per_ramp));
    best.outer = error < tolerance * tolerance * peak * (float)samples.count ? best.outer : 0;
    free(samples.items);
    return best;
}

static float size_of(int index)
{
    return index == SR_UNFILTERED ? INFINITY : sr_exp2((float)index / 4);
}

/* A box of one whole pixel keeps a thin line's light wherever it falls. Reading between texels adds to that blur, so
 * there are several to a pixel. */
static sr_prefilter_axis axis_for(float pixels, int source_texels)
{
    return isinf(pixels) ? (sr_prefilter_axis){source_texels, BORDER, 1e-3f / (float)source_texels}
                         : (sr_prefilter_axis){(int)(sr_clamp(110 / pixels, 2, 5) * pixels + 0.5f), BORDER, 1 / pixels};
}

static sr_mip_level *make_level(const sr_mip_chain *chain, int picture, int index_x, int index_y)
{
    const sr_vec2 pixels = {size_of(index_x), size_of(index_y)};
    const sr_layer source = source_of(chain, picture, sr_vec2_scale(pixels, 5));
    /* An odd count puts a texel in the very middle, for the fit. */
    const bool radial = chain->radial && index_x == index_y && index_x != SR_UNFILTERED;
    sr_prefilter_axis x = axis_for(pixels.x, source.rect.x1), y = axis_for(pixels.y, source.rect.y1);
    x.texels |= radial;
    y.texels |= radial;
    sr_mip_level *level = filter_picture(&source, x, y);
    if (radial)
        level->radial = fit_radial_profile(level, chain->sharp_rim ? SHARP_TOLERANCE : SOFT_TOLERANCE);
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
