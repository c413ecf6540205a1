#include "draw/world/facets.h"

#include <stdlib.h>
#include <string.h>

void sr_facets_release(sr_facets *facets)
{
    free(facets->cast.instances.items);
    free(facets->cast.finishes.items);
    free(facets->items.items);
    free(facets->corners.items);
    free(facets->projected.items);
    free(facets->outline.items);
}

SR_INLINE sr_vec seen(const sr_sighting *sighting, const sr_vertex *vertex)
{
    return sr_add(sighting->origin, sr_turn(sighting->axes, sr_vec_of(vertex->position)));
}

static sr_sighting sight(const sr_instance *instance, const sr_view *view)
{
    const sr_basis axes = {sr_turn_back(view->axes, instance->axes.x), sr_turn_back(view->axes, instance->axes.y),
                           sr_turn_back(view->axes, instance->axes.z)};
    return (sr_sighting){axes, sr_turn_back(view->axes, sr_sub(instance->position, view->eye)),
                         sr_dot(sr_unit(axes.x), sr_cross(sr_unit(axes.y), sr_unit(axes.z))) < 0};
}

/* In homogeneous coordinates, which hold for a triangle that passes behind the eye too. */
typedef struct {
    double x, y, w;
} homogeneous;

SR_INLINE homogeneous from_anchor(const sr_facet *facet, sr_vec corner, const sr_view *view)
{
    const double w = view->perspective ? corner.z : 1;
    return (homogeneous){(double)corner.x * view->focal + (view->centre_x - (facet->anchor_x + 0.5)) * w,
                         (double)corner.y * view->focal + (view->centre_y - (facet->anchor_y + 0.5)) * w, w};
}

SR_INLINE homogeneous line_through(homogeneous a, homogeneous b)
{
    return (homogeneous){a.y * b.w - a.w * b.y, a.w * b.x - a.x * b.w, a.x * b.y - a.y * b.x};
}

SR_INLINE sr_ramp2 ramp_of(homogeneous line, double scale)
{
    return (sr_ramp2){(float)(line.w * scale), (float)(line.x * scale), (float)(line.y * scale)};
}

SR_INLINE bool set_up(sr_facet *facet, sr_vec a, sr_vec b, sr_vec c, const sr_view *view, bool flipped)
{
    const homogeneous first = from_anchor(facet, a, view), second = from_anchor(facet, b, view),
                      third = from_anchor(facet, c, view);
    const homogeneous p = line_through(second, third), q = line_through(third, first), r = line_through(first, second);
    const double volume = p.w * first.w + p.x * first.x + p.y * first.y, scale = 1 / volume;
    if (!(fabs(volume) > 1e-30))
        return false;
    const sr_vec z = sr_choose(view->perspective, (sr_vec){1, 1, 1}, (sr_vec){a.z, b.z, c.z});
    facet->weights[0] = ramp_of(p, scale);
    facet->weights[1] = ramp_of(q, scale);
    facet->weights[2] = ramp_of(r, scale);
    facet->nearness = ramp_of((homogeneous){p.x * z.x + q.x * z.y + r.x * z.z, p.y * z.x + q.y * z.y + r.y * z.z,
                                            p.w * z.x + q.w * z.y + r.w * z.z},
                              scale);
    facet->back = (volume > 0) != flipped;
    return true;
}

SR_INLINE bool set_up_seen(sr_facet *facet, const sr_body *body, const sr_sighting *sighting, const sr_view *view,
                           sr_vec corners[3])
{
    const uint32_t *indices = body->mesh->triangles[facet->triangle];
    corners[0] = seen(sighting, &body->vertices[indices[0]]);
    corners[1] = seen(sighting, &body->vertices[indices[1]]);
    corners[2] = seen(sighting, &body->vertices[indices[2]]);
    return set_up(facet, corners[0], corners[1], corners[2], view, sighting->inside_out);
}

bool sr_facet_set_up(sr_facet *facet, const sr_cast *cast, const sr_view *view)
{
    const sr_instance *instance = &cast->instances.items[facet->instance];
    sr_vec corners[3];
    return set_up_seen(facet, instance->body, &instance->sighting, view, corners);
}

static float radius_of(const sr_instance *instance)
{
    const sr_basis axes = instance->axes;
    return instance->body->radius * sr_max(sr_max(sr_length(axes.x), sr_length(axes.y)), sr_length(axes.z));
}

static bool in_view(const sr_instance *instance, const sr_sighting *sighting, const sr_view *view)
{
    const sr_vec middle = sr_add(sighting->origin, sr_turn(sighting->axes, instance->body->middle));
    const float radius = radius_of(instance), farthest = view->perspective ? middle.z + radius : 1;
    return farthest > 0 && (fabsf(middle.x) - radius) * view->focal < view->centre_x * farthest &&
           (fabsf(middle.y) - radius) * view->focal < view->centre_y * farthest;
}

/* Nothing of the instance shows at this height or lower. */
static float hidden_up_to(const sr_instance *instance, const sr_floor_disc *floor, const sr_shot *shot)
{
    if (shot->mirrored)
        return shot->water;
    const sr_vec middle = sr_add(instance->position, sr_turn(instance->axes, instance->body->middle));
    const float radius = radius_of(instance);
    /* The margin spares what lies flat on the floor. */
    return sr_length(sr_sub(middle, floor->middle)) + radius < floor->radius
               ? floor->middle.y - 1e-3f * (radius + fabsf(floor->middle.y))
               : -INFINITY;
}

/* Pixel x and y, 1 if it is too near to have them, and the height in the scene. */
SR_KERNEL(project,
          (sr_rgba *restrict out, const sr_instance *instance, const sr_sighting *given, const sr_view *camera),
          (out, instance, given, camera))
{
    const sr_sighting sighting = *given;
    const sr_view view = *camera;
    const sr_vec up = {instance->axes.x.y, instance->axes.y.y, instance->axes.z.y};
    for (size_t i = 0; i < instance->body->mesh->vertex_count; i++) {
        const sr_vertex *vertex = &instance->body->vertices[i];
        const sr_vec place = seen(&sighting, vertex);
        const float magnify = view.focal / (view.perspective ? sr_max(place.z, SR_NEAREST) : 1);
        out[i] = (sr_rgba){view.centre_x + place.x * magnify, view.centre_y + place.y * magnify,
                           view.perspective && place.z < SR_NEAREST,
                           instance->position.y + sr_dot(up, sr_vec_of(vertex->position))};
    }
}

/* The pixels whose middles lie between the corners, allowing for GL's rounding of them. */
static void span_of(float a, float b, float c, int size, int *first, int *past)
{
    *first = (int)sr_clamp(sr_min(sr_min(a, b), c) + 0.49f, 0, (float)size);
    *past = (int)sr_clamp(sr_max(sr_max(a, b), c) + 0.51f, 0, (float)size);
}

/* Of the part of a triangle that is ahead of the eye. */
static sr_rect clipped_bounds(const sr_vec corners[3], const sr_shot *shot)
{
    float top = INFINITY, bottom = -INFINITY;
    for (int i = 0; i < 6; i++) {
        const sr_vec from = corners[i / 2], to = corners[(i / 2 + 1 + i % 2) % 3];
        if (from.z < SR_NEAREST && to.z < SR_NEAREST)
            continue;
        const double share = from.z < SR_NEAREST ? ((double)SR_NEAREST - from.z) / ((double)to.z - from.z) : 0;
        const float y = shot->view.centre_y + (float)(from.y + share * ((double)to.y - from.y)) * shot->view.focal /
                                                  sr_max(from.z, SR_NEAREST);
        top = sr_min(top, y - 1);
        bottom = sr_max(bottom, y + 1);
    }
    sr_rect rect = sr_level_rect(shot->grid, 0);
    span_of(top, bottom, bottom, shot->grid.height, &rect.y0, &rect.y1);
    return rect;
}

static void add_corners(sr_facets *self, const sr_shot *shot, const uint32_t indices[3], const sr_vec corners[3])
{
    const sr_view *view = &shot->view;
    sr_corner *out = SR_RESERVE(self->corners, self->corners.count + 3) + self->corners.count;
    self->corners.count += 3;
    /* Nearer is greater, where floats are finest. llvmpipe obeys a clip distance even when it is disabled. */
    for (int i = 0; i < 3; i++)
        out[i] = (sr_corner){{corners[i].x * view->focal / view->centre_x, corners[i].y * view->focal / view->centre_y,
                              view->perspective ? SR_NEAREST : 0.5f - corners[i].z / (2 * view->setback),
                              view->perspective ? corners[i].z : 1},
                             {0},
                             shot->mirrored ? self->projected.items[indices[i]][3] - shot->water : 1,
                             1,
                             (uint32_t)self->items.count};
}

/* Of the latest three corners. */
static void add_alphas(sr_facets *self, const sr_finish *finish, const sr_body *body, const uint32_t indices[3])
{
    for (int i = 0; i < 3; i++) {
        sr_corner *corner = &self->corners.items[self->corners.count - 3 + i];
        const sr_vertex *vertex = &body->vertices[indices[i]];
        corner->alpha = finish->faint ? finish->alpha * vertex->color[3] : 1;
        for (int axis = 0; axis < 2; axis++)
            corner->uv[axis] = sr_map_coordinate(finish->maps[SR_OPACITY_MAP], vertex->uv, axis);
    }
}

static void add_instance(sr_facets *self, const sr_shot *shot, uint32_t index)
{
    const sr_instance *instance = &self->cast.instances.items[index];
    const sr_mesh *mesh = instance->body->mesh;
    const sr_sighting sighting = instance->sighting;
    if (!in_view(instance, &sighting, &shot->view))
        return;
    const bool flipped = sighting.inside_out;
    const float lowest = hidden_up_to(instance, &self->cast.floor, shot);
    sr_rgba *points = SR_RESERVE(self->projected, mesh->vertex_count);
    project(points, instance, &sighting, &shot->view);
    for (uint32_t part = 0; part < mesh->part_count; part++) {
        const sr_finish *finish = &self->cast.finishes.items[instance->first_finish + part];
        const bool two_sided = finish->two_sided;
        for (size_t t = mesh->parts[part].first; t < mesh->parts[part].first + mesh->parts[part].count; t++) {
            const sr_rgba a = points[mesh->triangles[t][0]], b = points[mesh->triangles[t][1]],
                          c = points[mesh->triangles[t][2]];
            const float behind = a[2] + b[2] + c[2],
                        area = (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
            if (behind == 3 || (behind == 0 && !two_sided && (area > 0) != flipped) ||
                sr_max(sr_max(a[3], b[3]), c[3]) <= lowest)
                continue;
            sr_rect rect = {0};
            if (behind > 0) {
                const sr_vertex *vertices = instance->body->vertices;
                rect = clipped_bounds((sr_vec[]){seen(&sighting, &vertices[mesh->triangles[t][0]]),
                                                 seen(&sighting, &vertices[mesh->triangles[t][1]]),
                                                 seen(&sighting, &vertices[mesh->triangles[t][2]])},
                                      shot);
            } else {
                span_of(a[0], b[0], c[0], shot->grid.width, &rect.x0, &rect.x1);
                span_of(a[1], b[1], c[1], shot->grid.height, &rect.y0, &rect.y1);
            }
            rect = sr_rect_meet(rect, shot->needed);
            sr_facet facet = {
                .anchor_x = rect.x0, .anchor_y = rect.y0, index, (uint32_t)t, instance->first_finish + part};
            sr_vec corners[3];
            if (sr_rect_empty(rect) || !set_up_seen(&facet, instance->body, &sighting, &shot->view, corners) ||
                (facet.back && !two_sided))
                continue;
            facet.normal = sr_unit(sr_cross(sr_sub(corners[1], corners[0]), sr_sub(corners[2], corners[0])));
            memcpy(facet.neighbours, instance->body->neighbours[t], sizeof facet.neighbours);
            facet.smooth = facet.neighbours[0] != SR_NO_NEIGHBOUR && facet.neighbours[1] != SR_NO_NEIGHBOUR &&
                           facet.neighbours[2] != SR_NO_NEIGHBOUR;
            add_corners(self, shot, mesh->triangles[t], corners);
            if (finish->cutoff > 0)
                add_alphas(self, finish, instance->body, mesh->triangles[t]);
            if (finish->translucent)
                self->translucent_bounds = sr_rect_join(self->translucent_bounds, rect);
            SR_PUSH(self->items, facet);
            self->bounds = sr_rect_join(self->bounds, rect);
        }
    }
}

static void note(sr_outline *outline, const void *data, size_t bytes)
{
    const size_t words = (bytes + sizeof(uint64_t) - 1) / sizeof(uint64_t);
    uint64_t *end = SR_RESERVE(*outline, outline->count + words) + outline->count;
    end[words - 1] = 0;
    memcpy(end, data, bytes);
    outline->count += words;
}

static sr_outline outline_of(const sr_cast *cast, const sr_shot *shot)
{
    const sr_view *view = &shot->view;
    const float lens[] = {view->perspective, view->focal, view->centre_x, view->centre_y, view->setback, shot->water};
    sr_outline outline = {0};
    note(&outline, lens, sizeof lens);
    note(&outline, &shot->grid, sizeof shot->grid);
    note(&outline, &shot->needed, sizeof shot->needed);
    SR_PUSH(outline, cast->instances.count);
    for (size_t i = 0; i < cast->instances.count; i++) {
        const sr_instance *instance = &cast->instances.items[i];
        const sr_vec places[] = {instance->sighting.origin, instance->position};
        const sr_basis turns[] = {instance->sighting.axes, instance->axes};
        note(&outline, places, sizeof places);
        note(&outline, turns, sizeof turns);
        SR_PUSH(outline, (uintptr_t)instance->body);
        SR_PUSH(outline, instance->first_finish);
    }
    for (size_t i = 0; i < cast->finishes.count; i++) {
        const sr_finish *finish = &cast->finishes.items[i];
        const float sides[] = {finish->cutoff, finish->holdout, finish->two_sided, finish->translucent};
        note(&outline, sides, sizeof sides);
        SR_PUSH(outline, (uintptr_t)finish->stencil);
    }
    return outline;
}

bool sr_facets_find(sr_facets *facets, const sr_shot *shot, const sr_solids *solids)
{
    sr_cast_gather(&facets->cast, shot, solids);
    for (size_t i = 0; i < facets->cast.instances.count; i++)
        facets->cast.instances.items[i].sighting = sight(&facets->cast.instances.items[i], &shot->view);
    const sr_outline before = facets->outline, now = facets->outline = outline_of(&facets->cast, shot);
    const bool same = before.count == now.count && memcmp(before.items, now.items, now.count * sizeof *now.items) == 0;
    free(before.items);
    if (same)
        return false;
    facets->items.count = facets->corners.count = 0;
    facets->bounds = facets->translucent_bounds = (sr_rect){0};
    SR_PUSH(facets->items, (sr_facet){.instance = UINT32_MAX});
    for (uint32_t i = 0; i < facets->cast.instances.count; i++)
        add_instance(facets, shot, i);
    return true;
}
