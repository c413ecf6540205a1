#include "sim/world/object.h"

const sr_key sr_box_keys[] = {
    {"size", SR_EXTENT, 0, .unit = "m", .preset = "1", .pixel_preset = "200", .max = 1e6,
     .help = "its full width, height and depth; with no depth it is as deep as its shorter side"},
    {0},
};

static bool prepare(sr_object *object, sr_scoped from, sr_error *error)
{
    (void)from, (void)error;
    sr_vec half = sr_scale(sr_vec_of(((const sr_value *)object->settings)->low), 0.5f);
    half.z = half.z > 0 ? half.z : sr_min(half.x, half.y);
    object->high = half;
    object->low = sr_scale(half, -1);
    return true;
}

static const sr_mesh *mesh(const sr_object *object, sr_arena *arena)
{
    /* Each face's normal, and the way that is down in its texture. */
    static const sr_vec faces[6][2] = {{{0, 1, 0}, {0, 0, 1}},   {{0, -1, 0}, {0, 0, -1}}, {{1, 0, 0}, {0, -1, 0}},
                                       {{-1, 0, 0}, {0, -1, 0}}, {{0, 0, 1}, {0, -1, 0}},  {{0, 0, -1}, {0, -1, 0}}};
    sr_vertex *vertices = sr_arena_alloc(arena, 24, sizeof *vertices);
    for (int i = 0; i < 24; i++) {
        const sr_vec normal = faces[i / 4][0], down = faces[i / 4][1];
        const float u = (float)(i & 1), v = (float)(i >> 1 & 1);
        const sr_vec corner = sr_madd(sr_madd(normal, sr_cross(normal, down), 2 * u - 1), down, 2 * v - 1);
        vertices[i] = sr_vertex_at(sr_mul(corner, object->high), normal, u, v);
    }
    return sr_grid_mesh(arena, vertices, 2, 2, 6);
}

/* Of the two faces across one axis, the one that a particle could hit. */
typedef struct {
    float facing, before;
    float share;
    float rank; /* the face that is hit has the highest */
    int penetrates, clear;
} face;

SR_INLINE face face_across(const sr_sweep *sweep, int i, int axis, float half, int inside)
{
    const float from = sweep->from[axis][i], to = sweep->to[axis][i], reach = sweep->reach[i];
    const float facing = sr_select(sr_select(inside, from - to, from) < 0, -1, 1),
                offset = sr_select(inside, half, -half);
    const float before = facing * from + offset, after = facing * to + offset,
                share = sr_time_of_impact(reach, before, after);
    const int penetrates = sr_penetrates(sweep, i, before, after);
    /* From outside, a particle enters by the last face that it passes; from inside, it meets the first. */
    const float last = sr_select(before > reach, share, before - reach), first = -sr_select(penetrates, share, SR_MISS);
    return (face){facing, before, share, sr_select(inside, first, last), penetrates, (before > 0) & !penetrates};
}

SR_KERNEL(sweep_box, (const sr_object *object, sr_sweep *sweep), (object, sweep))
{
    const sr_vec half = sr_mul(object->high, sweep->scale);
    SR_EACH_LANE
    {
        const sr_vec from = SR_LANE(sweep->from, i), to = SR_LANE(sweep->to, i);
        const float out = sr_max(sr_max(fabsf(from.x) - half.x, fabsf(from.y) - half.y), fabsf(from.z) - half.z);
        const int inside = out < -sweep->grace[i];
        const face x = face_across(sweep, i, 0, half.x, inside), y = face_across(sweep, i, 1, half.y, inside),
                   z = face_across(sweep, i, 2, half.z, inside);
        const int on_y = (y.rank >= x.rank) & (y.rank >= z.rank), on_x = !on_y & (x.rank >= z.rank),
                  on_z = !on_y & !on_x;
        const float share = sr_select(on_y, y.share, sr_select(on_x, x.share, z.share));
        const float before = sr_select(on_y, y.before, sr_select(on_x, x.before, z.before));
        const sr_vec at = sr_madd(from, sr_sub(to, from), share);
        const float beside = sr_max(sr_max(fabsf(at.x) - half.x, fabsf(at.y) - half.y), fabsf(at.z) - half.z);
        /* One that stays clear of any face misses, which lets it slide over the seam between two boxes. */
        const int enters = !(x.clear | y.clear | z.clear) & (beside <= sweep->reach[i] + sweep->skin[i]);
        const int penetrates = (on_x & x.penetrates) | (on_y & y.penetrates) | (on_z & z.penetrates);
        sr_sweep_set_hit(
            sweep, i, penetrates & (inside | enters), share,
            (sr_vec){sr_select(on_x, x.facing, 0), sr_select(on_y, y.facing, 0), sr_select(on_z, z.facing, 0)},
            sr_max(sweep->reach[i] - before, 0));
    }
}

const sr_object_kind sr_object_box = {sizeof(sr_value), prepare, mesh, sweep_box};
