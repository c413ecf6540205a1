/* A line through points, measured along its length, so that it can be travelled at even speed. */
#pragma once

#include "base/memory.h"
#include "base/vector.h"

#include <stdbool.h>

enum { SR_MAX_SPLINE_POINTS = 100000 };

/* A polyline, fine enough to stand for the curve. A closed one ends with its first point. */
typedef struct {
    const sr_vec *points;
    const float *shares; /* of the length, at each point: from exactly 0 to exactly 1, never falling */
    size_t count;        /* at least 2 */
    float length;
} sr_spline;

/* Takes 1 to SR_MAX_SPLINE_POINTS finite points; one that repeats the last is passed over. `smooth` asks for a
 * centripetal Catmull-Rom curve, which has no loops or cusps between points. The arena owns the result. */
sr_spline sr_spline_through(sr_arena *arena, const sr_vec *points, size_t count, bool smooth, bool closed);

/* The point at a share of the length, which is held to 0..1. `heading` receives the unit direction. */
sr_vec sr_spline_at(const sr_spline *spline, float share, sr_vec *heading);
