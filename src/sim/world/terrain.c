#include "sim/world/object.h"

#include "value/noise.h"

enum { MOST_CELLS = 1024, MOST_IMAGE_CELLS = 512, NOISE_CELLS = 128 };

typedef struct {
    const sr_image *image;
    sr_value size;
    double height, scale;
    int64_t octaves, seed, detail;

    int columns, rows; /* of cells, each cut in two from its +x corner to its +z corner */
    float *heights;    /* at their corners */
} terrain;

const sr_key sr_terrain_keys[] = {
    {"image", SR_IMAGE, offsetof(terrain, image),
     .help = "a height map: black is 0, white is `height`, its top is at -z"},
    {"size", SR_PAIR, offsetof(terrain, size), .unit = "m", .preset = "20", .min = 1e-3, .max = 1e6,
     .help = "[width, depth], or one number for both"},
    {"height", SR_REAL, offsetof(terrain, height), .unit = "m", .preset = "2", .max = 1e6,
     .help = "of the highest place; the lowest is at 0"},
    {"scale", SR_REAL, offsetof(terrain, scale), .unit = "m", .min = 1e-3, .max = 1e6,
     .help = "the width of the largest hills; by default a third of the size"},
    {"octaves", SR_INTEGER, offsetof(terrain, octaves), .preset = "4", .min = 1, .max = 10,
     .help = "layers of noise, each twice as fine as the last"},
    {"seed", SR_INTEGER, offsetof(terrain, seed), .preset = "0", .help = "another seed gives other hills"},
    {"detail", SR_INTEGER, offsetof(terrain, detail), .min = 1, .max = MOST_CELLS,
     .help = "cells along each side; by default 128, or an image's pixels up to 512"},
    {0},
};

static float brightness(const sr_image *image, int x, int y)
{
    const size_t row = (size_t)sr_min_int(y, image->height - 1) * (size_t)image->width;
    const uint16_t *pixel = image->stored->rgba + 4 * (row + (size_t)sr_min_int(x, image->width - 1));
    return (float)(2126 * pixel[0] + 7152 * pixel[1] + 722 * pixel[2]) / (10000.0f * UINT16_MAX);
}

static float image_height(const sr_image *image, float u, float v)
{
    const float x = u * (float)(image->width - 1), y = v * (float)(image->height - 1);
    const int left = (int)x, top = (int)y;
    return sr_lerp(sr_lerp(brightness(image, left, top), brightness(image, left + 1, top), x - (float)left),
                   sr_lerp(brightness(image, left, top + 1), brightness(image, left + 1, top + 1), x - (float)left),
                   y - (float)top);
}

static float noise_height(const terrain *self, float x, float z)
{
    float sum = 0, weight = 1;
    for (int octave = 0; octave < self->octaves; octave++) {
        /* Off the lattice, on which the noise is 0. */
        sum += weight * sr_noise(x + 0.31f, 0.43f, z + 0.67f, sr_hash((uint32_t)self->seed, (uint32_t)octave));
        weight *= 0.42f;
        x *= 2.03f;
        z *= 2.03f;
    }
    return sum;
}

static int cells_along(const terrain *self, int pixels)
{
    if (self->detail)
        return (int)self->detail;
    return pixels ? sr_max_int(sr_min_int(pixels - 1, MOST_IMAGE_CELLS), 1) : NOISE_CELLS;
}

static bool prepare(sr_object *object, sr_scoped from, sr_error *error)
{
    (void)error;
    terrain *self = object->settings;
    const sr_vec half = sr_half_of_pair(&self->size);
    self->columns = cells_along(self, self->image ? self->image->width : 0);
    self->rows = cells_along(self, self->image ? self->image->height : 0);
    const int stride = self->columns + 1, count = stride * (self->rows + 1);
    self->heights = sr_arena_alloc(from.scope->arena, (size_t)count, sizeof *self->heights);
    const float hill = self->scale > 0 ? (float)self->scale : sr_max(half.x, half.z) * 2 / 3;
    float low = INFINITY, high = -INFINITY;
    for (int row = 0, i = 0; row <= self->rows; row++)
        for (int column = 0; column <= self->columns; column++, i++) {
            const float u = (float)column / (float)self->columns, v = (float)row / (float)self->rows;
            self->heights[i] = self->image
                                   ? image_height(self->image, u, v)
                                   : noise_height(self, (2 * u - 1) * half.x / hill, (2 * v - 1) * half.z / hill);
            low = sr_min(low, self->heights[i]);
            high = sr_max(high, self->heights[i]);
        }
    for (int i = 0; i < count; i++)
        self->heights[i] = (float)self->height *
                           (self->image ? self->heights[i] : (self->heights[i] - low) / sr_max(high - low, 1e-9f));
    object->sheet = true;
    object->low = sr_scale(half, -1);
    object->high = (sr_vec){half.x, (float)self->height, half.z};
    return true;
}

static const sr_mesh *mesh(const sr_object *object, sr_arena *arena)
{
    const terrain *self = object->settings;
    const int columns = self->columns, rows = self->rows, stride = columns + 1;
    const float cell_x = 2 * object->high.x / (float)columns, cell_z = 2 * object->high.z / (float)rows;
    sr_vertex *vertices = sr_arena_alloc(arena, (size_t)stride * (size_t)(rows + 1), sizeof *vertices);
    for (int row = 0, i = 0; row <= rows; row++)
        for (int column = 0; column <= columns; column++, i++) {
            const int left = column > 0, right = column<columns, back = row> 0, front = row < rows;
            const float *here = self->heights + i, u = (float)column / (float)columns, v = (float)row / (float)rows;
            const sr_vec normal = {(here[-left] - here[right]) / ((float)(left + right) * cell_x), 1,
                                   (here[-back * stride] - here[front * stride]) / ((float)(back + front) * cell_z)};
            const sr_vec position = {(2 * u - 1) * object->high.x, *here, (2 * v - 1) * object->high.z};
            vertices[i] = sr_vertex_at(position, sr_normalize(normal), u, v);
        }
    return sr_grid_mesh(arena, vertices, stride, rows + 1, 1);
}

/* Each lane's walk from triangle to triangle. x and z count cells; the edges lie where x, z or x + z is whole. */
typedef struct {
    _Alignas(64) sr_packet start[3], move[3];
    sr_packet next[3], stride[3]; /* the share at which it next crosses each kind of edge, and from one to the next */
    sr_packet share, last;
    sr_packet_int walking;
} grid_walk;

SR_INLINE void keep_within(float start, float move, float low, float high, float *first, float *last)
{
    const float per = 1 / (fabsf(move) > 1e-20f ? move : 1e-20f), a = (low - start) * per, b = (high - start) * per;
    *first = sr_max(sr_min(a, b), *first);
    *last = sr_min(sr_max(a, b), *last);
}

SR_INLINE void find_first_edge(grid_walk *path, int i, int edge, float start, float move, float first)
{
    const float at = start + move * first, below = sr_floor(at), stride = 1 / sr_max(fabsf(move), 1e-20f);
    path->next[edge][i] = first + (move < 0 ? at - below : below + 1 - at) * stride;
    path->stride[edge][i] = stride;
}

SR_INLINE void start_walk(const sr_object *object, sr_sweep *sweep, sr_vec per_cell, grid_walk *path)
{
    const terrain *self = object->settings;
    const sr_vec middle = {(float)self->columns / 2, 0, (float)self->rows / 2};
    const float top = object->high.y * sweep->scale.y;
    SR_EACH_LANE
    {
        const sr_vec start = sr_add(sr_mul(SR_LANE(sweep->from, i), per_cell), middle);
        const sr_vec move = sr_mul(sr_sub(SR_LANE(sweep->to, i), SR_LANE(sweep->from, i)), per_cell);
        float first = 0, last = 1;
        keep_within(start.x, move.x, 0, 2 * middle.x, &first, &last);
        keep_within(start.z, move.z, 0, 2 * middle.z, &first, &last);
        keep_within(start.y, move.y, -2 * sweep->skin[i], top + 4 * sweep->reach[i], &first, &last);
        SR_SET_LANE(path->start, i, start);
        SR_SET_LANE(path->move, i, move);
        find_first_edge(path, i, 0, start.x, move.x, first);
        find_first_edge(path, i, 1, start.z, move.z, first);
        find_first_edge(path, i, 2, start.x + start.z, move.x + move.z, first);
        path->share[i] = first;
        path->last[i] = last;
        path->walking[i] = sweep->near[i] & (first <= last);
        sr_sweep_set_hit(sweep, i, 0, 0, (sr_vec){0, 1, 0}, 0);
    }
}

/* The triangle that each lane is now crossing. */
typedef struct {
    _Alignas(64) sr_packet leave;
    sr_packet corner[3], right, front; /* its square corner, and the heights at the ends of its long side */
    sr_packet_int cell, far;
} facet;

SR_INLINE void find_facets(const terrain *self, const grid_walk *path, facet *under)
{
    const float last_column = (float)self->columns - 1, last_row = (float)self->rows - 1;
    const int stride = self->columns + 1;
    SR_EACH_LANE
    {
        const float leave = sr_min(sr_min(sr_min(path->next[0][i], path->next[1][i]), path->next[2][i]), path->last[i]);
        const sr_vec middle = sr_madd(SR_LANE(path->start, i), SR_LANE(path->move, i), (path->share[i] + leave) / 2);
        const int column = sr_cell_at(middle.x, last_column), row = sr_cell_at(middle.z, last_row);
        const int far = (middle.x - (float)column) + (middle.z - (float)row) > 1;
        under->leave[i] = leave;
        under->corner[0][i] = (float)(column + far);
        under->corner[2][i] = (float)(row + far);
        under->cell[i] = row * stride + column;
        under->far[i] = far;
    }
    for (int i = 0; i < SR_PACKET_SIZE; i++) {
        const float *heights = self->heights + under->cell[i];
        under->corner[1][i] = heights[under->far[i] * (stride + 1)];
        under->right[i] = heights[1];
        under->front[i] = heights[stride];
    }
}

SR_INLINE void cross_facets(const facet *under, sr_vec per_cell, grid_walk *path, sr_sweep *sweep)
{
    const float rise = sweep->scale.y;
    SR_EACH_LANE
    {
        const sr_vec corner = sr_mul(SR_LANE(under->corner, i), (sr_vec){1, rise, 1}), move = SR_LANE(path->move, i);
        const float right = rise * under->right[i] - corner.y, front = rise * under->front[i] - corner.y;
        const sr_vec up = sr_select_vec(under->far[i], (sr_vec){front, 1, right}, (sr_vec){-right, 1, -front});
        const sr_vec facing = sr_mul(up, per_cell), offset = sr_sub(SR_LANE(path->start, i), corner);
        const float level = 1 / sr_length(facing), reach = sweep->reach[i];
        const float enter = path->share[i], leave = under->leave[i];
        const float before = level * sr_dot(up, sr_madd(offset, move, enter));
        const float after = level * sr_dot(up, sr_madd(offset, move, leave));
        /* Only the top is solid, so that a source which happens to lie under a hill still shows. */
        const int hit = path->walking[i] & (before > -sweep->skin[i]) & sr_penetrates(sweep, i, before, after);
        sr_sweep_set_hit(
            sweep, i, 1,
            sr_select(hit, sr_lerp(enter, leave, sr_time_of_impact(reach, before, after)), sweep->share[i]),
            sr_select_vec(hit, sr_scale(facing, level), SR_LANE(sweep->normal, i)),
            sr_select(hit, sr_max(reach - before, 0), sweep->penetration[i]));
        path->next[0][i] += sr_select(path->next[0][i] > leave, 0, path->stride[0][i]);
        path->next[1][i] += sr_select(path->next[1][i] > leave, 0, path->stride[1][i]);
        path->next[2][i] += sr_select(path->next[2][i] > leave, 0, path->stride[2][i]);
        path->share[i] = leave;
        path->walking[i] &= (hit ^ 1) & (leave < path->last[i]);
    }
}

SR_KERNEL(sweep_terrain, (const sr_object *object, sr_sweep *sweep), (object, sweep))
{
    const terrain *self = object->settings;
    const sr_vec per_cell = {(float)self->columns / (2 * object->high.x * sweep->scale.x), 1,
                             (float)self->rows / (2 * object->high.z * sweep->scale.z)};
    grid_walk path;
    facet under;
    start_walk(object, sweep, per_cell, &path);
    for (int steps = 2 * (self->columns + self->rows) + 8; steps > 0 && sr_any(path.walking); steps--) {
        find_facets(self, &path, &under);
        cross_facets(&under, per_cell, &path, sweep);
    }
}

const sr_object_kind sr_object_terrain = {sizeof(terrain), prepare, mesh, sweep_terrain};
