/* Numbers for the page, which has no use for null in their place. */
#pragma once

#include "base/json.h"
#include "base/vector.h"

static inline json_t *sr_float_json(float number)
{
    return sr_json_rounded("%.7g", isfinite(number) ? number + 0.0 : 0.0);
}

static inline json_t *sr_seconds_json(double seconds)
{
    return sr_json_rounded("%.4f", isfinite(seconds) ? round(seconds * 1e4) / 1e4 + 0.0 : 0.0);
}

static inline json_t *sr_vector_json(sr_vec vector)
{
    return sr_json_pack("[ooo]", sr_float_json(vector.x), sr_float_json(vector.y), sr_float_json(vector.z));
}
