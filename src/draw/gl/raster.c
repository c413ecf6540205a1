#include "draw/gl/raster.h"

#include "draw/composite/stack.h"
#include "draw/gl/batcher.h"
#include "draw/gl/target.h"

#include <stdlib.h>

enum { DIRECT_TARGET = SR_LEVELS };

struct sr_rasteriser {
    sr_gl *gl;
    sr_batcher pen;
    sr_visibility_pass *visibility;
    sr_target targets[2][SR_LEVELS + 1]; /* for the frame and its mirror image */
    sr_staging staging;
};

sr_rasteriser *sr_rasteriser_new(sr_gl *gl, sr_error *error)
{
    if (!sr_gl_open(gl, error)) {
        sr_gl_close(&gl);
        return NULL;
    }
    sr_rasteriser *self = sr_alloc(1, sizeof *self);
    self->gl = gl;
    sr_batcher_prepare(&self->pen, gl);
    return self;
}

void sr_rasteriser_free(sr_rasteriser **rasteriser)
{
    if (!*rasteriser)
        return;
    sr_shaders_release(&(*rasteriser)->pen.shaders);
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

void sr_rasteriser_forget(sr_rasteriser *rasteriser)
{
    const sr_gl *gl = rasteriser->gl;
    sr_shaders_forget_textures(&rasteriser->pen.shaders, gl);
    sr_visibility_pass_forget(rasteriser->visibility, gl);
    for (size_t side = 0; side < SR_COUNT(rasteriser->targets); side++)
        for (size_t level = 0; level < SR_COUNT(rasteriser->targets[side]); level++)
            sr_target_release(gl, &rasteriser->targets[side][level]);
}

/* Over the pass's bounds and one pixel more. */
static void send_objects(const sr_gl *gl, sr_target *onto, sr_depth *depth, const sr_pass *pass)
{
    const sr_rect all = sr_level_rect(depth->grid, pass->level), bounds = pass->bounds;
    sr_target_upload_depth(gl, onto,
                           pass->level ? (const void *)sr_depth_reduce(depth, pass->level, bounds)->around.items
                                       : depth->inverse_depth.items,
                           pass->level > 0, all, sr_rect_meet(all, sr_rect_grown(bounds, 1, 1)));
}

static sr_target *target_of(sr_rasteriser *self, const sr_plan *plan, const sr_pass *pass)
{
    return &self->targets[plan->shot.mirrored][pass->kind == SR_PASS_DIRECT ? DIRECT_TARGET : pass->level];
}

static bool aim(sr_rasteriser *self, sr_plan *plan, const sr_pass *pass, sr_hiding hiding, sr_error *error)
{
    const sr_gl *gl = self->gl;
    const bool direct = pass->kind == SR_PASS_DIRECT;
    /* A fixed-point target clamps after every particle, as a game's screen does. */
    const GLint format = !direct ? GL_RG32F : plan->shot.scene->linear ? GL_RGBA32F : GL_RGBA16;
    sr_target *onto = target_of(self, plan, pass);
    const sr_rect all = sr_level_rect(plan->shot.grid, pass->level);
    const int count = direct ? 1 : hiding == SR_HIDDEN_BY_SPANS ? 4 : 2;
    if (hiding != SR_UNHIDDEN)
        send_objects(gl, onto, &plan->backdrop.depth, pass);
    return sr_target_bind(gl, onto, format, count, all, error);
}

static bool may_be_hidden(const sr_plan *plan, const sr_quads *quads, int level)
{
    const sr_rect reach = sr_layer_reach(sr_rect_meet(quads->bounds, sr_level_rect(plan->shot.grid, level)), level);
    return quads->count &&
           sr_depth_nearest(&plan->backdrop.depth, reach) > sr_inverse_depth(&plan->shot.view, quads->farthest);
}

static sr_layer buffer_for(sr_plan *plan, size_t index, sr_rect bounds)
{
    while (plan->buffers.count <= index)
        SR_PUSH(plan->buffers, (sr_image_buffer){0});
    sr_image_buffer_resize(&plan->buffers.items[index], bounds);
    return plan->buffers.items[index].layer;
}

/* The pass before, if it is a coarser layer of light that is cheaper to add to this one than to the frame. */
static sr_pass *foldable(sr_plan *plan, size_t index, sr_rect *both)
{
    const sr_pass *pass = &plan->passes.items[index];
    sr_pass *last = index ? &plan->passes.items[index - 1] : NULL;
    if (!last || last->folded || last->covers || pass->covers || last->drawn_near.pixels || pass->level == 0 ||
        last->level <= pass->level)
        return NULL;
    const sr_rect reach = sr_rect_meet(sr_layer_reach(last->drawn.rect, last->level - pass->level),
                                       sr_level_rect(plan->shot.grid, pass->level));
    const sr_rect joined = sr_rect_join(reach, pass->bounds);
    if (sr_rect_area(joined) > 0.7f * sr_rect_area(reach) + sr_rect_area(pass->bounds))
        return NULL;
    *both = joined;
    return last;
}

static const sr_dirty_rects *find_dirty_rects(sr_plan *plan, const sr_pass *pass)
{
    if (pass->level > 0)
        return NULL;
    sr_dirty_rects *dirty = &plan->batches.items[pass->first_batch].dirty;
    sr_dirty_rects_start(dirty, pass->bounds);
    for (size_t i = pass->first_batch; i < pass->past_batch; i++)
        sr_dirty_rects_add(dirty, &plan->batches.items[i].quads[0]);
    return sr_dirty_rects_finish(dirty) ? dirty : NULL;
}

static void take_layer(sr_rasteriser *self, sr_plan *plan, size_t index, sr_hiding hiding)
{
    sr_pass *pass = &plan->passes.items[index];
    const sr_target *from = target_of(self, plan, pass);
    const sr_rect all = sr_level_rect(plan->shot.grid, pass->level);
    pass->dirty = find_dirty_rects(plan, pass);
    for (size_t i = 0; i < (pass->dirty ? pass->dirty->rects.count : 1); i++)
        sr_target_read(self->gl, &self->staging, from, 0, all, pass->dirty ? pass->dirty->rects.items[i] : pass->bounds,
                       &pass->drawn);
    if (hiding == SR_HIDDEN_BY_SPANS) {
        pass->drawn_near = buffer_for(plan, 2 * index + 1, pass->bounds);
        sr_target_read(self->gl, &self->staging, from, 2, all, pass->bounds, &pass->drawn_near);
    }
}

static bool draw_batches(sr_rasteriser *self, const sr_plan *plan, const sr_pass *pass, sr_hiding hiding,
                         sr_error *error)
{
    const sr_rect all = sr_level_rect(plan->shot.grid, pass->level);
    for (size_t i = pass->first_batch; i < pass->past_batch; i++) {
        const sr_draw_batch *batch = &plan->batches.items[i];
        const sr_quads *quads = &batch->quads[pass->level];
        const bool open = hiding == SR_HIDDEN_BY_PIXELS && !may_be_hidden(plan, quads, 0);
        if (!sr_batcher_draw(&self->pen, self->gl,
                             &(sr_draw_call){batch->look, quads, all, open ? SR_UNHIDDEN : hiding,
                                             plan->shot.view.setback, pass->kind != SR_PASS_DIRECT},
                             error))
            return false;
    }
    return true;
}

/* For a reduced layer that has just been drawn twice. */
static bool draw_junctions(sr_rasteriser *self, sr_plan *plan, sr_pass *pass, sr_error *error)
{
    sr_upsampling *upsampling = &plan->batches.items[pass->first_batch].upsampling[pass->level];
    if (!sr_upsampling_find(upsampling, &plan->backdrop.depth, &pass->drawn, &pass->drawn_near, pass->level))
        return true;
    sr_target *onto = target_of(self, plan, pass);
    const sr_rect all = upsampling->all, rect = upsampling->rect;
    sr_target_upload_depth(self->gl, onto, upsampling->depths.items, true, all, rect);
    sr_target_scissor(self->gl, (sr_rect){rect.x0 - all.x0, rect.y0 - all.y0, rect.x1 - all.x0, rect.y1 - all.y0});
    if (!draw_batches(self, plan, pass, SR_HIDDEN_BY_SPANS, error))
        return false;
    sr_target_read(self->gl, &self->staging, onto, 0, all, rect, &upsampling->far.layer);
    sr_target_read(self->gl, &self->staging, onto, 2, all, rect, &upsampling->near.layer);
    pass->upsampling = upsampling;
    return true;
}

static bool draw_pass(sr_rasteriser *self, sr_plan *plan, size_t index, sr_pool *pool, sr_error *error)
{
    const sr_gl *gl = self->gl;
    sr_pass *pass = &plan->passes.items[index];
    const sr_draw_batch *batches = plan->batches.items;
    pass->bounds.y0 = sr_max_int(pass->bounds.y0, (plan->shot.needed.y0 >> pass->level) - SR_LAYER_MARGIN);
    pass->folded = sr_rect_empty(pass->bounds);
    if (pass->folded)
        return true;
    sr_hiding hiding = SR_UNHIDDEN;
    for (size_t i = pass->first_batch; i < pass->past_batch; i++)
        if (may_be_hidden(plan, &batches[i].quads[pass->level], pass->level))
            hiding = pass->level ? SR_HIDDEN_BY_SPANS : SR_HIDDEN_BY_PIXELS;
    if (!aim(self, plan, pass, hiding, error))
        return false;
    sr_pass *coarser = hiding == SR_UNHIDDEN ? foldable(plan, index, &pass->bounds) : NULL;
    pass->drawn = buffer_for(plan, 2 * index, pass->bounds);

    const sr_rect all = sr_level_rect(plan->shot.grid, pass->level);
    const int x = pass->bounds.x0 - all.x0, y = pass->bounds.y0 - all.y0;
    const int width = pass->bounds.x1 - pass->bounds.x0, height = pass->bounds.y1 - pass->bounds.y0;
    const bool direct = pass->kind == SR_PASS_DIRECT;
    const sr_rect within = {x, y, x + width, y + height};
    sr_target_scissor(gl, within);
    if (direct && (index > 0 || plan->shot.scene->world || sr_plate_shows(&plan->backdrop.plate))) {
        sr_stack_until(plan, index, &pass->drawn, pool);
        gl->TexSubImage2D(GL_TEXTURE_2D, 0, x, y, width, height, GL_RGBA, GL_FLOAT, pass->drawn.pixels);
    } else if (direct) {
        sr_target_clear(gl, within, plan->background);
    }
    if (!draw_batches(self, plan, pass, hiding, error))
        return false;
    if (direct)
        gl->ReadPixels(x, y, width, height, GL_RGBA, GL_FLOAT, pass->drawn.pixels);
    else
        take_layer(self, plan, index, hiding);
    if (coarser) {
        sr_layer_composite(&pass->drawn, &coarser->drawn, coarser->level - pass->level, false);
        coarser->folded = true;
    }
    return hiding != SR_HIDDEN_BY_SPANS || draw_junctions(self, plan, pass, error);
}

static bool draw_backdrop(sr_rasteriser *self, sr_plan *plan, sr_rect needed, sr_pool *pool, sr_error *error)
{
    plan->shot.needed = needed;
    return sr_backdrop_draw(&plan->backdrop, &self->visibility, self->gl, &plan->shot, &plan->models, pool, error);
}

static bool draw_passes(sr_rasteriser *rasteriser, sr_plan *plan, sr_pool *pool, sr_error *error)
{
    const sr_gl *gl = rasteriser->gl;
    sr_batcher_bind(&rasteriser->pen, gl);
    gl->Enable(GL_SCISSOR_TEST);
    for (size_t i = 0; i < plan->passes.count; i++)
        if (plan->passes.items[i].kind != SR_PASS_SPECKS && !draw_pass(rasteriser, plan, i, pool, error))
            return false;
    const GLenum fault = gl->GetError();
    return fault == GL_NO_ERROR || sr_fail(error, SR_SYSTEM_FAILURE, SR_NOWHERE, "OpenGL failed: %s (0x%x)",
                                           fault == GL_OUT_OF_MEMORY ? "out of memory" : "internal error", fault);
}

static bool draw_reflection(sr_rasteriser *self, sr_plan *plan, sr_pool *pool, sr_error *error)
{
    sr_plan *mirror = plan->mirror;
    const sr_rect wet = sr_backdrop_reflected_rect(&plan->backdrop, mirror->shot.grid);
    if (sr_rect_empty(wet))
        return true;
    if (!draw_backdrop(self, mirror, wet, pool, error) || !draw_passes(self, mirror, pool, error))
        return false;
    sr_image_buffer_resize(&plan->backdrop.reflection, wet);
    sr_stack_until(mirror, mirror->passes.count, &plan->backdrop.reflection.layer, pool);
    sr_backdrop_reflect(&plan->backdrop);
    return true;
}

bool sr_rasterise(sr_rasteriser *rasteriser, sr_plan *plan, sr_pool *pool, sr_error *error)
{
    return draw_backdrop(rasteriser, plan, sr_level_rect(plan->shot.grid, 0), pool, error) &&
           (!plan->mirrors || draw_reflection(rasteriser, plan, pool, error)) &&
           draw_passes(rasteriser, plan, pool, error);
}
