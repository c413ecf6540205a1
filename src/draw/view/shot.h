/* One picture to be made of a moment: the frame itself, or a secondary view that the frame needs, such as its
 * reflection in water or a shadow map. Every stage from projecting to stacking takes either. */
#pragma once

#include "draw/image/hue.h"
#include "draw/view/scene.h"

/* Nothing shows where dot(normal, point) < offset. */
typedef struct {
    sr_vec normal;
    float offset;
} sr_clip_plane;

typedef struct {
    const sr_draw_scene *scene;
    sr_render_settings settings;
    sr_grid grid; /* supersampled */
    double seconds;
    float shutter;       /* how long it is open, in the scene's seconds */
    sr_view view, later; /* now, and that much later */
    sr_view next;        /* a frame later; set only for a pass of motion */
    float frame_seconds;
    const struct sr_lighting *lighting;
    const struct sr_atmosphere *air; /* NULL if the scene has no world */
    const struct sr_volumes *volumes;
    double clip_seconds, clip_shutter, clip_frame_seconds; /* those three on the clip's clock */
    sr_hue hue;
    const struct sr_networks *networks; /* NULL until they are found */
    const struct sr_masks *masks;       /* NULL if the scene has no mattes */
    const struct sr_mask *front_of;     /* it holds only what is nearer than this one, unless that is NULL */

    /* A secondary view is not exposed, and may have coarser meshes. The rest are zero for the frame. */
    bool secondary;
    bool for_shadow;                     /* it is a lamp's view */
    bool blurred;                        /* by whatever shows it, so coarser layers will do */
    sr_clip_plane clip;                  /* its rays start there, and not at the eye */
    const struct sr_placement *left_out; /* the object that shows it */
} sr_shot;

static inline bool sr_shot_clips(const sr_shot *shot)
{
    return sr_dot(shot->clip.normal, shot->clip.normal) > 0;
}

/* Negative for a point that is clipped; 0 everywhere if the shot does not clip. */
SR_INLINE float sr_clip_distance(sr_clip_plane clip, sr_vec point)
{
    return sr_dot(clip.normal, point) - clip.offset;
}

/* For a value that may change over time. */
static inline sr_vec sr_shot_value(const sr_shot *shot, const sr_value *value)
{
    return sr_eval_at(value, sr_camera_instant(&shot->scene->camera, shot->seconds));
}
