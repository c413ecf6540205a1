/* Interval arithmetic. Bounds hold for the rounded results that the evaluator gives, not just for exact ones. */
#pragma once

#include "value/block.h"
#include "value/operations.h"
#include "value/value.h"

typedef struct {
    float low, high;
    bool maybe_nan; /* beside the numbers from low to high */
} sr_bounds;

sr_bounds sr_operation_bounds(sr_operation operation, const sr_bounds operands[3], sr_immediate immediate);
/* Of x * x, which is tighter than the product of two unrelated numbers. */
sr_bounds sr_square_bounds(sr_bounds x);
/* Of a compiled value's first component, once more is known about one of its inputs. */
sr_bounds sr_bounds_given(const sr_value *value, sr_input input, sr_bounds known);
