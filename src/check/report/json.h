/* What `check` and `compare` found, as JSON. */
#pragma once

#include "base/json.h"
#include "check/compare/comparison.h"
#include "check/result.h"

json_t *sr_check_json(const sr_check_result *results, size_t count);
json_t *sr_comparison_json(const sr_comparison *comparison);
