/* Meshes whose vertices lie in rows and columns. */
#include "sim/world/object.h"

/* Each cell spans `step` columns and rows, or what is left of them. */
static sr_mesh *join_cells(sr_arena *arena, const sr_vertex *vertices, int columns, int rows, int sheets, int step)
{
    const size_t count = 2 * (size_t)sheets * (size_t)((columns - 2) / step + 1) * (size_t)((rows - 2) / step + 1);
    uint32_t *corners = sr_arena_alloc(arena, 3 * count, sizeof *corners), *next = corners;
    for (int sheet = 0; sheet < sheets; sheet++)
        for (int row = 0; row + 1 < rows; row += step)
            for (int column = 0; column + 1 < columns; column += step) {
                const int near = (sheet * rows + row) * columns + column,
                          far = near + sr_min_int(step, rows - 1 - row) * columns,
                          across = sr_min_int(step, columns - 1 - column);
                const int cell[] = {near, far, near + across, near + across, far, far + across};
                for (int k = 0; k < 6; k++)
                    *next++ = (uint32_t)cell[k];
            }
    return sr_mesh_new(arena, vertices, (size_t)columns * (size_t)(rows * sheets), (const uint32_t(*)[3])corners,
                       count);
}

const sr_mesh *sr_grid_mesh(sr_arena *arena, const sr_vertex *vertices, int columns, int rows, int sheets)
{
    enum { FEWEST_HALVED = 12 };
    sr_mesh *mesh = join_cells(arena, vertices, columns, rows, sheets, 1);
    /* Sheets may meet head to tail, so their cells must pair up alike from either end. */
    if (sr_min_int(columns, rows) > FEWEST_HALVED && (sheets == 1 || (columns & rows & 1)))
        mesh->rough = join_cells(arena, vertices, columns, rows, sheets, 2);
    return mesh;
}
