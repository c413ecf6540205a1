#include "sim/shape/points.h"
#include "sim/shape/shape.h"
#include "value/spline.h"

typedef struct {
    sr_scoped points;
    bool smooth, closed;
    sr_spline spline;
} path;

static const sr_key keys[] = {
    {"points", SR_RAW, offsetof(path, points), .unit = "m", .required = true,
     .help = "what it passes through, as [[x, y, z], ...]"},
    {"smooth", SR_FLAG, offsetof(path, smooth), .preset = "true", .help = "a curve, not straight segments"},
    {"closed", SR_FLAG, offsetof(path, closed), .preset = "false", .help = "return to the first point"},
    {0},
};

static bool prepare(void *settings, sr_scoped from, sr_where where, sr_error *error)
{
    (void)where;
    path *self = settings;
    const sr_vec *points = sr_read_path(self->points, error);
    if (points)
        self->spline =
            sr_spline_through(from.scope->arena, points, self->points.node->count, self->smooth, self->closed);
    return points != NULL;
}

static void place(const void *settings, const sr_block *block, sr_shape_points *points)
{
    const path *self = settings;
    for (int i = 0; i < block->lanes; i++) {
        sr_vec heading;
        SR_SET_LANE(points->position, i, sr_spline_at(&self->spline, points->random[0][i], &heading));
        SR_SET_LANE(points->outward, i, sr_rotate(sr_basis_around(heading), sr_on_sphere(0, points->random[1][i])));
    }
}

const sr_shape_kind sr_shape_path = {
    {"path", "a curve through points, evenly by length", keys, sizeof(path)}, place, prepare};
