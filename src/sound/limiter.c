#include "sound/limiter.h"

#include "base/maths.h"

/* 2 dB under full scale: a lossy codec overshoots on sharp reports. */
#define CEILING 0.79f

enum { ATTACK = 4, HOLD = 16, RELEASE = SR_CELLS - HOLD }; /* in cells */

void sr_limiter_measure(sr_mix_block *block)
{
    for (int cell = 0; cell < SR_CELLS; cell++) {
        float peak = CEILING;
        for (int i = 2 * SR_CELL * cell; i < 2 * SR_CELL * (cell + 1); i++)
            peak = sr_max(fabsf(block->stereo[i]), peak);
        block->allowed[cell] = CEILING / peak;
    }
}

/* At the start of a cell, in doublings. `cuts` points at that cell's. */
static float cut_at(const float *cuts)
{
    float cut = 0;
    for (int ahead = 0; ahead < ATTACK; ahead++)
        cut = sr_min(cut, cuts[ahead] * sr_smoothstep(1 - (float)ahead / ATTACK));
    /* The hold outlasts half a wave of the deepest thump, whose shape would otherwise be bent. */
    for (int behind = 1; behind <= HOLD + RELEASE; behind++) {
        const float left = sr_min(1 - (float)(behind - HOLD) / RELEASE, 1);
        cut = sr_min(cut, cuts[-behind] * left * left * left);
    }
    return cut;
}

void sr_limiter_apply(const sr_mix_block *const blocks[3], float *stereo)
{
    float cuts[3 * SR_CELLS];
    for (int cell = 0; cell < 3 * SR_CELLS; cell++)
        cuts[cell] = sr_log2(sr_max(blocks[cell / SR_CELLS]->allowed[cell % SR_CELLS], 1e-30f));
    float first = sr_exp2(cut_at(&cuts[SR_CELLS]));
    for (int cell = 0; cell < SR_CELLS; cell++) {
        const float last = sr_exp2(cut_at(&cuts[SR_CELLS + cell + 1]));
        for (int i = 0; i < 2 * SR_CELL; i++) {
            const int index = 2 * SR_CELL * cell + i, sample = i / 2;
            stereo[index] = blocks[1]->stereo[index] * sr_lerp(first, last, (float)sample / SR_CELL);
        }
        first = last;
    }
}
