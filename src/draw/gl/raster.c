#include "draw/gl/raster.h"

#include "draw/gl/batcher.h"
#include "draw/gl/target.h"

#include <stdlib.h>

enum { RETIRED_CHAINS = 12 };

struct sr_rasteriser {
    sr_gl *gl;
    sr_batcher batcher;
    sr_visibility_pass *visibility;
    SR_ARRAY(sr_target) targets;
    sr_staging staging;
    SR_ARRAY(sr_mip_chain *) chains;
    sr_mip_chain *retired[RETIRED_CHAINS]; /* of earlier scenes' figures; any may be NULL */
    size_t evictions;
};

sr_rasteriser *sr_rasteriser_new(sr_gl *gl, sr_error *error)
{
    if (!sr_gl_open(gl, error)) {
        sr_gl_close(&gl);
        return NULL;
    }
    sr_rasteriser *self = sr_alloc(1, sizeof *self);
    self->gl = gl;
    sr_batcher_prepare(&self->batcher, gl);
    return self;
}

void sr_rasteriser_free(sr_rasteriser **rasteriser)
{
    if (!*rasteriser)
        return;
    sr_rasteriser_forget(*rasteriser);
    for (size_t i = 0; i < RETIRED_CHAINS; i++)
        sr_mip_chain_free(&(*rasteriser)->retired[i]);
    free((*rasteriser)->targets.items);
    free((void *)(*rasteriser)->chains.items);
    sr_shaders_release(&(*rasteriser)->batcher.shaders);
    sr_visibility_pass_free(&(*rasteriser)->visibility);
    sr_gl_close(&(*rasteriser)->gl);
    free((*rasteriser)->staging.halves.items);
    free((*rasteriser)->staging.nothing.items);
    free(*rasteriser);
    *rasteriser = NULL;
}

sr_gl_renderer sr_rasteriser_renderer(const sr_rasteriser *rasteriser)
{
    return rasteriser->gl->renderer;
}

/* Filtering a figure costs more than a light frame, and the next scene, as in the composer, is often much the same. */
static void retire(sr_rasteriser *self, sr_mip_chain *chain)
{
    if (!chain->drawn.pixels) {
        sr_mip_chain_free(&chain);
        return;
    }
    size_t place = 0;
    while (place < RETIRED_CHAINS && self->retired[place])
        place++;
    if (place == RETIRED_CHAINS) {
        place = self->evictions++ % RETIRED_CHAINS;
        sr_mip_chain_free(&self->retired[place]);
    }
    chain->look = NULL;
    self->retired[place] = chain;
}

/* Takes the pictures over. */
static sr_mip_chain *chain_for(sr_rasteriser *self, const sr_look *look, sr_layer drawn)
{
    for (size_t i = 0; i < RETIRED_CHAINS; i++) {
        sr_mip_chain *chain = self->retired[i];
        if (chain && sr_mip_chain_holds(chain, look, drawn)) {
            self->retired[i] = NULL;
            chain->look = look;
            free(drawn.pixels);
            return chain;
        }
    }
    return sr_mip_chain_new(look, drawn);
}

void sr_rasteriser_forget(sr_rasteriser *rasteriser)
{
    const sr_gl *gl = rasteriser->gl;
    sr_shaders_forget_textures(&rasteriser->batcher.shaders, gl);
    sr_visibility_pass_forget(rasteriser->visibility, gl);
    for (size_t i = 0; i < rasteriser->targets.count; i++)
        sr_target_release(gl, &rasteriser->targets.items[i]);
    for (size_t i = 0; i < rasteriser->chains.count; i++)
        retire(rasteriser, rasteriser->chains.items[i]);
    rasteriser->targets.count = rasteriser->chains.count = 0;
}

static bool check_gl(const sr_gl *gl, sr_error *error)
{
    const GLenum fault = gl->GetError();
    return fault == GL_NO_ERROR || sr_fail(error, SR_SYSTEM_FAILURE, SR_NOWHERE, "OpenGL failed: %s (0x%x)",
                                           fault == GL_OUT_OF_MEMORY ? "out of memory" : "internal error", fault);
}

bool sr_rasterise_backdrop(sr_rasteriser *rasteriser, const sr_plan *plan, sr_rect needed, sr_backdrop *backdrop,
                           sr_pool *pool, sr_error *error)
{
    return sr_backdrop_draw(backdrop, &rasteriser->visibility, rasteriser->gl, &plan->shot, &plan->models, needed, pool,
                            error) &&
           check_gl(rasteriser->gl, error);
}

bool sr_rasterise_shadow(sr_rasteriser *rasteriser, sr_shadow *shadow, sr_shadow_casters *casters, const sr_shot *frame,
                         const sr_model_particles *models, sr_pool *pool, sr_error *error)
{
    return sr_shadow_maps_draw(shadow, casters, &rasteriser->visibility, rasteriser->gl, frame, models, pool, error) &&
           check_gl(rasteriser->gl, error);
}

/* Every shot and pass of one size and format draws on the same target. */
static sr_target *target_for(sr_rasteriser *self, sr_rect all, GLint format)
{
    for (sr_target *each = self->targets.items; each < self->targets.items + self->targets.count; each++)
        if (each->format == format && memcmp(&each->all, &all, sizeof all) == 0)
            return each;
    SR_PUSH(self->targets, (sr_target){all, format});
    return &self->targets.items[self->targets.count - 1];
}

static bool may_be_hidden(const sr_plan *plan, const sr_quads *quads, int level, const sr_depth *depth)
{
    const sr_rect reach = sr_layer_reach(sr_rect_meet(quads->bounds, sr_level_rect(plan->shot.grid, level)), level);
    return quads->count && sr_depth_nearest(depth, reach) > sr_inverse_depth(&plan->shot.view, quads->farthest);
}

sr_hiding sr_pass_hiding(const sr_plan *plan, const sr_pass *pass, const sr_depth *depth)
{
    bool hidden =
        pass->kind == SR_PASS_VOLUMES && sr_depth_nearest(depth, sr_layer_reach(pass->bounds, pass->level)) > 0;
    for (size_t i = pass->first_batch; !hidden && i < pass->past_batch; i++)
        hidden = may_be_hidden(plan, &plan->batches.items[i].quads[pass->level], pass->level, depth);
    return !hidden ? SR_UNHIDDEN : pass->level ? SR_HIDDEN_BY_RANGES : SR_HIDDEN_BY_PIXELS;
}

static bool draw_batches(sr_rasteriser *self, const sr_plan *plan, const sr_pass *pass, const sr_depth *depth,
                         sr_hiding hiding, sr_error *error)
{
    const sr_rect all = sr_level_rect(plan->shot.grid, pass->level);
    const float setback = plan->shot.view.setback;
    const bool halved = pass->kind != SR_PASS_DIRECT;
    for (size_t i = pass->first_batch; i < pass->past_batch; i++) {
        const sr_draw_batch *batch = &plan->batches.items[i];
        const sr_quads *quads = &batch->quads[pass->level];
        const bool open = hiding == SR_HIDDEN_BY_PIXELS && !may_be_hidden(plan, quads, 0, depth);
        const sr_draw_call call = {batch->look, quads, all, open ? SR_UNHIDDEN : hiding, setback, halved};
        if (!sr_batcher_draw(&self->batcher, self->gl, &call, error))
            return false;
    }
    return true;
}

/* For a reduced layer that has just been drawn twice. */
static bool draw_for_upsampling(sr_rasteriser *self, const sr_plan *plan, const sr_pass *pass, const sr_depth *depth,
                                sr_target *onto, sr_pass_image *image, sr_error *error)
{
    sr_upsampling *upsampling = image->upsampling;
    if (!sr_upsampling_find(upsampling, depth, &image->layer, &image->near, pass->level)) {
        image->upsampling = NULL;
        return true;
    }
    sr_target_upload_depth(self->gl, onto, upsampling->depths.items, true, upsampling->rect);
    sr_target_scissor(self->gl, onto, upsampling->rect);
    if (!draw_batches(self, plan, pass, depth, SR_HIDDEN_BY_RANGES, error))
        return false;
    sr_target_read(self->gl, &self->staging, onto, 0, upsampling->rect, &upsampling->far.layer);
    sr_target_read(self->gl, &self->staging, onto, 2, upsampling->rect, &upsampling->near.layer);
    return true;
}

bool sr_rasterise_pass(sr_rasteriser *self, const sr_plan *plan, const sr_pass *pass, sr_depth *depth,
                       sr_pass_image *image, sr_error *error)
{
    const sr_gl *gl = self->gl;
    const bool direct = pass->kind == SR_PASS_DIRECT;
    const sr_rect all = sr_level_rect(plan->shot.grid, pass->level), bounds = image->layer.rect;
    const sr_hiding hiding = sr_pass_hiding(plan, pass, depth);
    /* A fixed-point target clamps after every particle, as a game's screen does. */
    sr_target *onto = target_for(self, all, !direct ? GL_RG32F : plan->shot.scene->linear ? GL_RGBA32F : GL_RGBA16);
    if (hiding != SR_UNHIDDEN)
        sr_target_upload_depth(gl, onto,
                               pass->level ? (const void *)sr_depth_reduce(depth, pass->level, bounds)->around.items
                                           : depth->inverse_depth.items,
                               pass->level > 0, sr_rect_meet(all, sr_rect_grown(bounds, 1, 1)));
    sr_batcher_bind(&self->batcher, gl);
    if (!sr_target_bind(gl, onto, direct ? 1 : hiding == SR_HIDDEN_BY_RANGES ? 4 : 2, error))
        return false;
    sr_target_scissor(gl, onto, bounds);
    const int width = bounds.x1 - bounds.x0, height = bounds.y1 - bounds.y0;
    if (direct)
        gl->TexSubImage2D(GL_TEXTURE_2D, 0, bounds.x0, bounds.y0, width, height, GL_RGBA, GL_FLOAT,
                          image->layer.pixels);
    if (!draw_batches(self, plan, pass, depth, hiding, error))
        return false;
    if (direct)
        gl->ReadPixels(bounds.x0, bounds.y0, width, height, GL_RGBA, GL_FLOAT, image->layer.pixels);
    for (size_t i = 0; !direct && i < (pass->dirty ? pass->dirty->rects.count : 1); i++) {
        const sr_layer part =
            pass->dirty ? sr_dirty_rects_part(pass->dirty, &image->layer, &pass->dirty->rects.items[i]) : image->layer;
        sr_target_read(gl, &self->staging, onto, 0, part.rect, &part);
    }
    if (hiding == SR_HIDDEN_BY_RANGES)
        sr_target_read(gl, &self->staging, onto, 2, bounds, &image->near);
    return (hiding != SR_HIDDEN_BY_RANGES || draw_for_upsampling(self, plan, pass, depth, onto, image, error)) &&
           check_gl(gl, error);
}

/* Each of the figure's pictures in turn fills a square target, in white and with no shortcut. */
static bool draw_pictures(sr_rasteriser *self, sr_shot shot, const sr_look *look, const sr_layer *onto, sr_error *error)
{
    const float half = SR_LARGEST_PICTURE / 2.0f;
    const sr_rect square = {0, 0, SR_LARGEST_PICTURE, SR_LARGEST_PICTURE};
    sr_target *target = target_for(self, square, GL_RG32F);
    sr_batcher_bind(&self->batcher, self->gl);
    bool ok = sr_target_bind(self->gl, target, 2, error);
    sr_target_scissor(self->gl, target, square);
    shot.settings.quality = SR_REFERENCE;
    sr_quads quads = {0};
    for (int picture = 0; ok && picture < look->picture_count; picture++) {
        sr_sprite sprite = {{1, 1, 1, 1}, half, half, .across = {half, 0}, .down = {0, half}};
        if (look->figure->picture_attributes)
            look->figure->picture_attributes(look, picture, sprite.attributes);
        sr_quads_clear(&quads, &shot, look);
        sr_quads_add(&quads, &sprite, look, 0);
        ok = sr_batcher_draw(&self->batcher, self->gl, &(sr_draw_call){look, &quads, square, .halved = true}, error);
        sr_target_read(self->gl, &self->staging, target, 0, square,
                       &(sr_layer){square, sr_layer_at(onto, 0, picture * SR_LARGEST_PICTURE), onto->stride});
    }
    sr_quads_release(&quads);
    return ok && check_gl(self->gl, error);
}

sr_mip_chain *sr_rasterise_pictures(sr_rasteriser *self, const sr_shot *shot, const sr_look *look, sr_error *error)
{
    for (size_t i = 0; i < self->chains.count; i++)
        if (sr_mip_chain_serves(self->chains.items[i], look))
            return self->chains.items[i];
    sr_image_buffer drawn = {0};
    if (!look->texture) {
        sr_image_buffer_resize(&drawn, (sr_rect){0, 0, SR_LARGEST_PICTURE, SR_LARGEST_PICTURE * look->picture_count});
        if (!draw_pictures(self, *shot, look, &drawn.layer, error)) {
            free(drawn.layer.pixels);
            return NULL;
        }
    }
    sr_mip_chain *chain = chain_for(self, look, drawn.layer);
    SR_PUSH(self->chains, chain);
    return chain;
}
