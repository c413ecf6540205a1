/* The steps on either side of the rasteriser, from a simulated moment to a frame. The pipeline runs them for several
 * frames at once, and the library for one at a time. */
#pragma once

#include "draw/composite/compose.h"
#include "draw/frame.h"
#include "render/inspector.h"

typedef struct {
    const sr_scene *scene;
    sr_pool *pool;
    sr_draw_scene draw_scene; /* the scene's, but smaller for a draft */
    sr_render_settings settings;
    sr_compositor *compositor;
} sr_drawing;

/* Whether frames of the scene's size can be drawn with that many samples a side. */
bool sr_drawing_check(const sr_scene *scene, int supersample, sr_error *error);

/* It borrows the scene and the pool, and must stay where it is. */
void sr_drawing_start(sr_drawing *drawing, const sr_scene *scene, sr_render_settings settings, sr_pool *pool);
void sr_drawing_release(sr_drawing *drawing);

sr_moment sr_drawing_moment(const sr_drawing *drawing, const sr_inspector *inspector);
/* Gives the plan the gases and the footage of the moment that the inspector is at. */
bool sr_drawing_prepare(const sr_drawing *drawing, const sr_inspector *inspector, sr_frame_plan *plan, sr_error *error);
/* Then projects that moment. The rasteriser is as in sr_frame_project. */
bool sr_drawing_project(const sr_drawing *drawing, const sr_inspector *inspector, sr_rasteriser *rasteriser,
                        sr_frame_plan *plan, sr_error *error);
/* Makes a frame of the scene's full size from a rasterised plan. */
void sr_drawing_compose(const sr_drawing *drawing, const sr_frame_stacks *stacks, sr_frame_forms frame);
