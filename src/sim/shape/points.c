#include "sim/shape/points.h"

#include "value/spline.h"

#include <string.h>

const char *const sr_winding_rules[] = {"nonzero", "evenodd", NULL};

static const sr_vec *read_points(sr_scoped from, const char *what, size_t least, size_t most, bool flat,
                                 sr_error *error)
{
    static const sr_key key = {"point", SR_VECTOR, .when = SR_AT_LOAD, .min = -1e9, .max = 1e9};
    const sr_node *list = from.node;
    if (list->kind != SR_LIST || list->count < least || list->count > most)
        return sr_fail_null(error, SR_BAD_INPUT, list->where, "%s is a list of %zu to %zu points, as in %s", what,
                            least, most, "[[0, 0], [1, 0], [0, 1]]");
    sr_vec *points = sr_arena_alloc(from.scope->arena, list->count, sizeof *points);
    for (size_t i = 0; i < list->count; i++) {
        sr_value point = {0};
        if (!sr_bind_key(&key, &point, (sr_scoped){list->items[i], from.scope}, what, "", error))
            return NULL;
        points[i] = sr_vec_of(point.low);
        if (flat && points[i].z != 0)
            return sr_fail_null(error, SR_BAD_INPUT, list->items[i]->where, "%s lies in the xy plane; write [x, y]",
                                what);
    }
    return points;
}

const sr_vec *sr_read_path(sr_scoped from, sr_error *error)
{
    return read_points(from, "a path", 2, SR_MAX_SPLINE_POINTS, false, error);
}

const sr_vec *sr_read_polygon(sr_scoped from, sr_error *error)
{
    return read_points(from, "a polygon", 3, SR_MAX_POLYGON_POINTS, true, error);
}

const sr_mesh *sr_fill_polygon(sr_scoped from, sr_winding_rule rule, sr_where where, sr_error *error)
{
    const sr_vec *points = sr_read_polygon(from, error);
    if (!points)
        return NULL;
    float(*flat)[2] = sr_arena_alloc(from.scope->arena, from.node->count, sizeof *flat);
    for (size_t i = 0; i < from.node->count; i++)
        memcpy(flat[i], &points[i], sizeof flat[i]);
    return sr_tessellate(from.scope->arena, (const float(*)[2])flat, from.node->count, rule == SR_EVENODD, where,
                         error);
}
