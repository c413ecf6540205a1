/* Everything about a scene that decides its picture, apart from the particles themselves. */
#pragma once

#include "draw/figure/look.h"
#include "draw/light/rig.h"
#include "draw/post/post.h"
#include "draw/view/adjust.h"
#include "draw/view/settings.h"

typedef struct sr_world sr_world;

typedef struct {
    int width, height;
    bool linear; /* or blend sRGB values as they stand and clamp, as game engines do */
    bool transparent;
    float background[3];   /* sRGB */
    bool background_fills; /* footage of another shape is cropped, and leaves no bars */
    sr_camera camera;
    sr_adjust adjust;
    sr_post post;
    sr_rig rig;
    const sr_world *world; /* NULL if there is no object, sky, fog or particle that is a model */
    const sr_look **looks; /* by emitter's rank */
    size_t look_count;
    sr_aov aov;
    const struct sr_matte *mattes;
    size_t matte_count;
    bool has_depth_map; /* among them */
} sr_draw_scene;

/* Whether particles may have a depth to be hidden by. */
static inline bool sr_draw_scene_has_depth(const sr_draw_scene *scene)
{
    return scene->world || scene->has_depth_map;
}

/* What to draw in a scene's place: the same or, for a draft of a large frame, half as large. */
sr_draw_scene sr_draft_scene(sr_draw_scene scene, sr_render_settings settings);

/* Makes four pixels of each, in place: the half-size picture lies packed at the start of the frame's memory. */
void sr_draft_enlarge(uint8_t *frame, int width, int height, size_t pixel_bytes);
