/* The bytecode: what the assembler writes and the evaluator runs. */
#pragma once

#include "value/operations.h"
#include "value/value.h"

#include <stddef.h>

enum { SR_MAX_INSTRUCTIONS = 4096, SR_MAX_REGISTERS = 128 };

typedef enum { SR_PLACE_CONSTANT, SR_PLACE_INPUT, SR_PLACE_MEMO, SR_PLACE_REGISTER, SR_PLACE_OUTPUT } sr_place_kind;

typedef struct {
    uint16_t kind, index;
} sr_place;

typedef struct {
    sr_operation operation;
    sr_place result, operand[3]; /* the result never shares a place with an operand */
    sr_detail detail;
    bool watched; /* it gives a result of the value, and no bound shows that to be finite */
} sr_instruction;

struct sr_program {
    const sr_instruction *code;
    size_t length;
    const float *constants; /* each is repeated SR_LANE_STEP times, to be read like any other operand */
    const char *key;
    sr_where where;
    bool endless; /* infinity is a proper result */
    /* If it has memos: the same program, but reading them instead of working them out. */
    const sr_memos *memos;
    const sr_program *shortcut;
};
