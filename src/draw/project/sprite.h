/* Particles that have a shape on the screen. */
#pragma once

#include "base/memory.h"
#include "draw/image/layer.h"
#include "draw/image/vec2.h"

/* A sweep shorter than this, in a layer's pixels, cannot be seen. */
#define SR_SHORTEST_SWEEP 0.75f

enum { SR_INSTANCE_ATTRIBUTES = 8 };

/* The plane in which an oriented figure lies, at one place on the screen. */
typedef struct {
    float depth;
    sr_vec2 slope; /* what the depth gains in a pixel; 0 for a figure that has one depth all over */
} sr_depth_plane;

/* The same plane, as far along as its slope there would add `gain` to the depth. Perspective keeps 1 / depth linear. */
SR_INLINE sr_depth_plane sr_depth_plane_further(sr_depth_plane tilt, float gain, bool perspective)
{
    const float growth = perspective ? 1 / sr_max(1 - gain / sr_max(tilt.depth, 1e-9f), 0.01f) : 1;
    return (sr_depth_plane){tilt.depth + gain * growth, sr_vec2_scale(tilt.slope, growth * growth)};
}

/* Perspective puts the point `at` of an oriented figure at q = at / (1 + slant . at), in units of the figure's axes at
 * its middle. A sprite whose figure is warped so is a frame around it, from `middle - half` to `middle + half` in q. */
typedef struct {
    sr_vec2 slant, middle;
    sr_vec2 half; /* 0 for a figure that fills its sprite */
} sr_warp;

static inline bool sr_is_warped(const sr_warp *warp)
{
    return warp->half.x > 0;
}

/* Its members are those of sr_projection. */
typedef struct {
    sr_rgba color;
    float x, y, depth, defocus;
    sr_vec2 across, down, sweep;
    float soft;    /* the distance in front of an object over which it fades */
    float picture; /* which of its look's pictures it shows; a fraction dissolves into the next */
    /* A splat keeps these only if its look needs them. */
    sr_depth_plane tilt;
    sr_warp warp;
    float attributes[SR_INSTANCE_ATTRIBUTES];
} sr_sprite;

typedef SR_ARRAY(sr_sprite) sr_sprites;

/* No pixel that it touches lies farther than this from its middle, in x and in y. */
static inline sr_vec2 sr_sprite_reach(const sr_sprite *sprite)
{
    const float rim = sprite->defocus * 4 + 3;
    return (sr_vec2){fabsf(sprite->across.x) + fabsf(sprite->down.x) + fabsf(sprite->sweep.x) / 2 + rim,
                     fabsf(sprite->across.y) + fabsf(sprite->down.y) + fabsf(sprite->sweep.y) / 2 + rim};
}
