/* Turns the mix down round its peaks. It looks no farther than one block either way, and keeps nothing. */
#pragma once

enum { SR_CELL = 48, SR_CELLS = 256, SR_MIX_BLOCK = SR_CELL * SR_CELLS };

typedef struct {
    float stereo[2 * SR_MIX_BLOCK];
    float allowed[SR_CELLS]; /* the gain that keeps each cell under the ceiling */
} sr_mix_block;

/* Fills `allowed` from `stereo`. */
void sr_limiter_measure(sr_mix_block *block);
/* Writes the second of three measured blocks in a row. Far from any peak, its samples pass unchanged. */
void sr_limiter_apply(const sr_mix_block *const blocks[3], float *stereo);
