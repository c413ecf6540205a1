/* What a value can read while it is evaluated: the same quantities for a block of particles, side by side. */
#pragma once

#include <stdint.h>

enum { SR_BLOCK = 256, SR_LANE_STEP = 16, SR_MAX_VARIABLES = 24, SR_MAX_MEMOS = 8 };

/* A vector takes three inputs in a row. The quoted names are those of expressions. */
typedef enum {
    SR_IN_T,                                  /* "t": seconds on the effect's clock */
    SR_IN_AGE,                                /* "age": seconds since birth */
    SR_IN_LIFE,                               /* "life": seconds; infinite for `life: forever` */
    SR_IN_ID,                                 /* "id" */
    SR_IN_INDEX,                              /* "index": place in its burst or spawn, from 0 */
    SR_IN_COUNT,                              /* "count": the size of that burst or spawn */
    SR_IN_POSITION,                           /* "position" */
    SR_IN_VELOCITY = SR_IN_POSITION + 3,      /* "velocity"; "speed" is its length */
    SR_IN_ORIGIN = SR_IN_VELOCITY + 3,        /* "origin": where the particle was born */
    SR_IN_EMITTER = SR_IN_ORIGIN + 3,         /* "emitter": where its emitter or parent was then */
    SR_IN_TARGET = SR_IN_EMITTER + 3,         /* "target": the place that it gathers to */
    SR_IN_SOURCE = SR_IN_TARGET + 3,          /* "source": the colour of the image or parent it came from */
    SR_IN_SOURCE_ALPHA = SR_IN_SOURCE + 3,    /* "source_alpha" */
    SR_IN_PARENT_AGE,                         /* "parent.age", at this particle's birth */
    SR_IN_PARENT_LIFE,                        /* "parent.life" */
    SR_IN_PARENT_SIZE,                        /* "parent.size" */
    SR_IN_PARENT_VELOCITY,                    /* "parent.velocity" */
    SR_IN_NORMAL = SR_IN_PARENT_VELOCITY + 3, /* "normal": of the surface that its parent hit */
    SR_IN_PARENT_KEY = SR_IN_NORMAL + 3,      /* a hash, not a float: behind parent_rand("name") */
    SR_IN_KEY,                                /* a hash, not a float: behind ranges, pick and rand("name") */
    SR_IN_VARIABLE,                           /* the first of the particle's own variables */
    SR_INPUT_COUNT = SR_IN_VARIABLE + SR_MAX_VARIABLES
} sr_input;

/* A set of inputs. */
typedef uint64_t sr_inputs;
#define SR_READS(input) ((sr_inputs)1 << (input))
#define SR_READS_VECTOR(input) ((sr_inputs)7 << (input))

/* One float for each particle of a block. */
typedef float sr_lanes[SR_BLOCK];
/* For reading a hash or an integer out of such a column, where it is kept bit for bit. */
typedef uint32_t __attribute__((may_alias)) sr_lane_uint;
typedef int32_t __attribute__((may_alias)) sr_lane_int;

typedef struct sr_memos sr_memos;

/* From an effect's time to the clip's. With no `read`, the clip's is `seconds`, whatever the effect's. */
typedef struct {
    double (*read)(const void *context, double own_seconds);
    const void *context;
    double seconds;
} sr_clip_clock;

/* NULL is for values whose t is the clip's already. */
static inline double sr_clip_time(const sr_clip_clock *clip, double own_seconds)
{
    return !clip ? own_seconds : clip->read ? clip->read(clip->context, own_seconds) : clip->seconds;
}

typedef struct {
    int lanes;                          /* how many to compute: a multiple of SR_LANE_STEP, up to SR_BLOCK */
    uint32_t seed;                      /* of the scene or cue: behind noise() and shared_rand("name") */
    const float *input[SR_INPUT_COUNT]; /* only those that the value reads need be set */
    const float *live; /* above 0 in the lanes whose NaN or infinity is worth reporting; NULL for none */
    /* If set, the memos that were worked out at birth, and their columns. */
    const sr_memos *memos;
    const sr_lanes *memo_columns;
    float period; /* in a loop, the time after which noise must repeat; else 0 */
    const sr_clip_clock *clip;
} sr_block;

#define SR_INPUT_LANE(block, first, i) SR_LANE((block)->input + (first), i)

static inline int sr_lanes_for(int count)
{
    return (count + SR_LANE_STEP - 1) & -SR_LANE_STEP;
}
