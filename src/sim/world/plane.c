#include "sim/world/object.h"

/* Half the width of what is drawn for an endless plane. */
#define STAND_IN 5000.0f

const sr_key sr_plane_keys[] = {
    {"size", SR_PAIR, 0, .unit = "m", .min = 1e-6, .max = 1e6, .help = "[width, depth], or one number for both"},
    {0},
};

static bool prepare(sr_object *object, sr_scoped from, sr_error *error)
{
    (void)from, (void)error;
    const sr_value *size = object->settings;
    object->sheet = true;
    object->endless = !size->width;
    object->high = object->endless ? (sr_vec){STAND_IN, 0, STAND_IN} : sr_half_of_pair(size);
    object->low = sr_scale(object->high, -1);
    return true;
}

static const sr_mesh *mesh(const sr_object *object, sr_arena *arena)
{
    sr_vertex *vertices = sr_arena_alloc(arena, 4, sizeof *vertices);
    for (int i = 0; i < 4; i++) {
        const float u = (float)(i & 1), v = (float)(i >> 1);
        vertices[i] = sr_vertex_at(sr_mul(object->high, (sr_vec){2 * u - 1, 0, 2 * v - 1}), (sr_vec){0, 1, 0}, u, v);
    }
    return sr_grid_mesh(arena, vertices, 2, 2, 1);
}

SR_INLINE int is_over(sr_vec half, sr_vec point, float margin)
{
    return (fabsf(point.x) <= half.x + margin) & (fabsf(point.z) <= half.z + margin);
}

SR_KERNEL(sweep_plane, (const sr_object *object, sr_sweep *sweep), (object, sweep))
{
    const sr_vec half = object->endless ? sr_vec_splat(INFINITY) : sr_mul(object->high, sweep->scale);
    SR_EACH_LANE
    {
        const sr_vec from = SR_LANE(sweep->from, i), move = sr_sub(SR_LANE(sweep->to, i), from);
        const float side = from.y < -sweep->grace[i] ? -1.0f : 1.0f, reach = sweep->reach[i], skin = sweep->skin[i];
        const float before = side * from.y, after = side * sweep->to[1][i],
                    share = sr_time_of_impact(reach, before, after);
        /* It may come within reach beside the sheet, and then cross the sheet itself. */
        const int over = is_over(half, sr_madd(from, move, share), skin) |
                         is_over(half, sr_madd(from, move, sr_time_of_impact(0, before, after)), skin);
        sr_sweep_set_hit(sweep, i, over & sr_penetrates(sweep, i, before, after), share, (sr_vec){0, side, 0},
                         sr_max(reach - before, 0));
    }
}

const sr_object_kind sr_object_plane = {sizeof(sr_value), prepare, mesh, sweep_plane};
