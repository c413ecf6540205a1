/* Particles that have a shape on the screen. */
#pragma once

#include "base/memory.h"
#include "draw/image/layer.h"
#include "draw/image/vec2.h"

enum { SR_OWN_NUMBERS = 8 };

/* The plane in which a laid figure lies, at one place on the screen. */
typedef struct {
    float depth;
    sr_plane slope; /* what the depth gains in a pixel; 0 for a figure that has one depth all over */
} sr_tilt;

/* The same plane, as far along as its slope there would add `gain` to the depth. Perspective keeps 1 / depth linear. */
SR_INLINE sr_tilt sr_tilt_further(sr_tilt tilt, float gain, bool perspective)
{
    const float growth = perspective ? 1 / sr_max(1 - gain / sr_max(tilt.depth, 1e-9f), 0.01f) : 1;
    return (sr_tilt){tilt.depth + gain * growth, sr_plane_scale(tilt.slope, growth * growth)};
}

/* Perspective puts the point `at` of a laid figure at q = at / (1 + slant . at), in units of the figure's axes at its
 * middle. A mark whose figure is warped so is a frame around it, from `middle - half` to `middle + half` in q. */
typedef struct {
    sr_plane slant, middle;
    sr_plane half; /* 0 for a figure that fills its mark */
} sr_warp;

static inline bool sr_is_warped(const sr_warp *warp)
{
    return warp->half.x > 0;
}

/* Its members are those of sr_projection. */
typedef struct {
    sr_rgba color;
    float x, y, depth, defocus;
    sr_plane across, down, sweep;
    float soft; /* the distance in front of an object over which it fades */
    sr_tilt tilt;
    sr_warp warp;
    float own[SR_OWN_NUMBERS];
} sr_mark;

typedef SR_ARRAY(sr_mark) sr_marks;
