/* A look-ahead peak limiter. It looks no farther than one block either way, and has no state. */
#pragma once

enum { SR_HOP = 48, SR_HOPS = 256, SR_MIX_BLOCK = SR_HOP * SR_HOPS };

typedef struct {
    float stereo[2 * SR_MIX_BLOCK];
    float allowed[SR_HOPS]; /* the gain that keeps each hop under the ceiling */
} sr_mix_block;

/* Fills `allowed` from `stereo`. */
void sr_limiter_measure(sr_mix_block *block);
/* Writes the second of three measured blocks in a row. Far from any peak, its samples pass unchanged. */
void sr_limiter_apply(const sr_mix_block *const blocks[3], float *stereo);
