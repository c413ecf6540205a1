#include "sim/gas/tiles.h"

#include <string.h>

enum { RUNS_A_JOB = 8, FEWEST_SHARED_CELLS = 16384 };

sr_tile_set sr_tile_set_new(sr_arena *arena, const sr_lattice *cells)
{
    const int *size = sr_box_scaled(cells->all, 1, SR_GAS_TILE).high;
    sr_tile_set set = {sr_lattice_of(size[0], size[1], size[2])};
    set.used = sr_field_new(arena, &set.lattice, 1);
    return set;
}

static void add_pair(sr_tile_set *set, sr_box pair)
{
    sr_box *last = set->runs.count ? &set->runs.items[set->runs.count - 1] : NULL;
    if (last && last->high[0] == pair.low[0] && last->low[1] == pair.low[1] && last->low[2] == pair.low[2] &&
        sr_box_width(*last) < SR_LONGEST_RUN)
        last->high[0] = pair.high[0];
    else
        SR_PUSH(set->runs, pair);
    set->bounds = sr_box_join(set->bounds, pair);
    set->cells += (size_t)SR_RUN_STEP * SR_GAS_TILE * SR_GAS_TILE;
}

void sr_tile_set_update(sr_tile_set *set, const uint8_t *wanted, sr_box_visitor *drop, void *context)
{
    set->runs.count = set->cells = 0;
    set->bounds = (sr_box){0};
    SR_EACH_ROW (set->lattice.all, y, z)
        for (int x = 0; x < set->lattice.all.high[0]; x += 2) {
            const int at = sr_lattice_index(&set->lattice, x, y, z);
            const bool now = wanted[at] || wanted[at + 1];
            if (!now && !set->used[at])
                continue;
            const sr_box pair = sr_box_scaled((sr_box){{x, y, z}, {x + 2, y + 1, z + 1}}, SR_GAS_TILE, 1);
            if (now)
                add_pair(set, pair);
            else
                drop(context, pair);
            set->used[at] = set->used[at + 1] = now;
        }
}

void sr_tiles_mark(uint8_t *marks, const sr_lattice *tiles, sr_box cells)
{
    const sr_box box = sr_box_meet(sr_box_scaled(cells, 1, SR_GAS_TILE), tiles->all);
    SR_EACH_ROW (box, y, z)
        memset(marks + sr_lattice_index(tiles, box.low[0], y, z), 1, (size_t)sr_box_width(box));
}

bool sr_tiles_any(const uint8_t *marks, const sr_lattice *tiles, sr_box cells)
{
    const sr_box box = sr_box_meet(sr_box_scaled(cells, 1, SR_GAS_TILE), tiles->all);
    SR_EACH_ROW (box, y, z)
        for (int x = box.low[0]; x < box.high[0]; x++)
            if (marks[sr_lattice_index(tiles, x, y, z)])
                return true;
    return false;
}

typedef struct {
    const sr_tile_set *set;
    sr_run_work *work;
    const void *context;
} run_loop;

static void do_runs(void *context, size_t job, int worker)
{
    (void)worker;
    const run_loop *loop = context;
    for (size_t i = job * RUNS_A_JOB; i < (job + 1) * RUNS_A_JOB && i < loop->set->runs.count; i++)
        loop->work(loop->context, loop->set->runs.items[i], i);
}

void sr_tile_set_for(const sr_tile_set *set, sr_pool *pool, sr_run_work *work, const void *context)
{
    sr_pool_for(set->cells >= FEWEST_SHARED_CELLS ? pool : NULL, (set->runs.count + RUNS_A_JOB - 1) / RUNS_A_JOB,
                do_runs, &(run_loop){set, work, context});
}
