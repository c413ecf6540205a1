/* The bytecode: what the assembler writes and the evaluator runs. */
#pragma once

#include "value/operations.h"
#include "value/value.h"

#include <stddef.h>

enum { SR_MAX_INSTRUCTIONS = 4096, SR_MAX_REGISTERS = 128 };

typedef enum {
    SR_OPERAND_CONSTANT,
    SR_OPERAND_INPUT,
    SR_OPERAND_MEMO,
    SR_OPERAND_REGISTER,
    SR_OPERAND_OUTPUT
} sr_operand_kind;

typedef struct {
    uint16_t kind, index;
} sr_operand;

typedef struct {
    sr_operation operation;
    sr_operand result, operand[3]; /* the result never shares a place with an operand */
    sr_immediate immediate;
    bool checked; /* it gives a result of the value, and no bound shows that to be finite */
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
    const sr_program *with_memos;
};
