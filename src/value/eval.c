/* Runs bytecode over a block, one instruction at a time across all lanes. */
#include "value/program.h"
#include "value/variables.h"

#include "value/fault.h"
#include "value/memo.h"
#include "value/music.h"

#include <float.h>
#include <string.h>

/* A constant has a stride of 0, so one loop serves every mixture of constants and columns. */
typedef struct {
    const float *lanes;
    size_t stride;
} lane_source;

/* Most lanes share a time, and under a speed ramp each reading is a search. */
static void read_clip_times(const sr_block *block, const float *times, float *result)
{
    for (int i = 0; i < block->lanes; i++)
        result[i] = i && times[i] == times[i - 1] ? result[i - 1]
                    : isfinite(times[i])          ? (float)sr_clip_time(block->clip, times[i])
                                                  : times[i];
}

SR_INLINE void map_lanes(sr_operation operation, float *result, lane_source a, lane_source b, lane_source c,
                         sr_immediate immediate, const sr_block *block)
{
    if (operation == SR_OP_CLIP_TIME) {
        read_clip_times(block, a.lanes, result);
        return;
    }
    if (operation == SR_OP_MUSIC) {
        sr_music_read_lanes(immediate, (const float *const[]){a.lanes, b.lanes, c.lanes},
                            (const size_t[]){a.stride, b.stride, c.stride}, block->lanes, result);
        return;
    }
    const uint32_t seed = block->seed;
    const float period = block->period;
    for (const float *end = result + block->lanes; result < end; result += SR_LANE_STEP) {
        SR_ONE_STEP
        for (int i = 0; i < SR_LANE_STEP; i++)
            result[i] = sr_operate(operation, a.lanes[i], b.lanes[i], c.lanes[i], immediate, seed, period);
        a.lanes += a.stride;
        b.lanes += b.stride;
        c.lanes += c.stride;
    }
}

SR_INLINE float *writable(sr_operand place, sr_lanes *registers, sr_lanes *out)
{
    return (place.kind == SR_OPERAND_OUTPUT ? out : registers)[place.index];
}

SR_INLINE lane_source readable(sr_operand place, const sr_program *program, const sr_block *block,
                               const float *const *memos, sr_lanes *registers, sr_lanes *out)
{
    if (place.kind == SR_OPERAND_CONSTANT)
        return (lane_source){program->constants + (size_t)place.index * SR_LANE_STEP, 0};
    if (place.kind == SR_OPERAND_MEMO)
        return (lane_source){memos[place.index], SR_LANE_STEP};
    return (lane_source){place.kind == SR_OPERAND_INPUT ? block->input[place.index] : writable(place, registers, out),
                         SR_LANE_STEP};
}

static void report(const sr_value *value, const sr_block *block, const float *results)
{
    const sr_program *program = value->program;
    const sr_inputs ageing = SR_READS(SR_IN_AGE) | SR_READS(SR_IN_LIFE);
    for (int i = 0; i < block->lanes; i++) {
        if (!(block->live[i] > 0) || isfinite(results[i]) || (program->endless && results[i] > 0))
            continue;
        /* A particle's last step runs a little past its life, where sqrt(life - age) is no mistake of the scene's. */
        if ((value->reads & ageing) == ageing && block->input[SR_IN_AGE][i] > block->input[SR_IN_LIFE][i])
            continue;
        sr_fault_report(program->where, program->key, results[i]);
        return;
    }
}

SR_INLINE void check_finite(const sr_value *value, const sr_block *block, const float *results)
{
    int faulty = 0;
    for (int i = 0, lanes = block->lanes & -SR_LANE_STEP; i < lanes; i++)
        faulty |= !(fabsf(results[i]) <= FLT_MAX);
    if (faulty)
        report(value, block, results);
}

#define MAP_CASE(name, formula)                                           \
    case SR_OP_##name:                                                    \
        map_lanes(SR_OP_##name, result, a, b, c, next->immediate, block); \
        break;

static bool find_memos(const sr_program *program, const sr_block *block, const float **columns)
{
    for (int i = 0; i < program->memos->count; i++) {
        const int index = sr_memos_find(block->memos, program->memos->each[i].identity);
        if (index < 0)
            return false;
        columns[i] = block->memo_columns[index];
    }
    return true;
}

SR_KERNEL(run, (const sr_value *value, const sr_block *block, sr_lanes *out), (value, block, out))
{
    const sr_program *program = value->program;
    const float *memos[SR_MAX_MEMOS] = {0};
    if (program->memos && block->memos && find_memos(program, block, memos))
        program = program->with_memos;
    _Alignas(64) float registers[SR_MAX_REGISTERS][SR_BLOCK];
    for (const sr_instruction *next = program->code; next < program->code + program->length; next++) {
        float *result = writable(next->result, registers, out);
        const lane_source a = readable(next->operand[0], program, block, memos, registers, out);
        const lane_source b = readable(next->operand[1], program, block, memos, registers, out);
        const lane_source c = readable(next->operand[2], program, block, memos, registers, out);
        switch (next->operation) {
            SR_OPERATIONS(MAP_CASE)
        default:
            break;
        }
        if (next->checked && block->live)
            check_finite(value, block, next->operation == SR_OP_CONFINE ? a.lanes : result);
    }
}

SR_KERNEL(fill, (float *result, int lanes, float constant), (result, lanes, constant))
{
    for (int i = 0; i < lanes; i++)
        result[i] = constant;
}

/* Nearly all of a block share one time, so a value that reads nothing else runs once for each group of lanes that
 * differs from the group before. */
SR_KERNEL(run_for_each_time, (const sr_value *value, const sr_block *block, sr_lanes *out), (value, block, out))
{
    _Alignas(64) float times[SR_BLOCK], live[SR_BLOCK] = {0}, results[3][SR_BLOCK];
    const size_t bytes = SR_LANE_STEP * sizeof(float);
    const sr_lane_uint *bits = (const sr_lane_uint *)block->input[SR_IN_T];
    int place[SR_BLOCK / SR_LANE_STEP] = {0};
    sr_block few = {.seed = block->seed,
                    .period = block->period,
                    .clip = block->clip,
                    .input = {[SR_IN_T] = times},
                    .live = block->live ? live : NULL};
    for (int first = 0; first < block->lanes; first += SR_LANE_STEP) {
        if (!first || memcmp(bits + first, bits + first - SR_LANE_STEP, bytes) != 0) {
            memcpy(times + few.lanes, bits + first, bytes);
            few.lanes += SR_LANE_STEP;
        }
        const int shared = place[first / SR_LANE_STEP] = few.lanes - SR_LANE_STEP;
        if (block->live) {
            SR_ONE_STEP
            for (int i = 0; i < SR_LANE_STEP; i++)
                live[shared + i] = sr_max(live[shared + i], block->live[first + i]);
        }
    }
    run(value, &few, results);
    for (int part = 0; part < value->width; part++)
        for (int first = 0; first < block->lanes; first += SR_LANE_STEP)
            memcpy(out[part] + first, results[part] + place[first / SR_LANE_STEP], bytes);
}

void sr_eval(const sr_value *value, const sr_block *block, sr_lanes *out)
{
    enum { LONG_PROGRAM = 8 };
    if (value->program && value->reads == SR_READS(SR_IN_T) && value->program->length >= LONG_PROGRAM &&
        block->lanes > 4 * SR_LANE_STEP)
        run_for_each_time(value, block, out);
    else if (value->program)
        run(value, block, out);
    else
        for (int part = 0; part < value->width; part++)
            fill(out[part], block->lanes, value->low[part]);
}

sr_vec sr_eval_with(const sr_value *value, sr_instant instant, const float *variables, size_t count)
{
    if (!value->program)
        return (sr_vec){value->low[0], value->width > 1 ? value->low[1] : 0, value->width > 2 ? value->low[2] : 0};
    static const float zeros[SR_LANE_STEP], live[SR_LANE_STEP] = {1};
    const float times[SR_LANE_STEP] = {(float)instant.seconds}, index[SR_LANE_STEP] = {instant.index},
                repeats[SR_LANE_STEP] = {instant.count};
    float keys[SR_LANE_STEP] = {0}, results[3][SR_BLOCK];
    results[0][0] = results[1][0] = results[2][0] = 0;
    memcpy(keys, &instant.key, sizeof instant.key);
    sr_block block = {SR_LANE_STEP, instant.seed, .live = live, .period = instant.period, .clip = instant.clip};
    for (int input = 0; input < SR_INPUT_COUNT; input++)
        block.input[input] = zeros;
    block.input[SR_IN_T] = times;
    block.input[SR_IN_ID] = block.input[SR_IN_INDEX] = index;
    block.input[SR_IN_COUNT] = repeats;
    block.input[SR_IN_KEY] = keys;
    float columns[SR_MAX_VARIABLES][SR_LANE_STEP];
    for (size_t i = 0; i < count; i++) {
        for (int lane = 0; lane < SR_LANE_STEP; lane++)
            columns[i][lane] = variables[i];
        block.input[SR_IN_VARIABLE + i] = columns[i];
    }
    sr_eval(value, &block, results);
    return SR_LANE(results, 0);
}

sr_vec sr_eval_at(const sr_value *value, sr_instant instant)
{
    return sr_eval_with(value, instant, NULL, 0);
}
