/* The mattes of one frame, at its size.
 *
 * A matte at a distance gets a shot of its own, its front, with only what is nearer. The two pictures are mixed by the
 * matte, so a soft edge is exact whatever the blend. A depth map joins the depth of the objects instead. */
#pragma once

#include "base/pool.h"
#include "draw/matte/matte.h"
#include "draw/view/shot.h"
#include "draw/world/plate.h"

enum { SR_MASK_SOLID = UINT16_MAX };

typedef struct {
    uint16_t least, most;
} sr_mask_range;

typedef struct sr_mask {
    sr_plate plate;
    int width, height, supersample;
    uint16_t *values;      /* for each output pixel, rows end to end */
    sr_mask_range *blocks; /* for each square of them */
    sr_rect bounds;        /* of all that is not clear, on the shot's grid */
    float distance;        /* -INFINITY if it hides everything */
} sr_mask;

/* Start as {0}. */
typedef struct sr_masks {
    sr_mask all[SR_MAX_MATTES];
    const sr_mask *cuts[SR_MAX_MATTES]; /* those that show and are not depth maps, from the farthest */
    int cut_count;
    float *depth; /* the nearest of the depth maps at each output pixel; NULL if there are none */
    int width, supersample;
} sr_masks;

/* `numbers` has the frame of each of the scene's mattes. */
bool sr_masks_load(sr_masks *self, const sr_draw_scene *scene, const int64_t *numbers, double clip_seconds,
                   int supersample, sr_pool *pool, sr_error *error);
void sr_masks_release(sr_masks *self);

/* Here places are on the shot's grid. The range may be wider than the truth. */
sr_mask_range sr_mask_range_in(const sr_mask *self, sr_rect rect);

/* How much shows at a pixel of something at that depth. */
float sr_masks_visibility(const sr_masks *self, int x, int y, float depth);

/* NULL if none apply to it. */
static inline const sr_masks *sr_shot_masks(const sr_shot *shot)
{
    return shot->secondary ? NULL : shot->masks;
}

/* Whether it is a front, or has a depth map. */
static inline bool sr_shot_hides_surfaces(const sr_shot *shot)
{
    return sr_shot_masks(shot) && (shot->front_of || shot->masks->depth);
}

/* The depth past which a front or a depth map leaves things out. */
SR_INLINE float sr_shot_farthest(const sr_shot *shot, int x, int y)
{
    const sr_masks *masks = shot->masks;
    const int n = masks->supersample;
    return sr_min(shot->front_of ? shot->front_of->distance : INFINITY,
                  masks->depth ? masks->depth[(size_t)(y / n) * (size_t)masks->width + (size_t)(x / n)] : INFINITY);
}

/* False if the mattes leave nothing of that part of the shot in the frame. */
bool sr_shot_shows(const sr_shot *shot, sr_rect rect);
