#include "asset/mesh/tessellate.h"

#include <GL/glu.h>
#include <math.h>
#include <stdlib.h>

typedef struct {
    sr_fill *fill;
    sr_arena *scratch; /* holds the index that stands for each point */
    bool failed;
} tessellation;

static uint32_t *add_point(tessellation *job, sr_fill_point point)
{
    uint32_t *index = sr_arena_alloc(job->scratch, 1, sizeof *index);
    *index = (uint32_t)job->fill->points.count;
    SR_PUSH(job->fill->points, point);
    return index;
}

static void on_corner(void *index, void *job)
{
    SR_PUSH(((tessellation *)job)->fill->corners, *(const uint32_t *)index);
}

static void on_crossing(const GLdouble place[3], void *const ends[4], const GLfloat weights[4], void **index, void *job)
{
    int nearest = 0;
    for (int i = 1; i < 4; i++)
        nearest = ends[i] && weights[i] > weights[nearest] ? i : nearest;
    const uint32_t origin = ((tessellation *)job)->fill->points.items[*(const uint32_t *)ends[nearest]].origin;
    *index = add_point(job, (sr_fill_point){(float)place[0], (float)place[1], origin});
}

/* Asking for edge flags is what makes GLU give plain triangles. */
static void on_edge(GLboolean outer)
{
    (void)outer;
}

static void on_error(GLenum cause, void *job)
{
    (void)cause;
    ((tessellation *)job)->failed = true;
}

static bool is_left(const float *a, const float *b, const float *point)
{
    return (b[0] - a[0]) * (point[1] - a[1]) > (b[1] - a[1]) * (point[0] - a[0]);
}

/* GLU cannot be stopped halfway, and a scribble has crossings by the square of its points. */
static bool crosses_too_often(const float (*points)[2], size_t count)
{
    size_t crossings = 0;
    for (size_t i = 0; count * count / 2 > SR_MAX_CROSSINGS && i < count && crossings <= SR_MAX_CROSSINGS; i++) {
        const float *a = points[i], *b = points[(i + 1) % count];
        for (size_t j = 0; j + 1 < i; j++)
            crossings += is_left(a, b, points[j]) != is_left(a, b, points[j + 1]) &&
                         is_left(points[j], points[j + 1], a) != is_left(points[j], points[j + 1], b);
    }
    return crossings > SR_MAX_CROSSINGS;
}

bool sr_fill_outline(sr_fill *fill, const float (*points)[2], size_t count, bool even_odd, sr_where where,
                     sr_error *error)
{
    if (count > SR_MAX_POLYGON_POINTS)
        return sr_fail(error, SR_BAD_INPUT, where, "a polygon of %zu points is past the limit of %d", count,
                       SR_MAX_POLYGON_POINTS);
    for (size_t i = 0; i < count; i++)
        if (!isfinite(points[i][0]) || !isfinite(points[i][1]))
            return sr_fail(error, SR_BAD_INPUT, where, "point %zu of the polygon is not a finite number", i + 1);
    if (crosses_too_often(points, count))
        return sr_fail(error, SR_BAD_INPUT, where, "the polygon crosses itself more than the limit of %d times",
                       SR_MAX_CROSSINGS);
    GLUtesselator *glu = sr_required(gluNewTess());
    tessellation job = {fill, sr_arena_new()};
    gluTessCallback(glu, GLU_TESS_VERTEX_DATA, (_GLUfuncptr)on_corner);
    gluTessCallback(glu, GLU_TESS_COMBINE_DATA, (_GLUfuncptr)on_crossing);
    gluTessCallback(glu, GLU_TESS_EDGE_FLAG, (_GLUfuncptr)on_edge);
    gluTessCallback(glu, GLU_TESS_ERROR_DATA, (_GLUfuncptr)on_error);
    gluTessProperty(glu, GLU_TESS_WINDING_RULE, even_odd ? GLU_TESS_WINDING_ODD : GLU_TESS_WINDING_NONZERO);
    gluTessNormal(glu, 0, 0, 1);
    gluTessBeginPolygon(glu, &job);
    gluTessBeginContour(glu);
    for (size_t i = 0; i < count; i++)
        gluTessVertex(glu, (GLdouble[]){points[i][0], points[i][1], 0},
                      add_point(&job, (sr_fill_point){points[i][0], points[i][1], (uint32_t)i}));
    gluTessEndContour(glu);
    gluTessEndPolygon(glu);
    gluDeleteTess(glu);
    sr_arena_free(&job.scratch);
    return !job.failed || sr_fail(error, SR_BAD_INPUT, where, "the polygon cannot be cut into triangles");
}

static bool has_area(const sr_fill *fill)
{
    for (size_t i = 0; i + 2 < fill->corners.count; i += 3) {
        const uint32_t *corner = fill->corners.items + i;
        const sr_fill_point *points = fill->points.items, a = points[corner[0]], b = points[corner[1]],
                            c = points[corner[2]];
        if ((b.x - a.x) * (c.y - a.y) != (b.y - a.y) * (c.x - a.x))
            return true;
    }
    return false;
}

const sr_mesh *sr_tessellate(sr_arena *arena, const float (*points)[2], size_t count, bool even_odd, sr_where where,
                             sr_error *error)
{
    sr_fill fill = {0};
    sr_mesh *mesh = NULL;
    if (sr_fill_outline(&fill, points, count, even_odd, where, error) &&
        (has_area(&fill) ||
         sr_fail(error, SR_BAD_INPUT, where, "the polygon has no area; give three or more points, not in one line"))) {
        sr_vertex *vertices = sr_arena_alloc(arena, fill.points.count, sizeof *vertices);
        for (size_t i = 0; i < fill.points.count; i++)
            vertices[i] = (sr_vertex){{fill.points.items[i].x, fill.points.items[i].y}, {0, 0, 1}, {0}, {1, 1, 1, 1}};
        const void *corners = sr_arena_copy(arena, fill.corners.items, fill.corners.count * sizeof(uint32_t));
        mesh = sr_mesh_new(arena, vertices, fill.points.count, corners, fill.corners.count / 3);
        for (size_t i = 0; i < fill.points.count; i++) {
            vertices[i].uv[0] = (vertices[i].position[0] - mesh->low[0]) / (mesh->high[0] - mesh->low[0]);
            vertices[i].uv[1] = (mesh->high[1] - vertices[i].position[1]) / (mesh->high[1] - mesh->low[1]);
        }
    }
    free(fill.points.items);
    free(fill.corners.items);
    return mesh;
}
