#include "sim/world/object.h"

enum { MERIDIANS = 96, PARALLELS = 48 };

const sr_key sr_sphere_keys[] = {
    {"radius", SR_REAL, 0, .unit = "m", .preset = "0.5", .pixel_preset = "100", .min = 1e-6, .max = 1e6,
     .help = "from its middle to its surface"},
    {0},
};

static bool prepare(sr_object *object, sr_scoped from, sr_error *error)
{
    (void)from, (void)error;
    object->high = sr_vec_splat((float)*(const double *)object->settings);
    object->low = sr_scale(object->high, -1);
    return true;
}

static const sr_mesh *mesh(const sr_object *object, sr_arena *arena)
{
    sr_vertex *vertices = sr_arena_alloc(arena, (size_t)(MERIDIANS + 1) * (PARALLELS + 1), sizeof *vertices);
    for (int row = 0, i = 0; row <= PARALLELS; row++)
        for (int column = 0; column <= MERIDIANS; column++) {
            const float u = (float)column / MERIDIANS, v = (float)row / PARALLELS, across = sr_sin_turns(v / 2);
            const sr_vec normal = {-across * sr_sin_turns(u), sr_cos_turns(v / 2), -across * sr_cos_turns(u)};
            vertices[i++] = sr_vertex_at(sr_mul(normal, object->high), normal, u, v);
        }
    return sr_grid_mesh(arena, vertices, MERIDIANS + 1, PARALLELS + 1, 1);
}

/* Works on the unit sphere that the ellipsoid becomes, once it is grown or shrunk by the particle's reach. */
SR_KERNEL(sweep_sphere, (const sr_object *object, sr_sweep *sweep), (object, sweep))
{
    const sr_vec own = sr_mul(object->high, sweep->scale), per_own = sr_vec_div(sr_vec_splat(1), own);
    const float least = sr_min(sr_min(own.x, own.y), own.z);
    SR_EACH_LANE
    {
        const sr_vec from = SR_LANE(sweep->from, i), to = SR_LANE(sweep->to, i);
        const float reach = sweep->reach[i];
        const int inside = (sr_length(sr_mul(from, per_own)) - 1) * least < -sweep->grace[i];
        const float side = sr_select(inside, -1, 1), grown = sr_select(inside, -sr_min(reach, least * 0.99f), reach);
        const sr_vec radii = sr_add(own, sr_vec_splat(grown)), per = sr_vec_div(sr_vec_splat(1), radii);
        const sr_vec a = sr_mul(from, per), b = sr_mul(to, per), move = sr_sub(b, a);
        const float before = reach + side * (sr_length(a) - 1) * (least + grown);
        const float after = reach + side * (sr_length(b) - 1) * (least + grown);

        /* From the point of closest approach: the textbook discriminant cancels for a long move. */
        const float per_square = 1 / sr_max(sr_dot(move, move), 1e-30f), closest = -sr_dot(a, move) * per_square;
        const sr_vec nearest = sr_madd(a, move, closest);
        const float depth = 1 - sr_dot(nearest, nearest), root = closest - side * sqrtf(sr_max(depth, 0) * per_square);
        /* Sliding round the inside, it would meet the wall again at once, so it is turned by the wall ahead. */
        const int skims =
            inside & (before < reach + 2 * sweep->skin[i]) & (root < 0.5f) & (root * root < 0.01f * per_square);
        const float share = sr_select(skims | (!inside & (before < reach)), 0, sr_clamp(root, 0, 1));
        const sr_vec toward =
            sr_normalize(sr_madd(a, move, sr_select(skims, sr_min(0.3f * sqrtf(per_square), 1), share)));
        const sr_vec touch = sr_mul(toward, radii), normal = sr_scale(sr_normalize(sr_mul(toward, per)), side);

        const float above = sr_dot(normal, sr_sub(from, touch)), below = sr_dot(normal, sr_sub(to, touch));
        const int hit =
            sr_penetrates(sweep, i, sr_select(inside, before, reach + above), sr_select(inside, after, reach + below));
        sr_sweep_set_hit(sweep, i, hit & (inside | ((depth > 0) & (root <= 1))), share, normal,
                         -sr_lerp(above, below, share));
    }
}

const sr_object_kind sr_object_sphere = {sizeof(double), prepare, mesh, sweep_sphere};
