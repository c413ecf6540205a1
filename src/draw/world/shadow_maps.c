#include "draw/world/shadow_maps.h"

#include <stdlib.h>

enum { SUN_TEXELS = 768, FACE_TEXELS = 384, BLUR = 3, ROWS_A_JOB = 48 };

/* A cube's faces are this much wider than they need be, so that they overlap. */
#define FACE_WIDTH 1.1f
/* A point's shadows reach 2 to this power times as far as its maps begin. */
#define OCTAVES 14.0f
#define SOLID_ALPHA 0.5f

typedef struct {
    sr_vec middle;
    float radius;
} sphere;

void sr_shadow_casters_release(sr_shadow_casters *casters)
{
    for (int i = 0; i < SR_MOST_SHADOW_MAPS; i++)
        sr_facets_release(&casters->facets[i]);
}

static sphere joined(sphere a, sphere b)
{
    const float gap = sr_length(sr_sub(b.middle, a.middle)), radius = (gap + a.radius + b.radius) / 2;
    if (a.radius == 0 || radius <= sr_max(a.radius, b.radius))
        return a.radius > b.radius ? a : b;
    return (sphere){sr_madd(a.middle, sr_sub(b.middle, a.middle), (radius - a.radius) / gap), radius};
}

/* Of the objects that have an end. Particles come and go, so they would shake it. */
static sphere bounds_of_objects(const sr_shot *shot)
{
    sr_draw_list list = {0};
    sr_draw_list_gather(&list, shot, &(sr_model_particles){0});
    sphere all = {0};
    for (const sr_mesh_instance *own = list.mesh_instances.items;
         own < list.mesh_instances.items + list.mesh_instances.count; own++)
        if (!list.materials.items[own->first_material].endless)
            all = joined(all, (sphere){sr_add(own->position, sr_rotate(own->axes, own->draw_mesh->middle)),
                                       sr_mesh_instance_radius(own)});
    free(list.mesh_instances.items);
    free(list.materials.items);
    return all;
}

/* Around what the camera looks at. */
static sphere subject_of(const sr_view *view)
{
    const float corner = sqrtf(view->centre_x * view->centre_x + view->centre_y * view->centre_y) / view->focal;
    return view->perspective
               ? (sphere){sr_madd(view->eye, view->axes.z, view->focus), view->focus * sr_max(1.2f * corner, 0.6f)}
               : (sphere){sr_madd(view->eye, view->axes.z, -sr_dot(view->eye, view->axes.z)), 1.2f * corner};
}

static sr_view view_along(sr_vec ahead, int size)
{
    const sr_basis around = sr_basis_around(ahead);
    return (sr_view){.axes = {around.x, sr_cross(ahead, around.x), ahead},
                     .centre_x = (float)size / 2,
                     .centre_y = (float)size / 2,
                     .turn = -1,
                     .handedness = 1,
                     .pixel = 1};
}

/* Its width goes in steps and it moves by whole texels, so that edges do not crawl. */
static void add_sun_map(sr_shadow *shadow, sphere within, sphere all)
{
    sr_shadow_map *map = &shadow->maps[shadow->map_count++];
    sr_view view = view_along(sr_scale(shadow->lamp.place, -1), SUN_TEXELS);
    const float radius = sr_exp2((sr_floor(4 * sr_log2(1.1f * within.radius)) + 1) / 4);
    view.focal = view.centre_x / radius;
    const sr_vec texel = sr_scale(sr_unrotate(view.axes, within.middle), view.focal);
    view.eye = sr_rotate(view.axes,
                         sr_scale((sr_vec){sr_round(texel.x), sr_round(texel.y), sr_round(texel.z)}, 1 / view.focal));
    view.setback = sr_exp2(sr_floor(sr_log2(4 * radius + sr_length(sr_sub(all.middle, view.eye)) + all.radius)) + 1);
    *map = (sr_shadow_map){
        view, SUN_TEXELS, -2 * radius, 1 / (5 * radius), {map->moments.items, 0, map->moments.capacity}};
}

static void aim_maps(sr_shadow *shadow, const sr_shot *shot, sphere subject, bool models)
{
    static const sr_vec faces[SR_MOST_SHADOW_MAPS] = {{0, -1, 0}, {1, 0, 0}, {-1, 0, 0},
                                                      {0, 0, -1}, {0, 0, 1}, {0, 1, 0}};
    const sphere all = bounds_of_objects(shot);
    shadow->map_count = 0;
    if (!models && all.radius == 0)
        return;
    if (shadow->lamp.sun && (models || all.radius > 1.5f * subject.radius))
        add_sun_map(shadow, subject, all);
    if (shadow->lamp.sun && all.radius > 0)
        add_sun_map(shadow, all, all);
    for (; !shadow->lamp.sun && shadow->map_count < SR_MOST_SHADOW_MAPS; shadow->map_count++) {
        sr_shadow_map *map = &shadow->maps[shadow->map_count];
        map->view = view_along(faces[shadow->map_count], FACE_TEXELS);
        map->view.eye = shadow->lamp.place;
        map->view.perspective = true;
        map->view.focal = map->view.centre_x / FACE_WIDTH;
        map->size = FACE_TEXELS;
        map->nearest = sr_log2(sr_max(shadow->lamp.radius / 2, SR_NEAREST));
        map->per_range = 1 / OCTAVES;
    }
}

typedef struct {
    sr_shadow_map *map;
    const sr_facets *facets;
    const uint32_t *seen; /* NULL if nothing is */
} filtering;

SR_INLINE void find_moments(const filtering *work, int y, float *restrict moments)
{
    const sr_shadow_map map = *work->map;
    const uint32_t *seen = work->seen ? work->seen + (size_t)y * map.size : NULL;
    _Alignas(64) float depth[SUN_TEXELS];
    for (int x = 0; x < map.size; x++) {
        const sr_facet *facet = seen && seen[x] ? &work->facets->items.items[seen[x]] : NULL;
        depth[x] = facet ? sr_equation_at(facet->inverse_depth, facet, x, y) : map.view.perspective ? 0 : INFINITY;
    }
    if (map.view.perspective)
        for (int x = 0; x < map.size; x++)
            depth[x] = sr_shadow_map_depth(&map, 1 / sr_max(depth[x], 1e-20f), true);
    else
        for (int x = 0; x < map.size; x++)
            depth[x] = sr_shadow_map_depth(&map, depth[x], false);
    for (ptrdiff_t x = 0; x < map.size; x++) {
        const float far = sr_far_warp(depth[x]), near = sr_near_warp(depth[x]);
        moments[4 * x] = far, moments[4 * x + 1] = far * far, moments[4 * x + 2] = near,
                    moments[4 * x + 3] = near * near;
    }
}

SR_INLINE void blur(const float *const from[2 * BLUR + 1], float *restrict to, int count)
{
    const float *a = from[0], *b = from[1], *c = from[2], *d = from[3], *e = from[4], *f = from[5], *g = from[6];
    for (int i = 0; i < count; i++)
        to[i] = ((a[i] + g[i]) + 2 * (b[i] + f[i]) + 3 * (c[i] + e[i]) + 4 * d[i]) * (1.0f / 16);
}

/* Keeps the last few rows, blurred across, and blurs down from those. */
SR_KERNEL(filter_rows, (void *context, size_t item, int worker), (context, item, worker))
{
    enum { TAPS = 2 * BLUR + 1, PADDED = 4 * (SUN_TEXELS + 2 * BLUR) };
    (void)worker;
    const filtering *work = context;
    const int size = work->map->size, first = (int)item * ROWS_A_JOB;
    float(*rows)[PADDED] = sr_alloc(TAPS + 1, sizeof *rows), *raw = rows[TAPS];
    const float *taps[TAPS];
    for (int n = 0; n < ROWS_A_JOB + 2 * BLUR; n++) {
        find_moments(work, sr_min_int(sr_max_int(first + n - BLUR, 0), size - 1), raw + 4 * (ptrdiff_t)BLUR);
        sr_float4 *texels = (sr_float4 *)raw;
        for (int i = 0; i < BLUR; i++)
            texels[i] = texels[BLUR], texels[BLUR + size + i] = texels[BLUR + size - 1];
        for (ptrdiff_t i = 0; i < TAPS; i++)
            taps[i] = raw + 4 * i;
        blur(taps, rows[n % TAPS], 4 * size);
        for (int i = 0; i < TAPS; i++)
            taps[i] = rows[(n + 1 + i) % TAPS];
        if (n >= 2 * BLUR)
            blur(taps, (float *)(work->map->moments.items + (size_t)(first + n - 2 * BLUR) * size), 4 * size);
    }
    free(rows);
}

_Static_assert(SUN_TEXELS % ROWS_A_JOB == 0 && FACE_TEXELS % ROWS_A_JOB == 0 && FACE_TEXELS <= SUN_TEXELS, "rows fit");

bool sr_shadow_maps_draw(sr_shadow *shadow, sr_shadow_casters *casters, sr_visibility_pass **visibility,
                         const sr_gl *gl, const sr_shot *frame, const sr_model_particles *models, sr_pool *pool,
                         sr_error *error)
{
    sr_shot shot = *frame;
    shot.secondary = shot.for_shadow = true;
    aim_maps(shadow, &shot, subject_of(&frame->view), models->count > 0);
    for (int i = 0; i < shadow->map_count; i++) {
        sr_shadow_map *map = &shadow->maps[i];
        sr_facets *facets = &casters->facets[i];
        const sr_rect all = {0, 0, map->size, map->size};
        shot.view = map->view;
        shot.grid = sr_grid_of(map->size, map->size);
        if (!sr_facets_find(facets, &shot, models, all) && casters->nearest[i] == map->nearest)
            continue;
        casters->nearest[i] = map->nearest;
        filtering work = {map, facets};
        if (facets->items.count > 1 &&
            !(work.seen = sr_visibility_draw(visibility, gl, &shot, facets, all, SOLID_ALPHA, error))) {
            facets->key.count = 0;
            return false;
        }
        SR_RESERVE(map->moments, (size_t)map->size * map->size);
        sr_pool_for(pool, (size_t)map->size / ROWS_A_JOB, filter_rows, &work);
    }
    return true;
}
