/* Points inside a mesh. It is cut into columns along z, each filled exactly where its middle is inside. */
#include "sim/shape/surface.h"

#include "sim/shape/hilbert.h"

#include <stdlib.h>

/* Corners are snapped to FINE steps a column, so that whole numbers decide which triangle a column meets, and none
 * slips between two. */
enum { ORDER = 9, COLUMNS = 1 << ORDER, FINE = 1 << 10, MOST_CROSSINGS = 1 << 24 };

typedef struct {
    int64_t x, y;
} corner;

/* Where a column passes through a triangle. */
typedef struct {
    uint32_t triangle, next; /* the column's crossings form a chain; 0 ends it */
    float z;
    int turn;
} face_crossing;

/* A span of a column that lies inside. */
struct sr_inside_span {
    uint16_t x, y;
    uint32_t triangle[2];
    float z[2];
};

typedef struct {
    const sr_mesh *mesh;
    uint32_t *chains;
    SR_ARRAY(face_crossing) crossings;
    SR_ARRAY(face_crossing) sorted;
    SR_ARRAY(struct sr_inside_span) spans;
    SR_ARRAY(double) cdf;
} voxeliser;

static int64_t snap(const sr_mesh *mesh, const float *position, int axis)
{
    const float share = (position[axis] - mesh->low[axis]) / (mesh->high[axis] - mesh->low[axis]);
    return (int64_t)(sr_clamp(share, 0, 1) * (COLUMNS * FINE));
}

static void snap_triangle(const sr_mesh *mesh, uint32_t triangle, corner *corners)
{
    for (int k = 0; k < 3; k++) {
        const float *position = mesh->vertices[mesh->triangles[triangle][k]].position;
        corners[k] = (corner){snap(mesh, position, 0), snap(mesh, position, 1)};
    }
}

static int64_t twice_area(corner a, corner b, corner c)
{
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

static sr_mesh_point point_in(uint32_t triangle, const corner *corners, int x, int y)
{
    const corner middle = {x * FINE + FINE / 2, y * FINE + FINE / 2};
    const float whole = (float)twice_area(corners[0], corners[1], corners[2]);
    return (sr_mesh_point){triangle, (float)twice_area(corners[0], middle, corners[2]) / whole,
                           (float)twice_area(corners[0], corners[1], middle) / whole};
}

/* The first column whose middle is at or past `steps / per`. */
static int column_from(int64_t steps, int64_t per)
{
    return (int)((steps + per * (FINE / 2) - 1) / (per * FINE));
}

static void add_crossings(voxeliser *job, uint32_t triangle)
{
    corner at[3];
    snap_triangle(job->mesh, triangle, at);
    const int64_t area = twice_area(at[0], at[1], at[2]);
    int rows[3];
    for (int k = 0; k < 3; k++)
        rows[k] = column_from(at[k].y, 1);
    const int end = area ? sr_max_int(sr_max_int(rows[0], rows[1]), rows[2]) : 0;
    for (int y = sr_min_int(sr_min_int(rows[0], rows[1]), rows[2]); y < end; y++) {
        int left = COLUMNS, right = 0;
        for (int k = 0; k < 3; k++) {
            const int next = (k + 1) % 3;
            if ((rows[k] <= y) == (rows[next] <= y))
                continue;
            const corner low = at[rows[k] <= y ? k : next], high = at[rows[k] <= y ? next : k];
            const int64_t rise = high.y - low.y;
            const int x = column_from(low.x * rise + (high.x - low.x) * (y * FINE + FINE / 2 - low.y), rise);
            left = sr_min_int(left, x);
            right = sr_max_int(right, x);
        }
        for (int x = left; x < right; x++) {
            uint32_t *chain = &job->chains[y * COLUMNS + x];
            const float z = sr_interpolate_position(job->mesh, point_in(triangle, at, x, y)).z;
            SR_PUSH(job->crossings, (face_crossing){triangle, *chain, z, area > 0 ? 1 : -1});
            *chain = (uint32_t)job->crossings.count - 1;
        }
    }
}

static int compare_crossings(const void *first, const void *second)
{
    const face_crossing *a = first, *b = second;
    return a->z != b->z ? SR_COMPARE(a->z, b->z) : SR_COMPARE(a->triangle, b->triangle);
}

/* Parts that overlap are joined, by winding number. Where faces do not agree on which side is out, crossings are paired
 * instead, and a column that leaves through a hole stays empty. */
static void add_spans(voxeliser *job, uint16_t x, uint16_t y)
{
    int balance = 0;
    job->sorted.count = 0;
    for (uint32_t i = job->chains[y * COLUMNS + x]; i; i = job->crossings.items[i].next) {
        SR_PUSH(job->sorted, job->crossings.items[i]);
        balance += job->crossings.items[i].turn;
    }
    if (job->sorted.count == 0 || job->sorted.count % 2)
        return;
    qsort(job->sorted.items, job->sorted.count, sizeof(face_crossing), compare_crossings);
    int winding = 0;
    for (const face_crossing *from = job->sorted.items; from + 1 < job->sorted.items + job->sorted.count; from++) {
        winding = balance ? !winding : winding + from->turn;
        const double start = job->cdf.items[job->spans.count], end = start + (from[1].z - from->z);
        if (winding && end > start) {
            SR_PUSH(job->spans,
                    (struct sr_inside_span){x, y, {from->triangle, from[1].triangle}, {from->z, from[1].z}});
            SR_PUSH(job->cdf, end);
        }
    }
}

bool sr_interior_measure(sr_interior *volume, const sr_mesh *mesh, sr_arena *arena, sr_where where, sr_error *error)
{
    voxeliser job = {mesh, sr_alloc((size_t)COLUMNS * COLUMNS, sizeof *job.chains)};
    SR_PUSH(job.crossings, (face_crossing){0});
    SR_PUSH(job.cdf, 0);
    for (uint32_t i = 0; i < mesh->triangle_count && job.crossings.count <= MOST_CROSSINGS; i++)
        add_crossings(&job, i);
    const bool fits = job.crossings.count <= MOST_CROSSINGS;
    const int spare = SR_HILBERT_ORDER - ORDER;
    for (uint32_t i = 0; fits && i < COLUMNS * COLUMNS; i++) {
        const sr_hilbert_point cell = sr_hilbert_cell(i << 2 * spare);
        add_spans(&job, (uint16_t)(cell.x >> spare), (uint16_t)(cell.y >> spare));
    }
    free(job.chains);
    free(job.crossings.items);
    free(job.sorted.items);
    sr_arena_adopt(arena, job.spans.items, free);
    sr_arena_adopt(arena, job.cdf.items, free);
    *volume = (sr_interior){mesh, job.spans.items, {job.cdf.items, (uint32_t)job.spans.count}};
    if (!fits)
        return sr_fail(error, SR_BAD_INPUT, where, "the model is too intricate to fill: it is over %d walls deep",
                       MOST_CROSSINGS / (COLUMNS * COLUMNS));
    return job.spans.count > 0 ||
           sr_fail(error, SR_BAD_INPUT, where, "the model encloses no volume; close it, or leave \"volume\" out");
}

void sr_interior_sample(const sr_interior *volume, const sr_block *block, sr_shape_points *points, sr_mesh_point *hits)
{
    const sr_mesh *mesh = volume->mesh;
    const sr_vec column = sr_scale(sr_sub(sr_vec_of(mesh->high), sr_vec_of(mesh->low)), 1.0f / COLUMNS);
    sr_distribution_samples samples;
    sr_distribution_sample(&volume->distribution, block, points, false, &samples);
    for (int i = 0; i < block->lanes; i++) {
        const struct sr_inside_span *span = &volume->spans[samples.piece[i]];
        const float deep = points->random[1][i];
        SR_SET_LANE(points->position, i,
                    (sr_vec){mesh->low[0] + ((float)span->x + (float)samples.within[i]) * column.x,
                             mesh->low[1] + ((float)span->y + points->random[2][i]) * column.y,
                             sr_lerp(span->z[0], span->z[1], deep)});
        corner corners[3];
        snap_triangle(mesh, span->triangle[deep > 0.5f], corners);
        hits[i] = point_in(span->triangle[deep > 0.5f], corners, span->x, span->y);
    }
}
