#include "draw/world/fragments.h"

#include "draw/matte/mask.h"
#include "draw/world/coarse_shading.h"

#include <stdlib.h>

static float uv_density(const sr_mesh_instance *mesh_instance, const sr_vertex *const corners[3], sr_vec u, sr_vec v)
{
    const sr_vec origin = sr_vec_of(corners[0]->position);
    const float area =
        sr_length(sr_cross(sr_rotate(mesh_instance->axes, sr_sub(sr_vec_of(corners[1]->position), origin)),
                           sr_rotate(mesh_instance->axes, sr_sub(sr_vec_of(corners[2]->position), origin))));
    return sqrtf(fabsf((u.y - u.x) * (v.z - v.x) - (v.y - v.x) * (u.z - u.x)) / sr_max(area, 1e-30f));
}

/* What a corner gives its pixels. */
enum { WEIGHT, NORMAL, COLOR = NORMAL + 3, ALPHA = COLOR + 3, ATTRIBUTES = 8 };
typedef float attributes __attribute__((vector_size(ATTRIBUTES * sizeof(float))));

/* Rows that follow one another cross the same facets, so what these need is worked out once and kept for a while. */
enum { KEPT_FACETS = 256 };
typedef struct {
    attributes corners[3], step;
} facet_attributes;
typedef struct {
    facet_attributes items[KEPT_FACETS];
    uint32_t facets[KEPT_FACETS];
} facet_cache;

SR_INLINE const sr_vertex *corner_of(const sr_mesh_instance *mesh_instance, const sr_facet *facet, int corner)
{
    return &mesh_instance->draw_mesh->vertices[mesh_instance->draw_mesh->mesh->triangles[facet->triangle][corner]];
}

SR_INLINE void find_attributes(facet_attributes *restrict out, const sr_mesh_instance *mesh_instance,
                               const sr_facet *facet)
{
    out->step = (attributes){0};
    for (int i = 0; i < 3; i++) {
        const sr_vertex *vertex = corner_of(mesh_instance, facet, i);
        const sr_vec normal = sr_scale(sr_rotate(mesh_instance->normals, sr_vec_of(vertex->normal)),
                                       facet->back ? -1.0f : 1.0f),
                     color = mesh_instance->holds_data
                                 ? sr_add(mesh_instance->tint,
                                          sr_rotate(mesh_instance->tint_slopes, sr_vec_of(vertex->position)))
                                 : sr_mul(mesh_instance->tint, sr_vec_of(vertex->color));
        out->corners[i] = (attributes){1, normal.x, normal.y, normal.z, color.x, color.y, color.z, vertex->color[3]};
        out->step += out->corners[i] * facet->weights[i].across;
    }
}

/* Each corner's weight at the start of a run. GL's rounding may give a sliver a pixel that lies just outside it. */
SR_INLINE sr_vec shares_at(const sr_facet *facet, int x, int y)
{
    return (sr_vec){sr_max(sr_equation_at(facet->weights[0], facet, x, y), 0),
                    sr_max(sr_equation_at(facet->weights[1], facet, x, y), 0),
                    sr_max(sr_equation_at(facet->weights[2], facet, x, y), 0)};
}

SR_KERNEL(interpolate_uvs,
          (sr_fragments *restrict out, const sr_facets *facets, const sr_run *runs, size_t count,
           const sr_texture_map *map, bool emissive),
          (out, facets, runs, count, map, emissive))
{
    int lane = 0;
    for (const sr_run *run = runs; run < runs + count; lane += run++->length) {
        const sr_facet *facet = &facets->items.items[run->facet];
        const sr_mesh_instance *mesh_instance = &facets->draw_list.mesh_instances.items[facet->mesh_instance];
        const sr_vertex *const corners[3] = {corner_of(mesh_instance, facet, 0), corner_of(mesh_instance, facet, 1),
                                             corner_of(mesh_instance, facet, 2)};
        const sr_vec start = shares_at(facet, run->x + run->aside_x, run->y + run->aside_y),
                     step = {facet->weights[0].across, facet->weights[1].across, facet->weights[2].across};
        float ends[2][3];
        for (int axis = 0; axis < 2; axis++) {
            for (int i = 0; i < 3; i++)
                ends[axis][i] = sr_map_coordinate(map, emissive ? corners[i]->emissive_uv : corners[i]->uv, axis);
            sr_write_ramp(out->uv[axis] + lane, sr_dot(sr_vec_of(ends[axis]), start),
                          sr_dot(sr_vec_of(ends[axis]), step), run->length);
        }
        sr_write_ramp(out->uv_density + lane,
                      uv_density(mesh_instance, corners, sr_vec_of(ends[0]), sr_vec_of(ends[1])), 0, run->length);
    }
}

SR_KERNEL(interpolate,
          (sr_fragments *restrict out, facet_cache *restrict kept, const sr_facets *facets, const sr_run *runs,
           size_t count, bool with_alpha),
          (out, kept, facets, runs, count, with_alpha))
{
    int lane = 0;
    for (const sr_run *run = runs; run < runs + count; lane += run++->length) {
        if (run + 8 < runs + count)
            __builtin_prefetch(&facets->items.items[run[8].facet].normal);
        const sr_facet *facet = &facets->items.items[run->facet];
        const uint32_t slot = run->facet * 0x9e3779b1U / (UINT32_MAX / KEPT_FACETS + 1);
        facet_attributes *own = &kept->items[slot];
        if (kept->facets[slot] != run->facet)
            find_attributes(own, &facets->draw_list.mesh_instances.items[facet->mesh_instance], facet);
        kept->facets[slot] = run->facet;
        const int x = run->x + run->aside_x, y = run->y + run->aside_y, length = run->length;
        const sr_vec shares = shares_at(facet, x, y);
        const attributes start = own->corners[0] * shares.x + own->corners[1] * shares.y + own->corners[2] * shares.z;
        const attributes step = own->step;
        const float depth = sr_equation_at(facet->inverse_depth, facet, x, y), slope = facet->inverse_depth.across;
        sr_span places = SR_SPAN_PLACES;
        for (int at = lane; at < lane + length; at += SR_SPAN, places += SR_SPAN) {
            *(sr_span *)(out->x + at) = ((float)x + 0.5f) + places;
            *(sr_span *)(out->y + at) = ((float)y + 0.5f) - (sr_span){0};
            *(sr_span *)(out->depth + at) = depth + slope * places;
            *(sr_span *)(out->weight + at) = start[WEIGHT] + step[WEIGHT] * places;
            for (int i = 0; i < 3; i++) {
                *(sr_span *)(out->normal[i] + at) = start[NORMAL + i] + step[NORMAL + i] * places;
                *(sr_span *)(out->color[i] + at) = start[COLOR + i] + step[COLOR + i] * places;
            }
        }
        if (with_alpha)
            sr_write_ramp(out->alpha + lane, start[ALPHA], step[ALPHA], length);
    }
    out->lanes = sr_lanes_for(lane);
}

SR_KERNEL(locate, (sr_fragments *restrict out, const sr_view *camera, const sr_evaluated_material *evaluated),
          (out, camera, evaluated))
{
    const sr_view view = *camera;
    const sr_vec color = evaluated->color;
    const int lanes = out->lanes;
    const float spreads = view.perspective, per_pixel = 1 / view.focal;
    for (int i = 0; view.perspective && i < lanes; i++)
        out->depth[i] = 1 / sr_max(out->depth[i], 1e-12f);
    for (int i = 0; i < lanes; i++) {
        const sr_vec aside = sr_pixel_aside(&view, out->x[i], out->y[i]), ray = sr_madd(view.axes.z, aside, spreads);
        SR_SET_LANE(out->position, i, sr_madd(sr_madd(view.eye, aside, 1 - spreads), ray, out->depth[i]));
        SR_SET_LANE(out->to_eye, i, sr_quick_unit(sr_scale(ray, -1)));
    }
    for (int i = 0; i < lanes; i++) {
        out->weight[i] = 1 / sr_max(out->weight[i], 1e-20f);
        SR_SET_LANE(out->color, i, sr_scale(sr_mul(SR_LANE(out->color, i), color), out->weight[i]));
        SR_SET_LANE(out->normal, i, sr_quick_unit(SR_LANE(out->normal, i)));
    }
    /* Between the footprint's length and its breadth. */
    for (int i = 0; i < lanes; i++)
        out->width[i] = (out->depth[i] * spreads + (1 - spreads)) * per_pixel *
                        sr_rough_per_root(fabsf(sr_dot(SR_LANE(out->normal, i), SR_LANE(out->to_eye, i))) + 0.01f);
}

SR_INLINE void interleave(float *restrict out, const sr_fragments *restrict from, int count)
{
    for (ptrdiff_t i = 0; i < count; i++) {
        out[i * 4] = from->light[0][i];
        out[i * 4 + 1] = from->light[1][i];
        out[i * 4 + 2] = from->light[2][i];
        out[i * 4 + 3] = 1;
    }
}

SR_KERNEL(scatter, (const sr_fragments *restrict from, const sr_run *runs, size_t count, const sr_layer *tile),
          (from, runs, count, tile))
{
    if (count == 1 && runs->length == from->lanes) {
        interleave((float *)sr_layer_at(tile, runs->x, runs->y), from, runs->length);
        return;
    }
    _Alignas(64) float packed[SR_BLOCK * 4];
    interleave(packed, from, from->lanes);
    const sr_rgba *next = (const sr_rgba *)packed;
    for (const sr_run *run = runs, *end = runs + count; run < end;) {
        const sr_run first = *run++;
        sr_rgba *out = sr_layer_at(tile, first.x, first.y);
        if (first.share < 1) {
            *out += *next++ * first.share;
            continue;
        }
        /* Runs that abut are written as one. Only whole ones follow a whole one. */
        int length = first.length;
        for (; run < end && run->y == first.y && run->x == first.x + length; run++)
            length += run->length;
        memcpy(out, next, (size_t)length * sizeof *next);
        next += length;
    }
}

/* As scatter, but where a matte hides a fragment its pixel keeps what `behind` has. */
static void scatter_among_mattes(const sr_fragments *from, const sr_run *runs, size_t count, const sr_shot *shot,
                                 const sr_layer *tile, const sr_layer *behind)
{
    int lane = 0;
    for (const sr_run *run = runs; run < runs + count; run++)
        for (int x = run->x; x < run->x + run->length; x++, lane++) {
            sr_rgba own = {from->light[0][lane], from->light[1][lane], from->light[2][lane], 1};
            if (from->depth[lane] > sr_shot_farthest(shot, x, run->y))
                own = *sr_layer_at(behind, x, run->y);
            sr_rgba *out = sr_layer_at(tile, x, run->y);
            if (run->share < 1)
                *out += own * run->share;
            else
                *out = own;
        }
}

/* For what is blended. A shadow catcher stands for a surface that a depth map has too, so that must be well before it.
 */
static void clear_hidden(sr_fragments *block, const sr_run *runs, size_t count, const sr_shot *shot, bool catcher)
{
    const float slack = catcher && !shot->front_of ? 0.1f : 0;
    int lane = 0;
    for (const sr_run *run = runs; run < runs + count; run++)
        for (int x = run->x; x < run->x + run->length; x++, lane++)
            if (block->depth[lane] - slack * fabsf(block->depth[lane]) > sr_shot_farthest(shot, x, run->y))
                block->alpha[lane] = block->light[0][lane] = block->light[1][lane] = block->light[2][lane] = 0;
}

/* A pixel on an edge has several runs, whose shares add up. */
static void accumulate(const sr_fragments *from, const sr_run *runs, size_t count, const sr_layer *sum)
{
    int lane = 0;
    for (const sr_run *run = runs; run < runs + count; run++) {
        sr_rgba *out = sr_layer_at(sum, run->x, run->y);
        for (int i = 0; i < run->length; i++, lane++)
            out[i] += (sr_rgba){from->light[0][lane], from->light[1][lane], from->light[2][lane], 1} *
                      (from->alpha[lane] * run->share);
    }
}

static void overlay(const sr_fragments *from, const sr_run *runs, size_t count, const sr_layer *tile)
{
    int lane = 0;
    for (const sr_run *run = runs; run < runs + count; run++) {
        sr_rgba *out = sr_layer_at(tile, run->x, run->y);
        for (int i = 0; i < run->length; i++, lane++)
            out[i] += ((sr_rgba){from->light[0][lane], from->light[1][lane], from->light[2][lane], from->alpha[lane]} -
                       out[i] * from->alpha[lane]) *
                      run->share;
    }
}

/* Runs of one material that fit in a block. */
typedef struct {
    const sr_shading *shading;
    const sr_evaluated_material *evaluated;
    const sr_run *runs;
    size_t count;
} batch;

static void sample_map(sr_fragments *block, batch work, int role, sr_lanes texels[4])
{
    interpolate_uvs(block, work.shading->facets, work.runs, work.count, work.evaluated->maps[role],
                    role == SR_EMISSIVE_MAP);
    sr_fragments_sample(block, work.evaluated, role, texels);
}

static void find_alpha(sr_fragments *block, batch work)
{
    sr_lanes texels[4];
    for (int i = 0; i < block->lanes; i++)
        block->alpha[i] = sr_clamp(block->alpha[i] * block->weight[i] * work.evaluated->alpha, 0, 1);
    if (!work.evaluated->textures[SR_OPACITY_MAP])
        return;
    sample_map(block, work, SR_OPACITY_MAP, texels);
    for (int i = 0; i < block->lanes; i++)
        block->alpha[i] *= texels[3][i];
}

static void shade_batch(sr_fragments *block, facet_cache *kept, batch work, bool with_alpha)
{
    const sr_shading *shading = work.shading;
    const sr_evaluated_material *evaluated = work.evaluated;
    interpolate(block, kept, shading->facets, work.runs, work.count, with_alpha);
    locate(block, &shading->shot->view, evaluated);
    sr_coarse_measure(block, shading->shot->settings.quality == SR_REFERENCE);
    if (evaluated->textures[SR_COLOR_MAP] && evaluated->tile == 0)
        interpolate_uvs(block, shading->facets, work.runs, work.count, evaluated->maps[SR_COLOR_MAP], false);
    if (evaluated->textures[SR_COLOR_MAP])
        sr_fragments_texture(block, evaluated, shading->shot->scene->linear);
    if (with_alpha)
        find_alpha(block, work);
    sr_lanes emitted[4];
    if (evaluated->textures[SR_EMISSIVE_MAP])
        sample_map(block, work, SR_EMISSIVE_MAP, emitted);
    if (evaluated->ripple > 0)
        sr_water_ripple(&shading->water, block, evaluated->ripple);
    sr_fragments_light(block, evaluated, shading, evaluated->textures[SR_EMISSIVE_MAP] ? emitted : NULL);
}

_Static_assert((int)SR_TILE_WIDTH <= SR_BLOCK, "a block holds any run");

typedef enum { OPAQUE, TRANSLUCENT, CAUGHT } shading_turn;

/* In a transparent frame, shadow catchers have a turn of their own. */
static bool is_caught(const sr_shading *shading, const sr_run *run)
{
    return shading->shot->scene->transparent && shading->facets->draw_list.materials.items[run->evaluated].catcher;
}

static void shade_runs(const sr_shading *shading, const sr_coverage *coverage, const sr_layer *tile, shading_turn turn,
                       const sr_layer *behind)
{
    const bool translucent = turn == TRANSLUCENT;
    sr_fragments block = {0};
    facet_cache kept;
    memset(kept.facets, 0, sizeof kept.facets);
    const sr_run *runs = coverage->runs.items;
    for (size_t first = 0, past = 0; first < coverage->runs.count; first = past) {
        const sr_evaluated_material *evaluated = &shading->facets->draw_list.materials.items[runs[first].evaluated];
        for (int lanes = 0; past < coverage->runs.count && runs[past].evaluated == runs[first].evaluated &&
                            lanes + runs[past].length <= SR_BLOCK;)
            lanes += runs[past++].length;
        if (is_caught(shading, &runs[first]) != (turn == CAUGHT))
            continue;
        shade_batch(&block, &kept, (batch){shading, evaluated, runs + first, past - first}, translucent);
        const bool matted = sr_shot_hides_surfaces(shading->shot), blended = translucent || evaluated->catcher;
        if (matted && blended)
            clear_hidden(&block, runs + first, past - first, shading->shot, evaluated->catcher);
        if (behind && !blended)
            scatter_among_mattes(&block, runs + first, past - first, shading->shot, tile, behind);
        else
            (translucent          ? accumulate
             : evaluated->catcher ? overlay
                                  : scatter)(&block, runs + first, past - first, tile);
    }
}

void sr_fragments_shade(const sr_shading *shading, const sr_coverage *coverage, const sr_layer *tile)
{
    sr_image_buffer behind = {0};
    if (sr_shot_hides_surfaces(shading->shot)) {
        sr_image_buffer_resize(&behind, tile->rect);
        sr_layer_copy(&behind.layer, tile);
    }
    for (size_t i = 0; i < coverage->gaps.count; i++) {
        const sr_gap gap = coverage->gaps.items[i];
        sr_rgba *pixel = sr_layer_at(tile, gap.x, gap.y);
        if (coverage->full)
            *pixel = (sr_rgba){0};
        else
            *pixel *= gap.background;
    }
    shade_runs(shading, coverage, tile, OPAQUE, behind.layer.pixels ? &behind.layer : NULL);
    free(behind.layer.pixels);
}

bool sr_fragments_catch(const sr_shading *shading, const sr_coverage *coverage, const sr_layer *tile)
{
    size_t first = 0;
    while (first < coverage->runs.count && !is_caught(shading, &coverage->runs.items[first]))
        first++;
    if (first == coverage->runs.count)
        return false;
    sr_layer_fill(tile, (sr_rgba){0});
    shade_runs(shading, coverage, tile, CAUGHT, NULL);
    /* On an object's edge, the catcher has its share of what the object leaves. */
    for (const sr_gap *gap = coverage->gaps.items; gap < coverage->gaps.items + coverage->gaps.count; gap++)
        *sr_layer_at(tile, gap->x, gap->y) /= sr_max(gap->background, 1e-3f);
    return true;
}

void sr_fragments_blend(const sr_shading *shading, const sr_coverage *coverage, const sr_layer *tile)
{
    const sr_rect rect = tile->rect;
    const size_t width = (size_t)(rect.x1 - rect.x0);
    const sr_layer sum = {rect, sr_alloc(width * (size_t)(rect.y1 - rect.y0), sizeof(sr_rgba)), width};
    shade_runs(shading, coverage, &sum, TRANSLUCENT, NULL);
    for (int y = rect.y0; y < rect.y1; y++) {
        const sr_rgba *over = sr_layer_at(&sum, rect.x0, y);
        sr_rgba *under = sr_layer_at(tile, rect.x0, y);
        for (size_t x = 0; x < width; x++)
            under[x] = over[x] + under[x] * (1 - over[x][3]);
    }
    free(sum.pixels);
}
