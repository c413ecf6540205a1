/* What is stored for each particle. The first columns are the inputs of values. */
#pragma once

#include "value/memo.h"

#include <stddef.h>

enum { SR_MAX_EVENTS = 32, SR_TRAIL_RECORDS = 65, SR_TRAIL_RECORD = 10 /* columns */ };
enum { SR_MAX_FLOCKS = 4, SR_REST_COLUMNS = 7 };
enum { SR_MAX_TARGETS = 16, SR_TARGET_RECORD = 7 /* columns: a place, a colour and its alpha */ };

typedef enum {
    SR_BIRTH_TICK = SR_INPUT_COUNT, /* an integer */
    SR_BIRTH_FRACTION,
    SR_END,    /* the age at which it dies: its life, unless something kills it sooner */
    SR_SERIAL, /* its id, as an integer */
    SR_MEMO,
    /* Its state at the start of the last tick, or at its birth within that tick. Frames lie between the two. */
    SR_EARLIER_POSITION = SR_MEMO + SR_MAX_MEMOS,
    SR_EARLIER_VELOCITY = SR_EARLIER_POSITION + 3,
    SR_EARLIER_VARIABLE = SR_EARLIER_VELOCITY + 3,
    /* Kept only with `collide`. In a step that a surface bent, frames lie on two straight lines through this place. */
    SR_BEND_SHARE = SR_EARLIER_VARIABLE + SR_MAX_VARIABLES, /* of the step; above 1 if nothing bent it */
    SR_BEND_POSITION,
    SR_CONTACT = SR_BEND_POSITION + 3,            /* two words, 0 at birth, that collisions keep from tick to tick */
    SR_EVENT_STATE = SR_CONTACT + 2,              /* one for each event that keeps count */
    SR_STEERING = SR_EVENT_STATE + SR_MAX_EVENTS, /* an acceleration for each `flock` force */
    SR_REST = SR_STEERING + 3 * SR_MAX_FLOCKS,    /* what `separate` keeps from tick to tick */
    SR_TARGETS = SR_REST + SR_REST_COLUMNS,       /* a record for each, if they are paired */
    /* Kept only with a trail: its position and velocity at birth, and a ring of records of the way since. */
    SR_TRAIL_START = SR_TARGETS + SR_MAX_TARGETS * SR_TARGET_RECORD,
    SR_TRAIL = SR_TRAIL_START + 6,
    SR_COLUMN_COUNT = SR_TRAIL + SR_TRAIL_RECORDS * SR_TRAIL_RECORD
} sr_particle_column;

static inline int sr_target_column(size_t index)
{
    return SR_TARGETS + (int)index * SR_TARGET_RECORD;
}

/* Where an emitter keeps each column. Those that nothing reads after birth are not kept. */
typedef struct {
    short slot[SR_COLUMN_COUNT]; /* negative if not kept */
    int slot_count;
    sr_memos memos;
} sr_layout;
