#include "draw/volume/indirect.h"

/* The means over a cell: the optical depth across it, the share of it that has smoke, and the light that leaves it. */
enum { DEPTH, FILLED, SHINE };

/* Each level hides this share of the sky if it is opaque, on top of what the larger ones hide. */
#define LEVEL_WEIGHT 0.4f

typedef struct {
    const sr_indirect *self;
    const sr_medium *medium;
    const float *shine;
    float up;
    int level;
} gathering;

void sr_indirect_start(sr_indirect *self, sr_arena *arena, const sr_lattice *lattice)
{
    for (int i = 0; i < SR_INDIRECT_LEVELS; i++) {
        const int *size = sr_box_scaled(lattice->all, 1, 2 << i).high;
        const sr_lattice own = sr_lattice_of(size[0], size[1], size[2]);
        self->levels[i] = (sr_indirect_level){own, own.all, sr_field_new(arena, &own, sizeof(sr_float4)),
                                              sr_field_new(arena, &own, sizeof(sr_float4))};
    }
}

SR_INLINE sr_float4 finer_cell(const gathering *work, int x, int y, int z)
{
    if (work->level > 0) {
        const sr_indirect_level *finer = &work->self->levels[work->level - 1];
        return finer->mean[sr_lattice_index(&finer->lattice, x, y, z)];
    }
    const int at = sr_lattice_index(&work->medium->lattice, x, y, z);
    const float depth = work->medium->depth[at];
    return (sr_float4){depth, sr_min(16 * depth, 1), work->shine[at]};
}

SR_KERNEL(average_slab, (void *context, size_t item, int worker), (context, item, worker))
{
    (void)worker;
    const gathering *work = context;
    const sr_indirect_level *level = &work->self->levels[work->level];
    const int y = (int)item;
    for (int z = 0; z < level->bounds.high[2]; z++)
        for (int x = 0; x < level->bounds.high[0]; x++) {
            sr_float4 sum = {0};
            for (int child = 0; child < 8; child++)
                sum += finer_cell(work, 2 * x + (child & 1), 2 * y + (child >> 1 & 1), 2 * z + (child >> 2));
            /* What lies behind the near half of a thick cell does not get out. */
            const float behind = 1 / (1 + sum[DEPTH] / 16);
            level->mean[sr_lattice_index(&level->lattice, x, y, z)] = sum * (sr_float4){2, 1, 1 + behind} / 8;
        }
}

SR_INLINE sr_float4 read_level(const sr_indirect_level *level, const sr_float4 *field, sr_vec place)
{
    return sr_trilinear4(field, &level->lattice, sr_lattice_locate(&level->lattice, place));
}

/* Here the first number is the share of the sky that is hidden, so that the rim's zeros are open. */
SR_KERNEL(light_slab, (void *context, size_t item, int worker), (context, item, worker))
{
    (void)worker;
    const gathering *work = context;
    const sr_indirect_level *level = &work->self->levels[work->level];
    const int y = (int)item;
    for (int z = 0; z < level->bounds.high[2]; z++)
        for (int x = 0; x < level->bounds.high[0]; x++) {
            const sr_vec place = {(float)x, (float)y, (float)z};
            const int at = sr_lattice_index(&level->lattice, x, y, z);
            const sr_float4 outer = work->level + 1 < SR_INDIRECT_LEVELS
                                        ? read_level(level + 1, level[1].light,
                                                     sr_madd((sr_vec){-0.25f, -0.25f, -0.25f}, place, 0.5f))
                                        : (sr_float4){0},
                            own = level->mean[at],
                            above = (own + 2 * level->mean[at + (int)work->up * level->lattice.step[1]]) / 3;
            const float hidden = LEVEL_WEIGHT * above[FILLED] * above[DEPTH] / (above[FILLED] + above[DEPTH] + 1e-9f),
                        stopped = own[FILLED] * own[DEPTH] / (2 * own[FILLED] + own[DEPTH] + 1e-9f);
            level->light[at] =
                (sr_float4){sr_lerp(outer[SR_OPENNESS], 1, hidden), outer[SR_FIRELIGHT] * (1 - stopped) + own[SHINE]};
        }
}

void sr_indirect_gather(const sr_indirect *self, const sr_medium *medium, const float *shine, float up, sr_pool *pool)
{
    gathering work = {self, medium, shine, up};
    for (; work.level < SR_INDIRECT_LEVELS; work.level++)
        sr_pool_for(work.level ? NULL : pool, (size_t)self->levels[work.level].bounds.high[1], average_slab, &work);
    while (work.level-- > 0)
        sr_pool_for(work.level ? NULL : pool, (size_t)self->levels[work.level].bounds.high[1], light_slab, &work);
}

SR_PUBLIC_KERNEL(sr_indirect_row, (const sr_indirect *self, int x, int y, int z, int count, sr_float4 *light),
                 (self, x, y, z, count, light))
{
    const sr_indirect_level level = self->levels[0];
    sr_lattice_points points;
    for (int i = 0; i < count; i++)
        sr_lattice_points_set(
            &points, i, &level.lattice,
            sr_madd((sr_vec){-0.25f, -0.25f, -0.25f}, (sr_vec){(float)(x + i), (float)y, (float)z}, 0.5f));
    for (int i = 0; i < count; i++)
        light[i] = (sr_float4){1} +
                   sr_trilinear4(level.light, &level.lattice, sr_lattice_points_get(&points, i)) * (sr_float4){-1, 1};
}
