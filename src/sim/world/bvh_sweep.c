/* Sweeps particles through an indexed mesh. Each triangle overlaps its neighbours by a skin, so no seam leaks. */
#include "sim/world/bvh.h"

typedef int32_t int4 __attribute__((vector_size(sizeof(sr_bvh_lanes))));

/* One lane's move. Its answer so far is in the sweep. */
typedef struct {
    sr_sweep *sweep;
    int lane;
    sr_vec from, move;
    float reach, skin;
} swept_sphere;

SR_INLINE void keep_if_nearer(const swept_sphere *ray, float share, sr_vec normal, float penetration)
{
    sr_sweep *sweep = ray->sweep;
    const int i = ray->lane;
    if (share < sweep->share[i] || (share == sweep->share[i] && penetration > sweep->penetration[i]))
        sr_sweep_set_hit(sweep, i, 1, share, normal, penetration);
}

SR_INLINE bool is_over(const sr_vec *corner, sr_vec normal, sr_vec point, float skin)
{
    int over = 1;
    for (int k = 0; k < 3; k++) {
        const sr_vec edge = sr_sub(corner[(k + 1) % 3], corner[k]);
        const float within = sr_dot(sr_cross(normal, edge), sr_sub(point, corner[k]));
        over &= within * fabsf(within) >= -skin * skin * sr_dot(edge, edge);
    }
    return over;
}

/* A ball against an edge, or against a corner if `edge` is zero. */
SR_INLINE bool test_edge(const swept_sphere *ray, sr_vec corner, sr_vec edge)
{
    const float per_edge = 1 / sr_max(sr_dot(edge, edge), 1e-30f);
    const sr_vec offset = sr_sub(ray->from, corner);
    const float start = sr_dot(offset, edge) * per_edge, slide = sr_dot(ray->move, edge) * per_edge;
    const sr_vec from = sr_madd(offset, edge, -start), move = sr_madd(ray->move, edge, -slide);
    const float per_move = 1 / sr_max(sr_dot(move, move), 1e-30f), closest = -sr_dot(from, move) * per_move;
    const sr_vec nearest = sr_madd(from, move, closest);
    const float depth = ray->reach * ray->reach - sr_dot(nearest, nearest);
    if (closest <= 0 || depth <= 0)
        return false;
    const float share = sr_max(closest - sqrtf(depth * per_move), 0), along = start + slide * share;
    if (share > 1 || along < 0 || along > 1)
        return false;
    const sr_vec normal = sr_normalize(sr_madd(from, move, share));
    const float before = sr_dot(normal, from);
    if (!sr_penetrates(ray->sweep, ray->lane, before, before + sr_dot(normal, move)))
        return false;
    keep_if_nearer(ray, share, normal, sr_max(ray->reach - before, 0));
    return true;
}

SR_INLINE void test_triangle(const swept_sphere *ray, const sr_triangle *triangle)
{
    const sr_vec scale = ray->sweep->scale;
    const sr_vec corner[3] = {sr_mul(triangle->corner[0], scale), sr_mul(triangle->corner[1], scale),
                              sr_mul(triangle->corner[2], scale)};
    const sr_vec facing = sr_cross(sr_sub(corner[1], corner[0]), sr_sub(corner[2], corner[0]));
    const float size = sr_length(facing), reach = ray->reach;
    if (!(size > 1e-18f))
        return;
    const sr_vec normal = sr_scale(facing, 1 / size);
    const float height = sr_dot(normal, sr_sub(ray->from, corner[0]));
    const float side = height < -ray->sweep->grace[ray->lane] ? -1.0f : 1.0f;
    const float before = side * height, after = before + side * sr_dot(normal, ray->move);
    if (sr_min(before, after) > reach)
        return;
    const bool penetrates = sr_penetrates(ray->sweep, ray->lane, before, after);
    const float share = sr_time_of_impact(reach, before, after);
    bool hit = penetrates && is_over(corner, normal, sr_madd(ray->from, ray->move, share), ray->skin);
    if (!hit) {
        bool on_rim = false;
        for (int k = 0; k < 6 && reach > 4 * ray->skin; k++)
            on_rim |= test_edge(ray, corner[k % 3], k < 3 ? sr_sub(corner[(k + 1) % 3], corner[k]) : (sr_vec){0});
        /* It may come within reach beside the triangle, and then cross the triangle itself. */
        hit = penetrates && !on_rim &&
              is_over(corner, normal, sr_madd(ray->from, ray->move, sr_time_of_impact(0, before, after)), ray->skin);
    }
    if (hit)
        keep_if_nearer(ray, share, sr_scale(normal, side), sr_max(reach - before, 0));
}

SR_INLINE sr_bvh_lanes max4(sr_bvh_lanes a, sr_bvh_lanes b)
{
    const int4 first = a > b;
    return (sr_bvh_lanes)((first & (int4)a) | (~first & (int4)b));
}

SR_INLINE void traverse(const sr_bvh *bvh, sr_sweep *sweep, int i, sr_vec per_scale)
{
    const sr_vec from = SR_LANE(sweep->from, i);
    const swept_sphere ray = {sweep, i, from, sr_sub(SR_LANE(sweep->to, i), from), sweep->reach[i], sweep->skin[i]};
    const float shrink[3] = {per_scale.x, per_scale.y, per_scale.z};
    float leading[3], trailing[3], per_move[3];
    int backward[3];
    for (int axis = 0; axis < 3; axis++) {
        const float start = sweep->from[axis][i] * shrink[axis], margin = (ray.reach + ray.skin) * shrink[axis];
        const float move = (sweep->to[axis][i] - sweep->from[axis][i]) * shrink[axis];
        backward[axis] = move < 0;
        leading[axis] = start + (move < 0 ? -margin : margin);
        trailing[axis] = start - (move < 0 ? -margin : margin);
        per_move[axis] = (move < 0 ? -1.0f : 1.0f) / sr_max(fabsf(move), 1e-20f);
    }
    uint32_t pending[SR_BVH_DEPTH * SR_BVH_WIDTH];
    pending[0] = 0;
    for (int top = 1; top > 0;) {
        const sr_bvh_node *node = &bvh->nodes[pending[--top]];
        sr_bvh_lanes enter = {0}, negated_leave = enter - sr_min(sweep->share[i], 1);
        for (int axis = 0; axis < 3; axis++) {
            enter = max4((node->bounds[backward[axis]][axis] - leading[axis]) * per_move[axis], enter);
            negated_leave =
                max4((trailing[axis] - node->bounds[!backward[axis]][axis]) * per_move[axis], negated_leave);
        }
        const int4 met = (enter <= -negated_leave) & (int4){1, 2, 4, 8};
        for (unsigned left = (unsigned)(met[0] | met[1] | met[2] | met[3]); left; left &= left - 1) {
            const int k = __builtin_ctz(left);
            pending[top] = node->child[k];
            top += !node->count[k] && node->child[k];
            for (uint32_t n = 0; n < node->count[k]; n++)
                test_triangle(&ray, &bvh->triangles[node->child[k] + n]);
        }
    }
}

/* The cell of a move's middle along one axis; adds the most steps from it to any other that the move touches. */
SR_INLINE int middle_cell(float a, float b, float margin, int cells, int *steps)
{
    const float last = (float)cells - 1;
    const int low = sr_cell_at(sr_min(a, b) - margin, last), high = sr_cell_at(sr_max(a, b) + margin, last);
    *steps += (high - low + 1) >> 1;
    return (low + high) >> 1;
}

SR_PUBLIC_KERNEL(sr_bvh_sweep, (const sr_bvh *bvh, sr_sweep *sweep), (bvh, sweep))
{
    const sr_vec per_scale = sr_vec_div(sr_vec_splat(1), sweep->scale), per_cell = sr_mul(bvh->per_cell, per_scale);
    const sr_vec origin = sr_mul(bvh->origin, bvh->per_cell);
    const int columns = bvh->cells[0], rows = bvh->cells[1], layers = bvh->cells[2];
    sr_packet_int cell, steps;
    SR_EACH_LANE
    {
        const sr_vec a = sr_sub(sr_mul(SR_LANE(sweep->from, i), per_cell), origin);
        const sr_vec b = sr_sub(sr_mul(SR_LANE(sweep->to, i), per_cell), origin);
        const sr_vec margin = sr_scale(per_cell, sweep->reach[i] + sweep->skin[i]);
        int taken = 0;
        const int x = middle_cell(a.x, b.x, margin.x, columns, &taken),
                  y = middle_cell(a.y, b.y, margin.y, rows, &taken),
                  z = middle_cell(a.z, b.z, margin.z, layers, &taken);
        cell[i] = (z * rows + y) * columns + x;
        steps[i] = sweep->near[i] ? taken : -1;
        sr_sweep_set_hit(sweep, i, 0, 0, (sr_vec){0, 1, 0}, 0);
    }
    unsigned close = 0;
    for (int i = 0; i < SR_PACKET_SIZE; i++)
        close |= (unsigned)(steps[i] >= bvh->clearance[cell[i]]) << i;
    for (; close; close &= close - 1)
        traverse(bvh, sweep, __builtin_ctz(close), per_scale);
}
