#include "draw/world/run_batch.h"

#include "draw/light/lighting.h"
#include "draw/world/coarse_shading.h"

static float uv_density(const sr_mesh_instance *mesh_instance, const sr_vertex *const corners[3], sr_vec u, sr_vec v)
{
    const sr_vec origin = sr_vec_of(corners[0]->position);
    const float area =
        sr_length(sr_cross(sr_rotate(mesh_instance->axes, sr_sub(sr_vec_of(corners[1]->position), origin)),
                           sr_rotate(mesh_instance->axes, sr_sub(sr_vec_of(corners[2]->position), origin))));
    return sqrtf(fabsf((u.y - u.x) * (v.z - v.x) - (v.y - v.x) * (u.z - u.x)) / sr_max(area, 1e-30f));
}

/* Places in sr_attributes. */
enum { WEIGHT, NORMAL, COLOR = NORMAL + 3, ALPHA = COLOR + 3 };

SR_INLINE const sr_vertex *corner_of(const sr_mesh_instance *mesh_instance, const sr_facet *facet, int corner)
{
    return &mesh_instance->draw_mesh->vertices[mesh_instance->draw_mesh->mesh->triangles[facet->triangle][corner]];
}

SR_INLINE void find_attributes(sr_facet_attributes *restrict out, const sr_mesh_instance *mesh_instance,
                               const sr_facet *facet)
{
    out->step = (sr_attributes){0};
    for (int i = 0; i < 3; i++) {
        const sr_vertex *vertex = corner_of(mesh_instance, facet, i);
        const sr_vec normal = sr_scale(sr_rotate(mesh_instance->normals, sr_vec_of(vertex->normal)),
                                       facet->back ? -1.0f : 1.0f),
                     color = mesh_instance->holds_data
                                 ? sr_add(mesh_instance->tint,
                                          sr_rotate(mesh_instance->tint_slopes, sr_vec_of(vertex->position)))
                                 : sr_mul(mesh_instance->tint, sr_vec_of(vertex->color));
        out->corners[i] = (sr_attributes){1, normal.x, normal.y, normal.z, color.x, color.y, color.z, vertex->color[3]};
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
          (sr_fragments *restrict out, sr_facet_cache *restrict kept, const sr_facets *facets, const sr_run *runs,
           size_t count, int stride, bool with_alpha),
          (out, kept, facets, runs, count, stride, with_alpha))
{
    int lane = 0;
    for (const sr_run *run = runs; run < runs + count; lane += run++->length) {
        if (run + 8 < runs + count)
            __builtin_prefetch(&facets->items.items[run[8].facet].normal);
        const sr_facet *facet = &facets->items.items[run->facet];
        const uint32_t slot = run->facet * 0x9e3779b1U / (UINT32_MAX / SR_KEPT_FACETS + 1);
        sr_facet_attributes *own = &kept->items[slot];
        if (kept->facets[slot] != run->facet)
            find_attributes(own, &facets->draw_list.mesh_instances.items[facet->mesh_instance], facet);
        kept->facets[slot] = run->facet;
        const int x = run->x + run->aside_x, y = run->y + run->aside_y, length = run->length;
        const sr_vec shares = shares_at(facet, x, y);
        const sr_attributes start =
            own->corners[0] * shares.x + own->corners[1] * shares.y + own->corners[2] * shares.z;
        const sr_attributes step = own->step;
        const float depth = sr_equation_at(facet->inverse_depth, facet, x, y), slope = facet->inverse_depth.across;
        sr_span places = SR_SPAN_PLACES * (float)stride;
        for (int at = lane; at < lane + length; at += SR_SPAN, places += (float)(SR_SPAN * stride)) {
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
    for (int i = 0; i < (view.perspective ? lanes : 0); i++) {
        out->depth[i] = 1 / sr_max(out->depth[i], 1e-12f);
        SR_SET_LANE(out->position, i,
                    sr_madd(view.eye, sr_add(view.axes.z, sr_pixel_aside(&view, out->x[i], out->y[i])), out->depth[i]));
    }
    for (int i = 0; i < (view.perspective ? 0 : lanes); i++)
        SR_SET_LANE(out->position, i,
                    sr_madd(sr_add(view.eye, sr_pixel_aside(&view, out->x[i], out->y[i])), view.axes.z, out->depth[i]));
    for (int i = 0; i < lanes; i++) {
        out->weight[i] = 1 / sr_max(out->weight[i], 1e-20f);
        SR_SET_LANE(out->color, i, sr_scale(sr_mul(SR_LANE(out->color, i), color), out->weight[i]));
    }
    for (int i = 0; i < lanes; i++)
        SR_SET_LANE(out->normal, i, sr_quick_unit(SR_LANE(out->normal, i)));
}

/* Only highlights, reflections and the filtering of textures and waves need these. */
SR_KERNEL(face_eye, (sr_fragments *restrict out, const sr_view *camera), (out, camera))
{
    const sr_view view = *camera;
    const int lanes = out->lanes;
    const float spreads = view.perspective, per_pixel = 1 / view.focal;
    for (int i = 0; i < lanes; i++)
        SR_SET_LANE(out->to_eye, i,
                    sr_scale(sr_madd(view.axes.z, sr_pixel_aside(&view, out->x[i], out->y[i]), spreads), -1));
    for (int i = 0; i < lanes; i++)
        SR_SET_LANE(out->to_eye, i, sr_quick_unit(SR_LANE(out->to_eye, i)));
    /* Between the footprint's length and its breadth. */
    for (int i = 0; i < lanes; i++)
        out->width[i] = (out->depth[i] * spreads + (1 - spreads)) * per_pixel *
                        sr_rough_per_root(fabsf(sr_dot(SR_LANE(out->normal, i), SR_LANE(out->to_eye, i))) + 0.01f);
}

static bool is_cached(sr_run_batch work)
{
    return work.texels && work.texels->next < work.texels->values.count;
}

static void sample_map(sr_fragments *block, sr_run_batch work, int role, sr_lanes texels[4])
{
    interpolate_uvs(block, work.shading->facets, work.runs, work.count, work.evaluated->maps[role],
                    role == SR_EMISSIVE_MAP);
    sr_fragments_sample(block, work.evaluated, role, texels);
}

SR_KERNEL(tint, (sr_fragments *restrict block, const float *const tones[3]), (block, tones))
{
    for (int channel = 0; channel < 3; channel++) {
        const float *tone = tones[channel];
        for (int i = 0, lanes = block->lanes; i < lanes; i++)
            block->color[channel][i] *= tone[i];
    }
}

/* The cache has three columns of tones for each batch in turn, and three of normals. */
static void apply_texture(sr_fragments *block, sr_run_batch work)
{
    sr_texture_cache *cache = work.texels;
    const size_t lanes = (size_t)block->lanes, bytes = lanes * sizeof(float);
    if (is_cached(work)) {
        const float *kept = cache->values.items + cache->next;
        cache->next += 6 * lanes;
        tint(block, (const float *[]){kept, kept + lanes, kept + 2 * lanes});
        for (size_t i = 0; i < 3; i++)
            memcpy(block->normal[i], kept + (3 + i) * lanes, bytes);
        return;
    }
    _Alignas(64) sr_lanes tones[4];
    if (work.evaluated->tile == 0)
        interpolate_uvs(block, work.shading->facets, work.runs, work.count, work.evaluated->maps[SR_COLOR_MAP], false);
    sr_fragments_texture(block, work.evaluated, work.shading->shot->scene->linear, tones);
    tint(block, (const float *[]){tones[0], tones[1], tones[2]});
    if (!cache)
        return;
    float *kept = SR_RESERVE(cache->values, cache->values.count + 6 * lanes) + cache->values.count;
    cache->next = cache->values.count += 6 * lanes;
    for (size_t i = 0; i < 6; i++)
        memcpy(kept + i * lanes, i < 3 ? tones[i] : block->normal[i - 3], bytes);
}

static void find_alpha(sr_fragments *block, sr_run_batch work)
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

void sr_run_batch_shade(sr_fragments *block, sr_facet_cache *kept, sr_run_batch work, bool with_alpha)
{
    const sr_shading *shading = work.shading;
    const sr_evaluated_material *evaluated = work.evaluated;
    interpolate(block, kept, shading->facets, work.runs, work.count, work.stride, with_alpha);
    locate(block, &shading->shot->view, evaluated);
    if (evaluated->specular != 0 || evaluated->reflect > 0 || evaluated->ripple > 0 || with_alpha ||
        evaluated->textures[SR_EMISSIVE_MAP] || (evaluated->textures[SR_COLOR_MAP] && !is_cached(work)))
        face_eye(block, &shading->shot->view);
    if (shading->shot->lighting->shadow_count || evaluated->ripple > 0)
        sr_coarse_measure(block, shading->shot->settings.quality == SR_REFERENCE);
    if (evaluated->textures[SR_COLOR_MAP])
        apply_texture(block, work);
    if (with_alpha)
        find_alpha(block, work);
    sr_lanes emitted[4];
    if (evaluated->textures[SR_EMISSIVE_MAP])
        sample_map(block, work, SR_EMISSIVE_MAP, emitted);
    if (evaluated->ripple > 0)
        sr_water_ripple(&shading->water, block, evaluated->ripple);
    sr_fragments_light(block, evaluated, shading, evaluated->textures[SR_EMISSIVE_MAP] ? emitted : NULL);
}
