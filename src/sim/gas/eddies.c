#include "sim/gas/eddies.h"

#include "base/hash.h"
#include "base/maths.h"

#include <stdlib.h>
#include <string.h>

/* Each row is stored twice over, so that a period can be read from anywhere in it. */
enum { N = 32, CELLS = N * N * N, BLURS = 2 };

static int beside(int cell, int axis, int by)
{
    const int shift = 5 * axis;
    return (cell & ~((N - 1) << shift)) | (((cell >> shift) + by) & (N - 1)) << shift;
}

_Static_assert(N == 1 << 5, "beside() takes five bits for each axis");

static void fill_potential(float *field, float *spare, uint32_t salt)
{
    for (int i = 0; i < CELLS; i++)
        field[i] = sr_random(sr_mix((uint32_t)i + 1), salt) - 0.5f;
    for (int pass = 0; pass < 3 * BLURS; pass++) {
        memcpy(spare, field, CELLS * sizeof *field);
        for (int i = 0; i < CELLS; i++)
            field[i] = spare[beside(i, pass % 3, -1)] + 2 * spare[i] + spare[beside(i, pass % 3, 1)];
    }
}

const float *sr_eddies_new(sr_arena *arena)
{
    float(*potential)[CELLS] = sr_alloc(4, sizeof *potential);
    float(*curl)[3][2 * N] = sr_arena_alloc(arena, (size_t)N * N, sizeof *curl);
    for (int axis = 0; axis < 3; axis++)
        fill_potential(potential[axis], potential[3], sr_mix((uint32_t)axis + 1));
    double squares = 0;
    for (int i = 0; i < CELLS; i++)
        for (int axis = 0; axis < 3; axis++) {
            const int next = (axis + 1) % 3, last = (axis + 2) % 3;
            const float own = curl[i / N][axis][i % N] =
                (potential[last][beside(i, next, 1)] - potential[last][beside(i, next, -1)]) -
                (potential[next][beside(i, last, 1)] - potential[next][beside(i, last, -1)]);
            squares += (double)own * own;
        }
    const float gain = 1 / sqrtf((float)(squares / CELLS));
    for (int i = 0; i < CELLS; i++)
        for (int axis = 0; axis < 3; axis++)
            curl[i / N][axis][N + i % N] = curl[i / N][axis][i % N] *= gain;
    free(potential);
    return curl[0][0];
}

SR_INLINE const float *shifted(const float *eddies, uint32_t shift, int x, int y, int z)
{
    const uint32_t row = ((uint32_t)y + (shift >> 8)) % N + ((uint32_t)z + (shift >> 16)) % N * N;
    return eddies + (size_t)row * 3 * 2 * N + ((uint32_t)x + shift) % N;
}

SR_PUBLIC_KERNEL(sr_eddies_row,
                 (const float *eddies, uint32_t seed, float phase, int x, int y, int z, int count, sr_fine_row *row),
                 (eddies, seed, phase, x, y, z, count, row))
{
    const uint32_t turn = (uint32_t)phase;
    const float *old = shifted(eddies, sr_hash(seed, turn), x, y, z),
                *new = shifted(eddies, sr_hash(seed, turn + 1), x, y, z);
    const float past = phase - (float)turn, fading = sqrtf(1 - past), growing = sqrtf(past);
    for (int axis = 0; axis < 3; axis++)
        for (int done = 0; done < count; done += N) {
            SR_INDEPENDENT
            for (int i = 0; i < N; i++)
                row[axis][done + i] = old[axis * 2 * N + i] * fading + new[axis * 2 * N + i] * growing;
        }
}
