/* One picture to be made: a frame, or its mirror image in water. */
#pragma once

#include "draw/image/tile.h"
#include "draw/light/lighting.h"
#include "draw/view/scene.h"

typedef struct sr_atmosphere sr_atmosphere;

typedef struct sr_shot {
    const sr_draw_scene *scene;
    sr_render_settings settings;
    sr_grid grid; /* supersampled */
    double seconds;
    float shutter;       /* how long it is open, in the scene's seconds */
    sr_view view, later; /* now, and that much later */
    bool mirrored;       /* then the views are reflected in the level y = `water`, and nothing below that shows */
    float water;
    const sr_lighting *lighting;
    const sr_atmosphere *air; /* NULL if the scene has no world */
    sr_rect needed;           /* all of it, or the part of a mirror image that water shows; set by the rasteriser */

} sr_shot;

/* For a value that may change over time. */
static inline sr_vec sr_shot_value(const sr_shot *shot, const sr_value *value)
{
    return sr_eval_at(value, sr_camera_instant(&shot->scene->camera, shot->seconds));
}
