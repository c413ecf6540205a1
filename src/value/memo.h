/* A memo is a costly part of a value that cannot change after birth, such as noise(origin). Particles keep it in a
 * column, so that it is not worked out again at every tick and frame. No result depends on whether they do. */
#pragma once

#include "value/value.h"

typedef struct {
    uint64_t identity; /* the same for the same formula, in whichever value */
    const sr_program *program;
} sr_memo;

/* Those that one emitter keeps. Start as {0}. */
struct sr_memos {
    int count;
    sr_memo each[SR_MAX_MEMOS];
};

/* Negative if it is not kept. */
int sr_memos_find(const sr_memos *memos, uint64_t identity);
/* Adds the value's memos, if there is room for them all. */
void sr_memos_add(sr_memos *memos, const sr_value *value);
/* Fills a column for each. */
void sr_memos_compute(const sr_memos *memos, const sr_block *block, sr_lanes *columns);
