/* Matter between two steps: what was there before is moved forward, what is there after is moved back, and the two are
 * mixed. So slow motion is smooth. */
#include "sim/gas/fine_rows.h"

/* Samples of the shutter, which lie at most the first apart, in fine cells. */
#define TAP_SPACING 1.5f
enum { MOST_TAPS = 7 };

typedef struct {
    const sr_fluid *fluid;
    float share, shutter;
    sr_float4 *matter, *tint;
} resampling;

typedef struct {
    _Alignas(64) sr_fine_row travel[3];
    int first, y, z, count;
} resampled_row;

/* Adds one of the two states, as it is `steps` later. */
SR_INLINE void add_moved(const resampling *work, const resampled_row *own, int state, float steps, float weight,
                         bool cubic)
{
    const sr_fluid *fluid = work->fluid;
    const sr_lattice fine = fluid->fine;
    const sr_float4 *const from[2] = {fluid->matter[state], fluid->tint[state]};
    sr_float4 *const to[2] = {work->matter, work->tint};
    const int count = own->count;
    sr_lattice_points points;
    sr_cubic_weights3 weights;
    for (int i = 0; i < count; i++)
        sr_lattice_points_set(&points, i, &fine,
                              sr_madd((sr_vec){(float)(own->first + i), (float)own->y, (float)own->z},
                                      sr_add(SR_LANE(own->travel, i), fluid->wind),
                                      -steps * (float)fluid->shape.detail));
    if (cubic)
        sr_weigh_cubic(&weights, &points, count);
    for (int field = 0; field < 1 + fluid->shape.tinted; field++) {
        sr_float4 *out = to[field] + sr_lattice_index(&fine, own->first, own->y, own->z);
        for (int i = 0; i < count; i++)
            out[i] += weight * (cubic ? sr_tricubic4(from[field], &fine, points.index[i], &weights, i)
                                      : sr_trilinear4(from[field], &fine, sr_lattice_points_get(&points, i)));
    }
}

SR_INLINE int taps_for(const resampling *work, const resampled_row *own)
{
    int32_t fastest = 0;
    for (int i = 0; i < own->count; i++) {
        const sr_vec travel = sr_add(SR_LANE(own->travel, i), work->fluid->wind);
        fastest = sr_max_int(fastest, (int32_t)sr_bits(sr_dot(travel, travel)));
    }
    const float way = sqrtf(sr_from_bits((uint32_t)fastest)) * work->shutter * (float)work->fluid->shape.detail;
    return 1 + 2 * (int)sr_min(way / (2 * TAP_SPACING) + 0.5f, (MOST_TAPS - 1) / 2.0f);
}

SR_RUN_KERNEL(resample)
{
    (void)index;
    const resampling *work = context;
    const sr_fluid *fluid = work->fluid;
    const sr_box cells = sr_box_scaled(run, fluid->shape.detail, 1);
    const bool still = work->share == 0 && work->shutter == 0;
    for (int field = 0; field < 2; field++) {
        sr_float4 *to = field ? work->tint : work->matter;
        if (still)
            sr_field_copy(to, (field ? fluid->tint : fluid->matter)[0], &fluid->fine, sizeof *to, cells);
        else
            sr_field_clear(to, &fluid->fine, sizeof *to, cells);
    }
    if (still)
        return;
    resampled_row own;
    own.first = cells.low[0], own.count = sr_box_width(cells);
    SR_EACH_ROW (cells, y, z) {
        own.y = y, own.z = z;
        for (int axis = 0; axis < 3; axis++)
            sr_upsample_row(fluid, fluid->travel[axis], run, y, z, own.travel[axis]);
        const int taps = taps_for(work, &own);
        for (int tap = 0; tap < taps; tap++) {
            const float at = work->share + work->shutter * (((float)tap + 0.5f) / (float)taps - 0.5f);
            for (int state = 0; state < 1 + (work->share > 0); state++)
                add_moved(work, &own, state, at - (float)state, (state ? work->share : 1 - work->share) / (float)taps,
                          taps == 1);
        }
    }
}

void sr_fluid_resample(const sr_fluid *fluid, float share, float shutter, sr_float4 *matter, sr_float4 *tint,
                       sr_pool *pool)
{
    sr_tile_set_for(&fluid->filled, pool, resample, &(resampling){fluid, share, shutter, matter, tint});
}
