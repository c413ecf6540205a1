/* From the graph to bytecode: drops what is not needed, orders the rest and gives it registers. */
#include "value/graph.h"
#include "value/invariants.h"
#include "value/memo.h"
#include "value/program.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    int uses; /* by instructions that are not written yet */
    bool written;
    sr_operand location;
} node_state;

typedef struct {
    sr_graph *graph;
    node_state *states;
    bool busy[SR_MAX_REGISTERS];
    SR_ARRAY(sr_instruction) code;
    SR_ARRAY(float) constants;
} assembler;

/* Returns how many instructions the nodes in use take. */
static int count_uses(assembler *self, sr_term term)
{
    int instructions = 0;
    for (int part = 0; part < term.width; part++)
        self->states[term.part[part].node].uses++;
    for (size_t index = self->graph->nodes.count; index-- > 1;) {
        const sr_graph_node *node = &self->graph->nodes.items[index];
        if (node->operation == SR_OP_INPUT) {
            self->states[index].written = true;
            self->states[index].location = (sr_operand){SR_OPERAND_INPUT, (uint16_t)node->immediate.word};
        } else if (self->states[index].uses && !self->states[index].written) {
            instructions++;
            for (int i = 0; i < 3; i++)
                self->states[node->operand[i].node].uses++;
        }
    }
    return instructions;
}

static sr_operand constant_location(assembler *self, float constant)
{
    size_t index = 0;
    while (index < self->constants.count && sr_bits(self->constants.items[index]) != sr_bits(constant))
        index++;
    if (index == self->constants.count)
        SR_PUSH(self->constants, constant);
    return (sr_operand){SR_OPERAND_CONSTANT, (uint16_t)index};
}

/* The lowest that is free, so that a program stays within few cache lines. */
static sr_operand take_register(assembler *self)
{
    for (int index = 0; index < SR_MAX_REGISTERS; index++)
        if (!self->busy[index]) {
            self->busy[index] = true;
            return (sr_operand){SR_OPERAND_REGISTER, (uint16_t)index};
        }
    sr_graph_fail(self->graph, "this value is too complex: it holds more than %d results at once", SR_MAX_REGISTERS);
    return (sr_operand){SR_OPERAND_REGISTER, 0};
}

/* Writes the instructions for a scalar, each just before it is first needed. */
static sr_operand emit(assembler *self, sr_scalar scalar)
{
    if (!scalar.node)
        return constant_location(self, scalar.constant);
    node_state *state = &self->states[scalar.node];
    if (state->written)
        return state->location;
    const sr_graph_node *node = &self->graph->nodes.items[scalar.node];
    sr_instruction instruction = {.operation = node->operation, .immediate = node->immediate};
    for (int i = 0; i < 3; i++)
        instruction.operand[i] = emit(self, node->operand[i]);
    if (state->location.kind != SR_OPERAND_OUTPUT)
        state->location = take_register(self);
    state->written = true;
    instruction.result = state->location;
    SR_PUSH(self->code, instruction);
    for (int i = 0; i < 3; i++)
        if (instruction.operand[i].kind == SR_OPERAND_REGISTER && --self->states[node->operand[i].node].uses == 0)
            self->busy[instruction.operand[i].index] = false;
    return state->location;
}

static void emit_outputs(assembler *self, sr_term term)
{
    for (int part = 0; part < term.width; part++) {
        node_state *state = &self->states[term.part[part].node];
        if (!state->written)
            state->location = (sr_operand){SR_OPERAND_OUTPUT, (uint16_t)part};
    }
    for (int part = 0; part < term.width; part++) {
        const sr_operand location = emit(self, term.part[part]), output = {SR_OPERAND_OUTPUT, (uint16_t)part};
        if (location.kind != output.kind || location.index != output.index)
            SR_PUSH(self->code, (sr_instruction){SR_OP_COPY, output, {location, location, location}});
    }
}

static sr_program *keep_program(const assembler *self)
{
    sr_arena *arena = self->graph->arena;
    const char *key = self->graph->subject ? self->graph->subject : "";
    const size_t lanes = self->constants.count * SR_LANE_STEP;
    float *constants = sr_alloc_aligned(lanes * sizeof(float));
    sr_arena_adopt(arena, constants, free);
    for (size_t i = 0; i < lanes; i++)
        constants[i] = self->constants.items[i / SR_LANE_STEP];
    const sr_program program = {sr_arena_copy(arena, self->code.items, self->code.count * sizeof(sr_instruction)),
                                self->code.count,
                                constants,
                                sr_arena_copy(arena, key, strlen(key)),
                                self->graph->where,
                                self->graph->endless};
    return sr_arena_copy(arena, &program, sizeof program);
}

/* The `known` parts are read from memos. */
static sr_program *assemble_program(sr_graph *graph, sr_term term, bool may_fault, const sr_invariants *known)
{
    assembler self = {.graph = graph, .states = sr_alloc(graph->nodes.count, sizeof(node_state))};
    for (int i = 0; known && i < known->count; i++)
        self.states[known->node[i]] = (node_state){.written = true, .location = {SR_OPERAND_MEMO, (uint16_t)i}};
    if (count_uses(&self, term) > SR_MAX_INSTRUCTIONS)
        sr_graph_fail(graph, "this value is too complex: it takes more than %d operations", SR_MAX_INSTRUCTIONS);
    else
        emit_outputs(&self, term);
    for (size_t i = 0; i < self.code.count; i++)
        self.code.items[i].checked = may_fault && self.code.items[i].result.kind == SR_OPERAND_OUTPUT;
    sr_program *program = graph->failed ? NULL : keep_program(&self);
    free(self.states);
    free(self.code.items);
    free(self.constants.items);
    return program;
}

static const sr_program *assemble_with_memos(sr_graph *graph, sr_term term, bool may_fault)
{
    sr_program *program = assemble_program(graph, term, may_fault, NULL);
    const sr_invariants invariants = sr_find_invariants(graph, term, may_fault);
    if (!program || !invariants.count)
        return program;
    sr_memos memos = {invariants.count};
    for (int i = 0; i < invariants.count; i++)
        memos.each[i] = (sr_memo){invariants.identity[i],
                                  assemble_program(graph, (sr_term){1, {{invariants.node[i]}}}, false, NULL)};
    program->memos = sr_arena_copy(graph->arena, &memos, sizeof memos);
    program->with_memos = assemble_program(graph, term, may_fault, &invariants);
    return program;
}

bool sr_assemble(sr_graph *graph, sr_term term, float low, float high, sr_value *value)
{
    bool may_fault = false;
    for (int part = 0; part < term.width; part++) {
        const sr_bounds bounds = sr_bounds_of(graph, term.part[part]);
        may_fault |= bounds.maybe_nan || isinf(bounds.low) || isinf(bounds.high);
    }
    term = SR_DO(graph, CONFINE, term, sr_number(low), sr_number(high));
    if (graph->failed)
        return false;
    *value =
        (sr_value){.width = term.width, .reads = sr_term_reads(graph, term) & ~SR_READS_SEED, .where = graph->where};
    for (int part = 0; part < term.width; part++) {
        const sr_bounds bounds = sr_bounds_of(graph, term.part[part]);
        value->low[part] = bounds.low;
        value->high[part] = bounds.high;
    }
    if (!sr_is_constant(term))
        value->program = assemble_with_memos(graph, term, may_fault);
    return !graph->failed;
}
