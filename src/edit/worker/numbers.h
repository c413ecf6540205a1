/* Numbers for the page, which has no use for null in their place. */
#pragma once

#include "base/file.h"
#include "base/json.h"
#include "base/vector.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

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

/* Takes the value over. Its numbers are all rounded, so unlike sr_json_dump this need not search for a precision. */
static inline sr_bytes sr_rounded_json_bytes(sr_arena *arena, json_t *value)
{
    char *text = sr_required(json_dumps(value, JSON_COMPACT | JSON_REAL_PRECISION(DBL_DIG)));
    json_decref(value);
    sr_arena_adopt(arena, text, free);
    return (sr_bytes){(const uint8_t *)text, strlen(text)};
}
