#include "draw/world/coverage.h"

#include <stdlib.h>

enum { LONGEST_WALK = 24 };

#define ON_EDGE UINT32_MAX

typedef struct {
    const sr_visibility_buffer *from;
    sr_rect rect;
    size_t run_count;
    uint32_t own[SR_TILE_HEIGHT][SR_TILE_WIDTH];
    float taken[SR_TILE_HEIGHT][SR_TILE_WIDTH]; /* by its neighbours, where `own` is ON_EDGE */
    /* A pixel has its own run, and each of the two pairs that it begins may add one. */
    sr_run runs[3 * (SR_TILE_WIDTH + 1) * (SR_TILE_HEIGHT + 1)];
} covering;

/* Where a surface ends on the way from one pixel to the next, and which way that edge faces. */
typedef struct {
    float share, across, down;
} crossing;

static const uint32_t *seen_at(const sr_visibility_buffer *from, int x, int y)
{
    return from->seen + sr_rect_index(from->rect, x, y);
}

/* Lists the indices at which two rows of a tile differ, and ends the list with `count`. */
SR_KERNEL(list_changes, (int *restrict changes, const uint32_t *a, const uint32_t *b, int count),
          (changes, a, b, count))
{
    int at = 0;
    for (; at + 32 <= count; at += 32) {
        uint32_t differing = 0;
        for (uint32_t i = 0; i < 32; i++)
            differing |= (uint32_t)((a + at)[i] != (b + at)[i]) << i;
        for (; differing; differing &= differing - 1)
            *changes++ = at + __builtin_ctz(differing);
    }
    for (; at < count; at++) {
        *changes = at;
        changes += a[at] != b[at];
    }
    *changes = count;
}

/* Follows a surface from facet to facet until it has a border or a crease, or turns away. */
static crossing walk(const sr_visibility_buffer *from, const sr_facet *start, int x, int y, int dx, int dy)
{
    const sr_draw_mesh *draw_mesh = from->facets->draw_list.mesh_instances.items[start->mesh_instance].draw_mesh;
    const sr_facet *facet = start;
    sr_facet next;
    for (int step = 0; step < LONGEST_WALK; step++) {
        crossing exit = {1};
        int edge = -1;
        for (int i = 0; i < 3; i++) {
            const sr_plane_equation weight = facet->weights[i];
            const float fall = -(weight.across * (float)dx + weight.down * (float)dy),
                        at = sr_equation_at(weight, facet, x, y);
            if (fall > 0 && at < exit.share * fall) {
                exit = (crossing){sr_max(at / fall, 0), weight.across, weight.down};
                edge = i;
            }
        }
        if (edge < 0)
            break;
        const uint32_t neighbour = draw_mesh->neighbours[facet->triangle][edge];
        if (neighbour == SR_NO_NEIGHBOUR)
            return exit;
        next = (sr_facet){.anchor_x = x, .anchor_y = y, start->mesh_instance, neighbour};
        if (!sr_facet_set_up(&next, &from->facets->draw_list, from->view) || next.back != start->back)
            return exit;
        facet = &next;
    }
    return (crossing){INFINITY};
}

/* Linear across the screen, and greater where it is nearer. */
SR_INLINE float front(const sr_view *view, const sr_facet *facet, int x, int y)
{
    return sr_equation_at(facet->inverse_depth, facet, x, y) * (view->perspective ? 1.0f : -1.0f);
}

SR_INLINE bool one_surface(const sr_view *view, const sr_facet *a, const sr_facet *b, int x, int y, int dx, int dy)
{
    if (a->mesh_instance != b->mesh_instance || a->evaluated != b->evaluated ||
        sr_dot(a->normal, b->normal) < (a->smooth && b->smooth ? 0.6f : 0.9f))
        return false;
    const float here = front(view, a, x, y), there = front(view, b, x + dx, y + dy);
    const float slopes = dx ? fabsf(a->inverse_depth.across) + fabsf(b->inverse_depth.across)
                            : fabsf(a->inverse_depth.down) + fabsf(b->inverse_depth.down);
    return fabsf(here - there) <= 2 * slopes + 1e-3f * fabsf(here);
}

SR_INLINE bool smoothly_joined(const sr_facet *a, const sr_facet *b)
{
    return (a->mesh_instance == b->mesh_instance) & (a->back == b->back) &
           ((a->neighbours[0] == b->triangle) | (a->neighbours[1] == b->triangle) | (a->neighbours[2] == b->triangle));
}

/* Where two surfaces pass through each other. */
static crossing intersection(const sr_view *view, const sr_facet *a, const sr_facet *b, int x, int y, int dx, int dy)
{
    const float here = front(view, a, x, y) - front(view, b, x, y),
                there = front(view, a, x + dx, y + dy) - front(view, b, x + dx, y + dy);
    return (crossing){here >= 0 && there < 0 ? here / (here - there) : INFINITY,
                      a->inverse_depth.across - b->inverse_depth.across, a->inverse_depth.down - b->inverse_depth.down};
}

static crossing find_crossing(const sr_visibility_buffer *from, uint32_t first, uint32_t second, int x, int y, int dx,
                              int dy)
{
    const sr_facet *a = &from->facets->items.items[first], *b = &from->facets->items.items[second];
    /* If both end, the nearer one's edge is what shows. */
    const bool first_nearer = front(from->view, a, x, y) > front(from->view, b, x + dx, y + dy);
    for (int turn = 0; turn < 2; turn++) {
        const bool forth = first_nearer == (turn == 0);
        if (!(forth ? first : second))
            continue;
        const crossing end = forth ? walk(from, a, x, y, dx, dy) : walk(from, b, x + dx, y + dy, -dx, -dy);
        if (end.share <= 1)
            return (crossing){forth ? end.share : 1 - end.share, end.across, end.down};
    }
    return first && second ? intersection(from->view, a, b, x, y, dx, dy) : (crossing){INFINITY};
}

SR_INLINE void add_run(covering *work, uint32_t facet, int x, int y, int length, sr_run rest)
{
    rest.facet = facet;
    rest.evaluated = work->from->facets->items.items[facet].evaluated;
    rest.x = (uint16_t)x;
    rest.y = (uint16_t)y;
    rest.length = (uint16_t)length;
    if (facet)
        work->runs[work->run_count++] = rest;
}

/* An edge is dealt with by the pairs of pixels that cross it most squarely. */
static void soften(covering *work, sr_coverage *coverage, uint32_t first, uint32_t second, int x, int y, int dx, int dy)
{
    const crossing edge = find_crossing(work->from, first, second, x, y, dx, dy);
    if (!(edge.share <= 1) || (fabsf(edge.across) >= fabsf(edge.down)) != (dx != 0))
        return;
    const int side = edge.share < 0.5f ? 1 : -1, at_x = side > 0 ? x : x + dx, at_y = side > 0 ? y : y + dy;
    const sr_rect rect = work->rect;
    if (at_x < rect.x0 || at_x >= rect.x1 || at_y < rect.y0 || at_y >= rect.y1)
        return;
    uint32_t *own = &work->own[at_y - rect.y0][at_x - rect.x0];
    float *taken = &work->taken[at_y - rect.y0][at_x - rect.x0];
    if (*own != ON_EDGE) {
        *own = ON_EDGE;
        *taken = 0;
        SR_PUSH(coverage->gaps, (sr_gap){(uint16_t)at_x, (uint16_t)at_y});
    }
    const float share = sr_min(fabsf(edge.share - 0.5f), 1 - *taken);
    *taken += share;
    add_run(work, side > 0 ? second : first, at_x, at_y, 1,
            (sr_run){.aside_x = (int8_t)(dx * side), .aside_y = (int8_t)(dy * side), share});
}

SR_INLINE void find_edges(covering *work, sr_coverage *coverage, int dx, int dy)
{
    const sr_visibility_buffer *from = work->from;
    const sr_facet *facets = from->facets->items.items;
    const sr_rect pairs = sr_rect_meet((sr_rect){work->rect.x0 - dx, work->rect.y0 - dy, work->rect.x1, work->rect.y1},
                                       (sr_rect){from->rect.x0, from->rect.y0, from->rect.x1 - dx, from->rect.y1 - dy});
    int changes[SR_TILE_WIDTH + 2] = {0};
    for (int y = pairs.y0, count = pairs.x1 - pairs.x0; y < pairs.y1; y++) {
        const uint32_t *a = seen_at(from, pairs.x0, y), *b = seen_at(from, pairs.x0 + dx, y + dy);
        list_changes(changes, a, b, count);
        for (int k = 0, i = changes[0]; i < count; i = changes[++k])
            if (!smoothly_joined(&facets[a[i]], &facets[b[i]]) &&
                !one_surface(from->view, &facets[a[i]], &facets[b[i]], pairs.x0 + i, y, dx, dy))
                soften(work, coverage, a[i], b[i], pairs.x0 + i, y, dx, dy);
    }
}

SR_INLINE float true_inverse_depth(const sr_view *view, float ramp)
{
    return view->perspective ? sr_max(ramp, 0) : sr_inverse_depth(view, ramp);
}

/* After the first `partial` runs come the whole ones, in the order of their pixels. */
SR_KERNEL(write_inverse_depth, (const covering *work, size_t partial), (work, partial))
{
    const sr_visibility_buffer *from = work->from;
    const sr_facet *facets = from->facets->items.items;
    const sr_view view = *from->view;
    const sr_rect rect = work->rect;
    const sr_run *run = work->runs + partial;
    float row[SR_TILE_WIDTH + SR_LANE_STEP] = {0};
    for (int y = rect.y0; y < rect.y1; y++) {
        for (; run < work->runs + work->run_count && run->y == y; run++) {
            const sr_facet *facet = &facets[run->facet];
            sr_write_ramp(row + (run->x - rect.x0), sr_equation_at(facet->inverse_depth, facet, run->x, y),
                          facet->inverse_depth.across, run->length);
        }
        const uint32_t *own = work->own[y - rect.y0];
        float *restrict out = from->inverse_depth + (size_t)y * (size_t)from->frame_width + rect.x0;
        for (int x = 0; x < rect.x1 - rect.x0; x++) {
            const float inverse_depth = true_inverse_depth(&view, row[x]);
            out[x] = own[x] && own[x] != ON_EDGE ? inverse_depth : 0;
        }
    }
    for (run = work->runs; run < work->runs + partial; run++) {
        const sr_facet *facet = &facets[run->facet];
        from->inverse_depth[(size_t)run->y * (size_t)from->frame_width + run->x] +=
            run->share * true_inverse_depth(&view, sr_equation_at(facet->inverse_depth, facet, run->x + run->aside_x,
                                                                  run->y + run->aside_y));
    }
}

/* The background shows at a holdout. In a translucent layer, opaque surfaces only lend their edges. */
static bool is_left_out(const sr_visibility_buffer *from, const sr_run *run)
{
    const sr_evaluated_material *evaluated = &from->facets->draw_list.materials.items[run->evaluated];
    return from->translucent ? !evaluated->translucent : evaluated->holdout && !evaluated->catcher;
}

/* What a shadow catcher shows is laid over the background. */
static bool hides_background(const sr_visibility_buffer *from, const sr_run *run)
{
    return !from->facets->draw_list.materials.items[run->evaluated].catcher;
}

/* Returns the pixels that are wholly covered. */
static int sort_runs(sr_coverage *coverage, const covering *work)
{
    const sr_draw_list *draw_list = &work->from->facets->draw_list;
    size_t *places = sr_alloc(draw_list->materials.count + 1, sizeof *places);
    int covered = 0;
    for (const sr_run *run = work->runs; run < work->runs + work->run_count; run++)
        places[run->evaluated + 1] += !is_left_out(work->from, run);
    for (size_t i = 0; i < draw_list->materials.count; i++)
        places[i + 1] += places[i];
    SR_RESERVE(coverage->runs, coverage->runs.count = places[draw_list->materials.count]);
    for (const sr_run *run = work->runs; run < work->runs + work->run_count; run++)
        if (!is_left_out(work->from, run)) {
            coverage->runs.items[places[run->evaluated]++] = *run;
            covered += run->share == 1 && hides_background(work->from, run) ? run->length : 0;
        }
    free(places);
    return covered;
}

static void find_whole_runs(covering *work)
{
    const sr_rect rect = work->rect;
    int changes[SR_TILE_WIDTH] = {0};
    for (int y = rect.y0, width = rect.x1 - rect.x0; y < rect.y1; y++) {
        const uint32_t *own = work->own[y - rect.y0];
        list_changes(changes, own, own + 1, width - 1);
        for (int x = 0, past = 0, k = 0; x < width; x = past) {
            past = changes[k++] + 1;
            if (own[x] != ON_EDGE)
                add_run(work, own[x], rect.x0 + x, y, past - x, (sr_run){.share = 1});
        }
    }
}

/* What the neighbours have left of each pixel on an edge. */
static void add_remainders(covering *work, const sr_coverage *coverage)
{
    const sr_rect rect = work->rect;
    for (const sr_gap *gap = coverage->gaps.items; gap < coverage->gaps.items + coverage->gaps.count; gap++)
        add_run(work, *seen_at(work->from, gap->x, gap->y), gap->x, gap->y, 1,
                (sr_run){.share = sr_min(1 - work->taken[gap->y - rect.y0][gap->x - rect.x0], 0.999999f)});
}

static void measure_gaps(covering *work, sr_coverage *coverage)
{
    const sr_rect rect = work->rect;
    for (const sr_gap *gap = coverage->gaps.items; gap < coverage->gaps.items + coverage->gaps.count; gap++)
        work->taken[gap->y - rect.y0][gap->x - rect.x0] = 0;
    for (const sr_run *run = coverage->runs.items; run < coverage->runs.items + coverage->runs.count; run++)
        if (run->share < 1 && hides_background(work->from, run))
            work->taken[run->y - rect.y0][run->x - rect.x0] += run->share;
    for (sr_gap *gap = coverage->gaps.items; gap < coverage->gaps.items + coverage->gaps.count; gap++) {
        gap->background = sr_max(1 - work->taken[gap->y - rect.y0][gap->x - rect.x0], 0);
        coverage->full = coverage->full && gap->background < 1e-4f;
    }
}

static void drop_texels(sr_coverage *coverage)
{
    if (coverage->texels)
        free(coverage->texels->values.items);
    free(coverage->texels);
    coverage->texels = NULL;
}

void sr_coverage_release(sr_coverage *coverage)
{
    drop_texels(coverage);
    free(coverage->runs.items);
    free(coverage->gaps.items);
}

void sr_coverage_keep(sr_coverage *coverage)
{
    if (!coverage->texels)
        coverage->texels = sr_alloc(1, sizeof *coverage->texels);
}

void sr_coverage_find(sr_coverage *coverage, const sr_visibility_buffer *visible, sr_rect tile)
{
    const sr_rect rect = sr_rect_meet(tile, visible->rect);
    coverage->runs.count = coverage->gaps.count = 0;
    coverage->full = false;
    drop_texels(coverage);
    if (sr_rect_empty(rect))
        return;
    covering *work = sr_alloc_aligned(sizeof *work);
    memset(work, 0, offsetof(covering, own));
    work->from = visible;
    work->rect = rect;

    SR_RESERVE(coverage->gaps, 1);
    SR_RESERVE(coverage->runs, 1);
    for (int y = rect.y0; y < rect.y1; y++)
        memcpy(work->own[y - rect.y0], seen_at(visible, rect.x0, y), (size_t)(rect.x1 - rect.x0) * sizeof(uint32_t));
    find_edges(work, coverage, 1, 0);
    find_edges(work, coverage, 0, 1);
    add_remainders(work, coverage);
    const size_t partial = work->run_count;
    find_whole_runs(work);
    if (visible->inverse_depth)
        write_inverse_depth(work, partial);
    coverage->full = sort_runs(coverage, work) + (int)coverage->gaps.count == (tile.x1 - tile.x0) * (tile.y1 - tile.y0);
    measure_gaps(work, coverage);
    free(work);
}
