/* A soft line through points on the screen, whose width and colour vary along it. Where it is thin it is drawn as
 * line splats. Where it is wide, each piece is a round brush dragged from one joint to the next: the pieces overlap and
 * sum to an even line, so a turn tighter than the width cannot fold as a mitre would, and any piece may take any level.
 */
#pragma once

#include "draw/project/projection.h"

/* Across it the light falls as (1 - y^2)^2, which has this mean, and this variance in widths squared. */
#define SR_STRIP_MEAN (8.0f / 15)
#define SR_STRIP_VARIANCE (1.0f / 28)

/* For the figure whose sprites these are. */
extern const char sr_strip_shader[];
sr_rgba sr_strip_mean(const sr_look *look, const float attributes[SR_INSTANCE_ATTRIBUTES]);

typedef struct {
    sr_rgba color; /* on the middle line */
    sr_vec2 at;
    float width, depth;
    float soft; /* as in sr_sprite */
} sr_joint;

/* One joint makes a dot. */
void sr_strip_emit(const sr_projecting *job, const sr_joint *joints, int count);
