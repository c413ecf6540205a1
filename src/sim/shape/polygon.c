#include "sim/shape/points.h"
#include "sim/shape/surface.h"
#include "value/spline.h"

typedef struct {
    sr_scoped points;
    int rule;
    bool outline;
    sr_surface area;
    sr_spline edge;
    float turn; /* 1 if it runs anticlockwise, else -1 */
} polygon_shape;

static const sr_key keys[] = {
    {"points", SR_RAW, offsetof(polygon_shape, points), .unit = "m", .required = true,
     .help = "its corners, as [[x, y], ...]; it may be concave or cross itself"},
    {"rule", SR_CHOICE, offsetof(polygon_shape, rule), .choices = sr_winding_rules, .preset = "nonzero",
     .help = "inside is where it winds at all, or an odd number of times"},
    {"outline", SR_FLAG, offsetof(polygon_shape, outline), .preset = "false", .help = "use only its edges"},
    {0},
};

static bool prepare(void *settings, sr_scoped from, sr_where where, sr_error *error)
{
    polygon_shape *self = settings;
    sr_arena *arena = from.scope->arena;
    if (self->outline) {
        const sr_vec *points = sr_read_polygon(self->points, error);
        if (!points)
            return false;
        double area = 0;
        for (size_t i = 2; i < self->points.node->count; i++)
            area += sr_cross(sr_sub(points[i - 1], points[0]), sr_sub(points[i], points[0])).z;
        self->turn = area < 0 ? -1 : 1;
        self->edge = sr_spline_through(arena, points, self->points.node->count, false, true);
        return true;
    }
    const sr_mesh *mesh = sr_fill_polygon(self->points, self->rule, where, error);
    return mesh && (sr_surface_measure(&self->area, mesh, (sr_vec){1, 1, 1}, arena) ||
                    sr_fail(error, SR_BAD_INPUT, where, "the polygon has no area"));
}

static void place(const void *settings, const sr_block *block, sr_shape_points *points)
{
    const polygon_shape *self = settings;
    if (self->outline) {
        for (int i = 0; i < block->lanes; i++) {
            sr_vec heading;
            SR_SET_LANE(points->position, i, sr_spline_at(&self->edge, points->random[0][i], &heading));
            SR_SET_LANE(points->outward, i, (sr_vec){heading.y * self->turn, -heading.x * self->turn, 0});
        }
        return;
    }
    const sr_mesh *mesh = self->area.mesh;
    const sr_vec middle = sr_scale(sr_add(sr_vec_of(mesh->low), sr_vec_of(mesh->high)), 0.5f);
    sr_mesh_point hits[SR_BLOCK];
    sr_surface_sample(&self->area, block, points, hits);
    for (int i = 0; i < block->lanes; i++) {
        const sr_vec position = sr_interpolate_position(mesh, hits[i]);
        SR_SET_LANE(points->position, i, position);
        SR_SET_LANE(points->outward, i, sr_sub(position, middle));
    }
}

const sr_shape_kind sr_shape_polygon = {{"polygon", "an upright polygon", keys, sizeof(polygon_shape)}, place, prepare};
