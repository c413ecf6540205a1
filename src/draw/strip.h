/* A soft line through points on the screen, whose width and colour vary along it. Where it is thin it is drawn as
 * dashes; where it is wide, as quads with mitred joints. */
#pragma once

#include "draw/projection.h"

/* Across it the light falls as (1 - y^2)^2, which has this mean, and this variance in widths squared. */
#define SR_STRIP_MEAN (8.0f / 15)
#define SR_STRIP_VARIANCE (1.0f / 28)

/* For the figure whose marks these are. `own` is how the colour tilts; `more`, the half-widths and if it is a cap. */
#define SR_STRIP_SHADER                                                          \
    "vec4 figure() {\n"                                                          \
    "    vec2 out_by = vec2(at.x * more.z, at.y / mix(more.x, more.y, at.x));\n" \
    "    float inside = max(1 - dot(out_by, out_by), 0);\n"                      \
    "    return inside * inside * (1 + own * (1 - 2 * clamp(at.x, 0, 1)));\n"    \
    "}"
enum { SR_STRIP_NUMBERS = 7 };
void sr_strip_corners(const sr_mark *mark, float shrink, sr_rgba corners[4]);

typedef struct {
    sr_rgba color; /* on the middle line */
    sr_plane at;
    float width, depth;
    float soft; /* as in sr_mark */
} sr_joint;

/* Its ends are round. */
void sr_strip_emit(const sr_projecting *job, const sr_joint *joints, int count);
