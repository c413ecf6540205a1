/* What a flipbook's grid decides of a clip, where the options leave that open. */
#include "load/loader.h"
#include "media/sheet/sheet.h"
#include "scene/edit.h"

#include <math.h>

enum { USUAL_SHEET_SIDE = 2048, LARGEST_CELL = 512, SMALLEST_CELL = 64 };

static bool is_given(const sr_node *root, const char *key)
{
    const sr_node *node = sr_node_get(root, key);
    return node && sr_is_from_option(node);
}

void sr_grid_apply(sr_loader *loader, sr_node *root)
{
    sr_arena *arena = loader->arena;
    const sr_where where = {"--grid"};
    if (!is_given(root, "background"))
        sr_node_put(arena, root, "background", sr_node_scalar(arena, "transparent", where));
    if (loader->grid.filled && is_given(root, "fps") && !is_given(root, "duration")) {
        const char *seconds = sr_arena_printf(arena, "%d / (%s)", loader->grid.columns * loader->grid.rows,
                                              sr_node_get(root, "fps")->text);
        sr_node_put(arena, root, "duration", sr_node_scalar(arena, seconds, where));
    }
    loader->grid.filled &= !is_given(root, "fps");
}

bool sr_grid_size(const sr_loader *loader, sr_error *error)
{
    sr_scene *scene = loader->scene;
    sr_draw_scene *draw_scene = &scene->draw_scene;
    const sr_grid_request *grid = &loader->grid;
    const bool fits = grid->columns * (draw_scene->width + 2 * grid->padding) <= SR_SHEET_LONGEST_SIDE &&
                      grid->rows * (draw_scene->height + 2 * grid->padding) <= SR_SHEET_LONGEST_SIDE;
    if (is_given(scene->facts.tree, "size") || (fits && sr_node_get(scene->facts.tree, "size")))
        return true;
    const int cells = sr_max_int(grid->columns, grid->rows);
    int side = USUAL_SHEET_SIDE;
    while (side / cells > LARGEST_CELL)
        side /= 2;
    while (side / cells < SMALLEST_CELL && side < SR_SHEET_LONGEST_SIDE)
        side *= 2;
    /* Even, so that a movie can be written beside the sheet. */
    draw_scene->width = draw_scene->height = side / cells / 2 * 2 - 2 * grid->padding;
    scene->facts.sized_by_grid = true;
    return draw_scene->width > 0 ||
           sr_fail(error, SR_BAD_INPUT, (sr_where){"--grid"},
                   "cells of %d pixels leave no room for a frame; use fewer, less --padding, or give a --size",
                   side / cells);
}

/* Euclid's. The library links no part of FFmpeg, so av_reduce is out of reach. */
static int64_t common_divisor(int64_t a, int64_t b)
{
    while (b) {
        const int64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

bool sr_grid_fill(const sr_loader *loader, sr_error *error)
{
    sr_scene_facts *facts = &loader->scene->facts;
    const int cells = loader->grid.columns * loader->grid.rows;
    const int64_t numerator = (int64_t)cells * facts->fps_numerator,
                  denominator = facts->frames * facts->fps_denominator;
    if (numerator > SR_MOST_FPS * denominator)
        return sr_fail(error, SR_BAD_INPUT, (sr_where){"--grid"},
                       "%d frames in %g s are past the limit of %d a second; give a longer --duration", cells,
                       sr_frame_seconds(facts, facts->frames), SR_MOST_FPS);
    const int64_t divisor = common_divisor(numerator, denominator);
    const int64_t larger = (numerator > denominator ? numerator : denominator) / divisor;
    const double scale = (double)divisor * ceil((double)larger / INT32_MAX);
    facts->fps_numerator = (int)ceil((double)numerator / scale);
    facts->fps_denominator = (int)ceil((double)denominator / scale);
    facts->frames = cells;
    return true;
}
