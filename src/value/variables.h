/* Evaluating a value that belongs to no particle, but reads variables. */
#pragma once

#include "value/value.h"

#include <stddef.h>

/* sr_eval_at, with the first `count` variables given. */
sr_vec sr_eval_with(const sr_value *value, sr_instant instant, const float *variables, size_t count);
