/* Between a row of a fluid's cells of motion and the rows of fine cells within it. */
#pragma once

#include "sim/gas/fluid.h"

#include <string.h>

_Static_assert(SR_LONGEST_RUN *SR_MOST_DETAIL <= SR_LATTICE_POINTS, "a fine row is read at once");

/* Where the middle of a fine cell lies among those of the cells of motion. */
SR_INLINE float sr_coarse_place(int fine, int detail)
{
    return ((float)fine + 0.5f) / (float)detail - 0.5f;
}

SR_INLINE void sr_stretch_row(const float *restrict from, float *restrict to, int count, int detail)
{
    for (ptrdiff_t i = 0; i < count; i++)
        for (int part = 0; part < detail; part++) {
            const float aside = sr_coarse_place(part, detail);
            /* NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): the row is filled to past its end */
            to[i * detail + part] = sr_lerp(from[i], from[aside < 0 ? i - 1 : i + 1], fabsf(aside));
        }
}

/* A field of the cells of motion, along a fine row. */
SR_INLINE void sr_upsample_row(const sr_fluid *self, const float *field, sr_box run, int y, int z, float *restrict out)
{
    const int detail = self->shape.detail, width = sr_box_width(run);
    if (detail == 1) {
        memcpy(out, field + sr_lattice_index(&self->cells, run.low[0], y, z), (size_t)width * sizeof *out);
        return;
    }
    const sr_lattice_point at = sr_lattice_locate(
        &self->cells, (sr_vec){(float)run.low[0] - 1, sr_coarse_place(y, detail), sr_coarse_place(z, detail)});
    const float *low = field + at.index, *high = low + self->cells.step[1];
    const int back = self->cells.step[2];
    float row[SR_LONGEST_RUN + 16];
    for (int i = 0; i < ((width + 17) & -16); i++)
        row[i] =
            sr_lerp(sr_lerp(low[i], low[i + back], at.past.z), sr_lerp(high[i], high[i + back], at.past.z), at.past.y);
    if (detail == 2)
        sr_stretch_row(row + 1, out, width, 2);
    else if (detail == 3)
        sr_stretch_row(row + 1, out, width, 3);
    else
        sr_stretch_row(row + 1, out, width, SR_MOST_DETAIL);
}

SR_INLINE void sr_sum_groups(const float *restrict from, float *restrict to, int count, int group, float gain)
{
    for (ptrdiff_t i = 0; i < count; i++) {
        float sum = 0;
        for (int part = 0; part < group; part++)
            sum += from[i * group + part]; /* NOLINT(clang-analyzer-core.uninitialized.Assign): groups fill the row */
        to[i] = sum * gain;
    }
}
