#include "draw/world/fragments.h"

static float uv_density(const sr_instance *instance, const sr_vertex *const corners[3])
{
    const sr_vec origin = sr_vec_of(corners[0]->position);
    const float area = sr_length(sr_cross(sr_turn(instance->axes, sr_sub(sr_vec_of(corners[1]->position), origin)),
                                          sr_turn(instance->axes, sr_sub(sr_vec_of(corners[2]->position), origin))));
    const float *a = corners[0]->uv, *b = corners[1]->uv, *c = corners[2]->uv;
    return sqrtf(fabsf((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])) / sr_max(area, 1e-30f));
}

SR_INLINE sr_vec mixed(const float *a, const float *b, const float *c, sr_vec weights)
{
    return sr_turn((sr_basis){sr_vec_of(a), sr_vec_of(b), sr_vec_of(c)}, weights);
}

typedef float lane_step __attribute__((vector_size(SR_LANE_STEP * sizeof(float)), aligned(4), may_alias));

SR_INLINE void write_ramp(float *out, float start, float step, int count)
{
    lane_step places = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    *(lane_step *)out = start + step * places;
    for (int first = SR_LANE_STEP; first < count; first += SR_LANE_STEP) {
        places += SR_LANE_STEP;
        *(lane_step *)(out + first) = start + step * places;
    }
}

SR_INLINE void write_ramps(sr_roomy_lanes *out, int lane, sr_vec start, sr_vec step, int count)
{
    write_ramp(out[0] + lane, start.x, step.x, count);
    write_ramp(out[1] + lane, start.y, step.y, count);
    write_ramp(out[2] + lane, start.z, step.z, count);
}

SR_KERNEL(interpolate,
          (sr_fragments *restrict out, const sr_facets *facets, const sr_run *runs, size_t count, bool with_uvs),
          (out, facets, runs, count, with_uvs))
{
    int lane = 0;
    for (const sr_run *run = runs; run < runs + count; lane += run++->length) {
        if (run + 8 < runs + count)
            __builtin_prefetch(&facets->items.items[run[8].facet].normal);
        const sr_facet *facet = &facets->items.items[run->facet];
        const sr_instance *instance = &facets->cast.instances.items[facet->instance];
        const uint32_t *indices = instance->body->mesh->triangles[facet->triangle];
        const sr_vertex *a = instance->body->vertices + indices[0], *b = instance->body->vertices + indices[1],
                        *c = instance->body->vertices + indices[2];
        const int x = run->x + run->aside_x, y = run->y + run->aside_y, length = run->length;
        const sr_ramp2 *weights = facet->weights;
        /* GL's rounding may give a sliver a pixel that lies just outside it. */
        const sr_vec start = {sr_max(sr_ramp2_at(weights[0], facet, x, y), 0),
                              sr_max(sr_ramp2_at(weights[1], facet, x, y), 0),
                              sr_max(sr_ramp2_at(weights[2], facet, x, y), 0)},
                     step = {weights[0].across, weights[1].across, weights[2].across};
        const float side = facet->back ? -1.0f : 1.0f;
        write_ramp(out->x + lane, (float)x + 0.5f, 1, length);
        write_ramp(out->y + lane, (float)y + 0.5f, 0, length);
        write_ramp(out->depth + lane, sr_ramp2_at(facet->nearness, facet, x, y), facet->nearness.across, length);
        write_ramp(out->weight + lane, start.x + start.y + start.z, step.x + step.y + step.z, length);
        write_ramps(out->normal, lane,
                    sr_turn(instance->normals, mixed(a->normal, b->normal, c->normal, sr_scale(start, side))),
                    sr_turn(instance->normals, mixed(a->normal, b->normal, c->normal, sr_scale(step, side))), length);
        write_ramps(out->color, lane, sr_times(instance->tint, mixed(a->color, b->color, c->color, start)),
                    sr_times(instance->tint, mixed(a->color, b->color, c->color, step)), length);
        if (!with_uvs)
            continue;
        for (int axis = 0; axis < 2; axis++) {
            const sr_vec ends = {a->uv[axis], b->uv[axis], c->uv[axis]};
            write_ramp(out->uv[axis] + lane, sr_dot(ends, start), sr_dot(ends, step), length);
        }
        write_ramp(out->uv_density + lane, uv_density(instance, (const sr_vertex *[]){a, b, c}), 0, length);
    }
    out->lanes = sr_lanes_for(lane);
}

SR_KERNEL(locate, (sr_fragments *restrict out, const sr_view *camera, const sr_finish *finish), (out, camera, finish))
{
    const sr_view view = *camera;
    const sr_vec color = finish->color;
    const int lanes = out->lanes;
    const float spreads = view.perspective;
    for (int i = 0; view.perspective && i < lanes; i++)
        out->depth[i] = 1 / sr_max(out->depth[i], 1e-12f);
    for (int i = 0; i < lanes; i++) {
        const sr_vec aside = sr_pixel_aside(&view, out->x[i], out->y[i]), ray = sr_along(view.axes.z, aside, spreads);
        SR_SET_LANE(out->position, i, sr_along(sr_along(view.eye, aside, 1 - spreads), ray, out->depth[i]));
        SR_SET_LANE(out->to_eye, i, sr_unit(sr_scale(ray, -1)));
    }
    for (int i = 0; i < lanes; i++) {
        out->weight[i] = 1 / sr_max(out->weight[i], 1e-20f);
        SR_SET_LANE(out->color, i, sr_scale(sr_times(SR_LANE(out->color, i), color), out->weight[i]));
        SR_SET_LANE(out->normal, i, sr_unit(SR_LANE(out->normal, i)));
    }
    /* Between the footprint's length and its breadth. */
    for (int i = 0; i < lanes; i++)
        out->width[i] = (out->depth[i] * spreads + (1 - spreads)) /
                        (view.focal * sqrtf(fabsf(sr_dot(SR_LANE(out->normal, i), SR_LANE(out->to_eye, i))) + 0.01f));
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
    if (count == 1 && runs->share == 1) {
        interleave((float *)sr_layer_at(tile, runs->x, runs->y), from, runs->length);
        return;
    }
    _Alignas(64) float packed[SR_BLOCK * 4] = {0};
    interleave(packed, from, from->lanes);
    const sr_rgba *next = (const sr_rgba *)packed;
    for (const sr_run *run = runs; run < runs + count; next += run++->length) {
        sr_rgba *out = sr_layer_at(tile, run->x, run->y);
        if (run->share < 1)
            *out += *next * run->share;
        else
            for (int i = 0, length = run->length; i < length; i++)
                out[i] = next[i];
    }
}

_Static_assert((int)SR_TILE_WIDTH <= SR_BLOCK, "a block holds any run");

void sr_fragments_shade(const sr_setting *setting, const sr_coverage *coverage, const sr_layer *tile)
{
    for (size_t i = 0; i < coverage->gaps.count; i++) {
        const sr_gap gap = coverage->gaps.items[i];
        sr_rgba *pixel = sr_layer_at(tile, gap.x, gap.y);
        if (coverage->full)
            *pixel = (sr_rgba){0};
        else
            *pixel *= gap.background;
    }
    sr_fragments block = {0};
    const sr_run *runs = coverage->runs.items;
    for (size_t first = 0, past = 0; first < coverage->runs.count; first = past) {
        const sr_finish *finish = &setting->facets->cast.finishes.items[runs[first].finish];
        for (int lanes = 0; past < coverage->runs.count && runs[past].finish == runs[first].finish &&
                            lanes + runs[past].length <= SR_BLOCK;)
            lanes += runs[past++].length;
        interpolate(&block, setting->facets, runs + first, past - first, finish->texture && finish->tile == 0);
        locate(&block, &setting->shot->view, finish);
        if (finish->texture)
            sr_fragments_texture(&block, finish, setting->shot->scenery->linear);
        if (finish->ripple > 0)
            sr_water_ripple(&setting->water, &block, finish->ripple);
        sr_fragments_light(&block, finish, setting);
        scatter(&block, runs + first, past - first, tile);
    }
}
