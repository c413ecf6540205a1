/* What is stored for each particle. The first columns are the inputs of values. */
#pragma once

#include "value/block.h"

typedef enum {
    SR_BIRTH_TICK = SR_INPUT_COUNT, /* an integer */
    SR_BIRTH_FRACTION,
    SR_END,    /* the age at which it dies: its life, unless something kills it sooner */
    SR_SERIAL, /* its id, as an integer */
    /* Its state at the start of the last tick, or at its birth within that tick. Frames lie between the two. */
    SR_EARLIER_POSITION,
    SR_EARLIER_VELOCITY = SR_EARLIER_POSITION + 3,
    SR_COLUMN_COUNT = SR_EARLIER_VELOCITY + 3
} sr_column;

/* Where an emitter keeps each column. Those that nothing reads after birth are not kept. */
typedef struct {
    short slot[SR_COLUMN_COUNT]; /* negative if not kept */
    int slot_count;
} sr_layout;

typedef float sr_lanes[SR_BLOCK];
typedef int32_t __attribute__((may_alias)) sr_whole;
