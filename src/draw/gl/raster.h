/* Draws a plan's objects and quads through GL, and reads them back into memory. */
#pragma once

#include "draw/depth/upsampling.h"
#include "draw/gl/shaders.h"
#include "draw/project/plan.h"
#include "draw/splat/mip_chain.h"
#include "draw/world/backdrop.h"
#include "draw/world/shadow_maps.h"

typedef struct sr_rasteriser sr_rasteriser;

/* Takes over a new GL context and opens it, so it belongs to one thread. */
sr_rasteriser *sr_rasteriser_new(sr_gl *gl, sr_error *error);
void sr_rasteriser_free(sr_rasteriser **rasteriser);
sr_gl_renderer sr_rasteriser_renderer(const sr_rasteriser *rasteriser);
/* Drops what belongs to one scene or frame size, and keeps the context and the compiled shaders. */
void sr_rasteriser_forget(sr_rasteriser *rasteriser);

/* Only the pixels in `needed` are sure to be drawn. */
bool sr_rasterise_backdrop(sr_rasteriser *rasteriser, const sr_plan *plan, sr_rect needed, sr_backdrop *backdrop,
                           sr_pool *pool, sr_error *error);

bool sr_rasterise_shadow(sr_rasteriser *rasteriser, sr_shadow *shadow, sr_shadow_casters *casters, const sr_shot *frame,
                         const sr_model_particles *models, sr_pool *pool, sr_error *error);

/* What GL makes of one pass. */
typedef struct {
    sr_layer layer;            /* its rectangle is empty if there is nothing to composite */
    sr_layer near;             /* has pixels only for a reduced layer that objects reach into: see depth.h */
    sr_upsampling *upsampling; /* where those two do not suffice, or NULL */
} sr_pass_image;

sr_hiding sr_pass_hiding(const sr_plan *plan, const sr_pass *pass, const sr_depth *depth);
/* Fills an image whose memory the caller has given it, with `near` and `upsampling` if it is hidden by depth ranges.
 * For a direct pass, it holds the picture so far. */
bool sr_rasterise_pass(sr_rasteriser *self, const sr_plan *plan, const sr_pass *pass, sr_depth *depth,
                       sr_pass_image *image, sr_error *error);

/* What the splatter draws a look from, until the scene is forgotten. GL draws a figure's pictures when they are first
 * asked for. NULL on failure. */
sr_mip_chain *sr_rasterise_pictures(sr_rasteriser *self, const sr_shot *shot, const sr_look *look, sr_error *error);
