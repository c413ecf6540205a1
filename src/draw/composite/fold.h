/* Enlarging a reduced layer to the frame costs more than drawing it, so neighbouring ones are merged first. */
#pragma once

#include "draw/composite/layer_pool.h"
#include "draw/composite/stack.h"

/* Merges a pass's image with the one before it, where that is cheaper. The pass with the finer level keeps the result,
 * and the other is left empty. */
void sr_stack_fold(sr_stack *stack, size_t index, sr_layer_pool *layers);
