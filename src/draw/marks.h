/* Particles that have a shape on the screen. */
#pragma once

#include "base/memory.h"
#include "draw/layer.h"
#include "draw/plane.h"

enum { SR_OWN_NUMBERS = 8 };

/* Its members are those of sr_projection. */
typedef struct {
    sr_rgba color;
    float x, y, depth, defocus;
    sr_plane across, down, sweep;
    float soft; /* the distance in front of an object over which it fades */
    float own[SR_OWN_NUMBERS];
} sr_mark;

typedef SR_ARRAY(sr_mark) sr_marks;
