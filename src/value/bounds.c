#include "value/bounds.h"

#include "value/program.h"

static const sr_bounds anything = {-INFINITY, INFINITY, true}, unit = {0, 1, false}, zero = {0, 0, false},
                       one = {1, 1, false};

static sr_bounds hull(sr_bounds a, sr_bounds b)
{
    return (sr_bounds){sr_min(a.low, b.low), sr_max(a.high, b.high), a.maybe_nan || b.maybe_nan};
}

static bool holds(sr_bounds a, float x)
{
    return a.low <= x && x <= a.high;
}

static bool is_one_number(sr_bounds a)
{
    return a.low == a.high && !a.maybe_nan;
}

static bool endless(sr_bounds a)
{
    return isinf(a.low) || isinf(a.high);
}

static sr_bounds or_nan(sr_bounds a, bool maybe_nan)
{
    a.maybe_nan = a.maybe_nan || maybe_nan;
    return a;
}

/* What is left when NaN is replaced with a number from `stand_in`. */
static sr_bounds without_nan(sr_bounds a, sr_bounds stand_in)
{
    return a.maybe_nan ? hull((sr_bounds){a.low, a.high, false}, stand_in) : a;
}

/* For an operation that is monotonic in each operand, as rounding is. A corner with no value, such as 0 times
 * infinity, counts as 0: that is the one limit there which the other corners may not cover. */
static sr_bounds corners(sr_operation operation, sr_bounds a, sr_bounds b)
{
    sr_bounds result = {INFINITY, -INFINITY, a.maybe_nan || b.maybe_nan};
    for (int corner = 0; corner < 4; corner++) {
        const float x =
            sr_operate(operation, corner & 1 ? a.high : a.low, corner & 2 ? b.high : b.low, 0, (sr_immediate){0}, 0, 0);
        result = hull(result, isnan(x) ? or_nan(zero, true) : (sr_bounds){x, x, false});
    }
    return result;
}

/* Series are monotonic only to within their error, and saturate near the ends of the float range. */
static sr_bounds approximate_positive(sr_bounds a)
{
    const float slack = 1e-4f, tiny = 1e-18f, huge = 1e18f;
    return (sr_bounds){a.low < tiny ? 0 : sr_min(a.low * (1 - slack), huge),
                       a.high > huge ? INFINITY : sr_max(a.high * (1 + slack), tiny), a.maybe_nan};
}

static sr_bounds magnitude(sr_bounds a)
{
    return (sr_bounds){sr_max(sr_max(a.low, -a.high), 0), sr_max(-a.low, a.high), a.maybe_nan};
}

static sr_bounds positive_part(sr_bounds a)
{
    return (sr_bounds){sr_max(a.low, 0), sr_max(a.high, 0), a.maybe_nan || a.low < 0};
}

static sr_bounds product(sr_bounds a, sr_bounds b)
{
    return or_nan(corners(SR_OP_MULTIPLY, a, b), (holds(a, 0) && endless(b)) || (holds(b, 0) && endless(a)));
}

static sr_bounds quotient(sr_bounds a, sr_bounds b)
{
    if (b.low < 0 && b.high >= 0)
        return anything;
    return or_nan(corners(SR_OP_DIVIDE, a, b), holds(a, 0) && holds(b, 0));
}

static sr_bounds power(sr_bounds base, sr_bounds exponent)
{
    const sr_bounds size = approximate_positive(corners(SR_OP_POWER, magnitude(base), exponent));
    /* Even NaN to the power 0 is 1. */
    const sr_bounds result = base.low < 0 ? (sr_bounds){-size.high, size.high, true} : size;
    return holds(exponent, 0) ? hull(result, (sr_bounds){1, 1, false}) : result;
}

static sr_bounds logarithm(sr_bounds a)
{
    const float slack = 1e-4f;
    const sr_bounds result = corners(SR_OP_LOG, positive_part(a), zero);
    return (sr_bounds){result.low - slack, isinf(a.high) ? INFINITY : result.high + slack, result.maybe_nan};
}

/* For MIN and MAX, which give b when a is NaN. */
static sr_bounds extreme(sr_operation operation, sr_bounds a, sr_bounds b)
{
    const sr_bounds result = corners(operation, (sr_bounds){a.low, a.high, false}, b);
    return a.maybe_nan ? hull(result, b) : result;
}

static sr_bounds clamped(sr_bounds x, sr_bounds low, sr_bounds high)
{
    return extreme(SR_OP_MIN, extreme(SR_OP_MAX, x, low), high);
}

static sr_bounds mixture(sr_bounds a, sr_bounds b, sr_bounds share)
{
    sr_bounds result = corners(SR_OP_ADD, a, product(corners(SR_OP_SUBTRACT, b, a), share));
    result = holds(share, 0) ? hull(result, a) : result;
    result = holds(share, 1) ? hull(result, b) : result;
    const sr_bounds ends = hull(a, b);
    const bool overflows = ends.low < 0 && ends.high > 0 && isinf(ends.high - ends.low);
    if (share.low < 0 || share.high > 1 || overflows)
        return result;
    return (sr_bounds){sr_clamp(result.low, ends.low, ends.high), sr_clamp(result.high, ends.low, ends.high),
                       result.maybe_nan};
}

static sr_bounds table_bounds(sr_immediate immediate, sr_bounds place)
{
    sr_bounds result = {INFINITY, -INFINITY, false};
    for (int32_t i = place.maybe_nan ? 0 : sr_table_index(place.low, immediate);
         i <= sr_table_index(place.high, immediate); i++) {
        const float x = immediate.table[i];
        result = hull(result, isnan(x) ? anything : (sr_bounds){x, x, false});
    }
    return result;
}

sr_bounds sr_square_bounds(sr_bounds x)
{
    const sr_bounds size = magnitude(x);
    return (sr_bounds){size.low * size.low, size.high * size.high, size.maybe_nan};
}

static sr_bounds input_bounds(sr_input input)
{
    if (input >= SR_IN_SOURCE && input <= SR_IN_SOURCE_ALPHA)
        return unit;
    if (input <= SR_IN_COUNT || input == SR_IN_PARENT_AGE || input == SR_IN_PARENT_LIFE)
        return (sr_bounds){0, INFINITY, false};
    /* A simulation can blow up. */
    return anything;
}

sr_bounds sr_operation_bounds(sr_operation operation, const sr_bounds operands[3], sr_immediate immediate)
{
    const sr_bounds a = operands[0], b = operands[1], c = operands[2];
    switch (operation) {
    case SR_OP_INPUT:
        return input_bounds((sr_input)immediate.word);
    case SR_OP_COPY:
        return a;
    case SR_OP_ADD:
    case SR_OP_SUBTRACT:
    case SR_OP_FLOOR:
        return corners(operation, a, b);
    case SR_OP_MULTIPLY:
        return product(a, b);
    case SR_OP_DIVIDE:
        return quotient(a, b);
    case SR_OP_MODULO:
        return (sr_bounds){sr_min(b.low, 0), sr_max(b.high, 0), false};
    case SR_OP_POWER:
        return power(a, b);
    case SR_OP_MIN:
    case SR_OP_MAX:
        return extreme(operation, a, b);
    case SR_OP_CLAMP:
        return clamped(a, b, c);
    case SR_OP_CONFINE:
        return clamped(without_nan(a, zero), b, c);
    case SR_OP_MIX:
        return mixture(a, b, c);
    case SR_OP_LESS:
    case SR_OP_AT_MOST:
        return without_nan(corners(operation, a, b), zero);
    case SR_OP_SELECT:
        return !holds(a, 0) ? b : is_one_number(a) ? c : hull(b, c);
    case SR_OP_ABS:
        return magnitude(a);
    case SR_OP_SQRT:
        return corners(operation, positive_part(a), zero);
    case SR_OP_EXP:
        return approximate_positive(without_nan(corners(operation, a, zero), zero));
    case SR_OP_LOG:
        return logarithm(a);
    case SR_OP_SIN:
    case SR_OP_COS:
    case SR_OP_NOISE:
        return (sr_bounds){-1, 1, false};
    case SR_OP_ATAN2:
        return (sr_bounds){-SR_PI, SR_PI, false};
    case SR_OP_WRAP:
        return hull(a, (sr_bounds){0, INFINITY, false});
    case SR_OP_CLIP_TIME:
    case SR_OP_MUSIC:
        return anything;
    case SR_OP_PERIOD:
        return (sr_bounds){0, INFINITY, false};
    case SR_OP_CROSSFADE:
        return (sr_bounds){0, 2, false};
    case SR_OP_RAMP:
        return !a.maybe_nan && !c.maybe_nan && a.low >= c.high ? one : unit;
    case SR_OP_SMOOTH:
        return !a.maybe_nan && a.low >= 1 ? one : a.high <= 0 ? zero : unit;
    case SR_OP_EQUAL:
    case SR_OP_TO_SRGB:
    case SR_OP_SAMPLE:
    case SR_OP_RANDOM:
    case SR_OP_RANDOM_EACH:
    case SR_OP_RANDOM_SHARED:
        return unit;
    case SR_OP_FETCH:
        return table_bounds(immediate, a);
    case SR_OP_SEARCH: {
        const sr_bounds further = corners(SR_OP_ADD, a, b), entry = table_bounds(immediate, further);
        return !c.maybe_nan && !entry.maybe_nan && entry.high <= c.low ? further : hull(a, further);
    }
    }
    return anything;
}

sr_bounds sr_bounds_given(const sr_value *value, sr_input input, sr_bounds known)
{
    const sr_program *program = value->program;
    sr_bounds registers[SR_MAX_REGISTERS] = {0}, outputs[3] = {{value->low[0], value->high[0], false}};
    for (size_t step = 0; program && step < program->length; step++) {
        const sr_instruction *instruction = &program->code[step];
        sr_bounds operands[3];
        for (int i = 0; i < 3; i++) {
            const sr_operand place = instruction->operand[i];
            if (place.kind == SR_OPERAND_CONSTANT) {
                const float constant = program->constants[(size_t)place.index * SR_LANE_STEP];
                operands[i] = isnan(constant) ? anything : (sr_bounds){constant, constant, false};
            } else if (place.kind == SR_OPERAND_INPUT) {
                operands[i] = place.index == input ? known : input_bounds((sr_input)place.index);
            } else {
                operands[i] = (place.kind == SR_OPERAND_OUTPUT ? outputs : registers)[place.index];
            }
        }
        (instruction->result.kind == SR_OPERAND_OUTPUT ? outputs : registers)[instruction->result.index] =
            sr_operation_bounds(instruction->operation, operands, instruction->immediate);
    }
    return outputs[0];
}
