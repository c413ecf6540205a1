/* The stages of drawing one frame: projecting makes its plans, and rasterising their stacks, which compose.h takes to
 * pixels. Each stage only reads what the one before made, so they can work on different frames at once. */
#pragma once

#include "draw/composite/layer_pool.h"
#include "draw/composite/stack.h"
#include "draw/footage/plate_effects.h"
#include "draw/light/lighting.h"
#include "draw/light/particle_medium.h"
#include "draw/links/network.h"
#include "draw/matte/mask.h"
#include "draw/volume/volume.h"

enum { SR_MAIN_SHOT, SR_REFLECTION, SR_SPILL, SR_SHOTS };

/* Start as {0}. Like the rest here, it keeps its memory from frame to frame. */
typedef struct {
    sr_plan shots[SR_SHOTS];
    bool reflects;
    sr_lighting lighting;
    sr_atmosphere air;
    sr_volumes volumes;
    sr_shadow shadows[SR_MAX_SHADOWS];
    sr_shadow_casters casters[SR_MAX_SHADOWS];
    sr_particle_medium smoke;
    sr_networks networks;
    sr_plate plate; /* these two for the caller to load first */
    sr_masks masks;
    sr_haze haze;
    bool spills;
    sr_draw_scene alone; /* of the shot that spills */
} sr_frame_plan;

/* What the simulation holds at one moment of the scene. */
typedef struct {
    const sr_slice *slices;
    size_t slice_count;
    const sr_gas_moment *gases;
    size_t gas_count;
    double seconds;
    double frame_seconds;                    /* the scene time that a frame lasts */
    double clip_seconds, clip_frame_seconds; /* the same two on the clip's clock */
} sr_moment;

/* Comes first. The moment may then be projected and rasterised for each pass, and last for the picture. */
void sr_frame_take_gases(sr_frame_plan *frame, const sr_draw_scene *scene, sr_render_settings settings,
                         const sr_moment *moment, sr_pool *pool);

/* Particles are lit as they are projected, so with shadow maps that stage needs the rasteriser and its thread. */
bool sr_frame_projects_with_gl(const sr_draw_scene *scene);
/* Otherwise `rasteriser` may be NULL. */
bool sr_frame_project(sr_frame_plan *frame, const sr_draw_scene *scene, sr_render_settings settings,
                      const sr_moment *moment, sr_rasteriser *rasteriser, sr_pool *pool, sr_error *error);
void sr_frame_plan_release(sr_frame_plan *frame);

/* Start as {0}. */
typedef struct {
    sr_stack shots[SR_SHOTS];
    sr_layer_pool layers[SR_SHOTS];
    sr_stack fronts[SR_MAX_MATTES];
    sr_layer_pool front_layers[SR_MAX_MATTES];
    sr_spill spill;
    sr_plate_effects effects;
} sr_frame_stacks;

/* The stacks borrow the plan. */
bool sr_frame_rasterise(sr_frame_stacks *stacks, const sr_frame_plan *frame, sr_rasteriser *rasteriser, sr_pool *pool,
                        sr_error *error);
void sr_frame_stacks_release(sr_frame_stacks *stacks);
