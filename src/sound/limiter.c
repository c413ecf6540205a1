#include "sound/limiter.h"

#include "base/maths.h"

/* 2 dB under full scale: a lossy codec overshoots on sharp reports. */
#define CEILING 0.79f

enum { ATTACK = 4, HOLD = 16, RELEASE = SR_HOPS - HOLD }; /* in hops */

void sr_limiter_measure(sr_mix_block *block)
{
    for (int hop = 0; hop < SR_HOPS; hop++) {
        float peak = CEILING;
        for (int i = 2 * SR_HOP * hop; i < 2 * SR_HOP * (hop + 1); i++)
            peak = sr_max(fabsf(block->stereo[i]), peak);
        block->allowed[hop] = CEILING / peak;
    }
}

/* The gain reduction at the start of a hop, in doublings. `reductions` points at that hop's. */
static float reduction_at(const float *reductions)
{
    float reduction = 0;
    for (int ahead = 0; ahead < ATTACK; ahead++)
        reduction = sr_min(reduction, reductions[ahead] * sr_smoothstep(1 - (float)ahead / ATTACK));
    /* The hold outlasts half a wave of the deepest thump, whose shape would otherwise be bent. */
    for (int behind = 1; behind <= HOLD + RELEASE; behind++) {
        const float left = sr_min(1 - (float)(behind - HOLD) / RELEASE, 1);
        reduction = sr_min(reduction, reductions[-behind] * left * left * left);
    }
    return reduction;
}

void sr_limiter_apply(const sr_mix_block *const blocks[3], float *stereo)
{
    float reductions[3 * SR_HOPS];
    for (int hop = 0; hop < 3 * SR_HOPS; hop++)
        reductions[hop] = sr_log2(sr_max(blocks[hop / SR_HOPS]->allowed[hop % SR_HOPS], 1e-30f));
    float first = sr_exp2(reduction_at(&reductions[SR_HOPS]));
    for (int hop = 0; hop < SR_HOPS; hop++) {
        const float last = sr_exp2(reduction_at(&reductions[SR_HOPS + hop + 1]));
        for (int i = 0; i < 2 * SR_HOP; i++) {
            const int index = 2 * SR_HOP * hop + i, sample = i / 2;
            stereo[index] = blocks[1]->stereo[index] * sr_lerp(first, last, (float)sample / SR_HOP);
        }
        first = last;
    }
}
