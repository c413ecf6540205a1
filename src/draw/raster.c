#include "draw/raster.h"

#include "draw/shaders.h"
#include "draw/stack.h"

#include <stdlib.h>
#include <string.h>

enum { QUADS_A_DRAW = 16384, STRIP_PIXELS = 8192, DIRECT_TARGET = SR_LEVELS };

/* A direct pass draws on one RGBA texture. llvmpipe blends two pixels of 64 bits in half the time that it takes for one
 * of 128, so a layer has two: red and green, then blue and alpha. Two more hold the near picture of a reduced layer.
 * Between passes, a layer's textures are clear. */
typedef struct {
    GLuint framebuffer, colors[4], depth;
} target;

struct sr_rasteriser {
    sr_gl *gl;
    sr_shaders shaders;
    sr_painter *painter;
    GLuint layout, vertices;
    target targets[2][SR_LEVELS + 1]; /* for the frame and its mirror image */
    SR_ARRAY(float) halves, nothing;
};

static void describe_quads(sr_rasteriser *self)
{
    const sr_gl *gl = self->gl;
    GLuint buffer = 0;
    gl->Enable(GL_PROGRAM_POINT_SIZE);
    gl->GenVertexArrays(1, &self->layout);
    gl->BindVertexArray(self->layout);
    gl->GenBuffers(1, &self->vertices);
    gl->GenBuffers(1, &buffer);
    static const uint16_t corners[6] = {0, 1, 2, 2, 1, 3};
    uint16_t *indices = sr_alloc(QUADS_A_DRAW, sizeof corners);
    for (int i = 0; i < QUADS_A_DRAW * 6; i++)
        indices[i] = (uint16_t)(i / 6 * 4 + corners[i % 6]);
    gl->BindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffer);
    gl->BufferData(GL_ELEMENT_ARRAY_BUFFER, QUADS_A_DRAW * sizeof corners, indices, GL_STATIC_DRAW);
    free(indices);
}

sr_rasteriser *sr_rasteriser_new(sr_gl *gl, sr_error *error)
{
    if (!sr_gl_open(gl, error)) {
        sr_gl_close(&gl);
        return NULL;
    }
    sr_rasteriser *self = sr_alloc(1, sizeof *self);
    self->gl = gl;
    describe_quads(self);
    return self;
}

void sr_rasteriser_free(sr_rasteriser **rasteriser)
{
    if (!*rasteriser)
        return;
    sr_shaders_release(&(*rasteriser)->shaders);
    sr_painter_free(&(*rasteriser)->painter);
    sr_gl_close(&(*rasteriser)->gl);
    free((*rasteriser)->halves.items);
    free((*rasteriser)->nothing.items);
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
    sr_shaders_forget_textures(&rasteriser->shaders, gl);
    sr_painter_forget(rasteriser->painter, gl);
    for (size_t side = 0; side < SR_COUNT(rasteriser->targets); side++)
        for (size_t level = 0; level < SR_COUNT(rasteriser->targets[side]); level++) {
            target *old = &rasteriser->targets[side][level];
            gl->DeleteFramebuffers(1, &old->framebuffer);
            gl->DeleteTextures(SR_COUNT(old->colors), old->colors);
            gl->DeleteTextures(1, &old->depth);
            *old = (target){0};
        }
}

/* Binds a texture, and says whether it had to be made. */
static bool bind_texture(const sr_gl *gl, GLuint *texture, GLint format, sr_rect all)
{
    const bool fresh = !*texture;
    if (fresh)
        gl->GenTextures(1, texture);
    gl->BindTexture(GL_TEXTURE_2D, *texture);
    if (fresh) {
        gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
        gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
        gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
        gl->TexImage2D(GL_TEXTURE_2D, 0, format, all.x1 - all.x0, all.y1 - all.y0, 0, GL_RGBA, GL_FLOAT, NULL);
    }
    return fresh;
}

/* Gives the shaders part of `depths`, which cover `all`: spans for a reduced level, or else each pixel's nearness. */
static void send_depth(const sr_gl *gl, target *onto, const void *depths, bool spans, sr_rect all, sr_rect sent)
{
    gl->ActiveTexture(GL_TEXTURE0 + SR_DEPTH_UNIT);
    bind_texture(gl, &onto->depth, spans ? GL_RG32F : GL_R32F, all);
    gl->PixelStorei(GL_UNPACK_ROW_LENGTH, all.x1 - all.x0);
    gl->TexSubImage2D(GL_TEXTURE_2D, 0, sent.x0 - all.x0, sent.y0 - all.y0, sent.x1 - sent.x0, sent.y1 - sent.y0,
                      spans ? GL_RG : GL_RED, GL_FLOAT,
                      (const float *)depths + sr_rect_index(all, sent.x0, sent.y0) * (spans ? 2 : 1));
    gl->PixelStorei(GL_UNPACK_ROW_LENGTH, 0);
    gl->ActiveTexture(GL_TEXTURE0);
}

/* Over the pass's bounds and one pixel more. */
static void send_objects(const sr_gl *gl, target *onto, sr_depth *depth, const sr_pass *pass)
{
    const sr_rect all = sr_level_rect(depth->grid, pass->level), bounds = pass->bounds;
    send_depth(
        gl, onto,
        pass->level ? (const void *)sr_depth_reduce(depth, pass->level, bounds)->around.items : depth->nearness.items,
        pass->level > 0, all, sr_rect_meet(all, (sr_rect){bounds.x0 - 1, bounds.y0 - 1, bounds.x1 + 1, bounds.y1 + 1}));
}

static void confine(const sr_gl *gl, sr_rect rect)
{
    gl->Scissor(rect.x0, rect.y0, rect.x1 - rect.x0, rect.y1 - rect.y0);
}

static void clear(const sr_gl *gl, sr_rect rect, sr_rgba color)
{
    confine(gl, rect);
    gl->ClearColor(color[0], color[1], color[2], color[3]);
    gl->Clear(GL_COLOR_BUFFER_BIT);
}

static target *target_of(sr_rasteriser *self, const sr_plan *plan, const sr_pass *pass)
{
    return &self->targets[plan->shot.mirrored][pass->kind == SR_PASS_DIRECT ? DIRECT_TARGET : pass->level];
}

/* Leaves the first target's texture bound. */
static bool aim(sr_rasteriser *self, sr_plan *plan, const sr_pass *pass, sr_hiding hiding, sr_error *error)
{
    static const GLenum attachments[] = {GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1, GL_COLOR_ATTACHMENT2,
                                         GL_COLOR_ATTACHMENT3};
    const sr_gl *gl = self->gl;
    const bool direct = pass->kind == SR_PASS_DIRECT;
    /* A fixed-point target clamps after every particle, as a game's screen does. */
    const GLint format = !direct ? GL_RG32F : plan->shot.scenery->linear ? GL_RGBA32F : GL_RGBA16;
    target *onto = target_of(self, plan, pass);
    const sr_rect all = sr_level_rect(plan->shot.grid, pass->level);
    const int count = direct ? 1 : hiding == SR_HIDDEN_BY_SPANS ? 4 : 2;
    if (hiding != SR_UNHIDDEN)
        send_objects(gl, onto, &plan->backdrop.depth, pass);
    if (!onto->framebuffer)
        gl->GenFramebuffers(1, &onto->framebuffer);
    gl->BindFramebuffer(GL_FRAMEBUFFER, onto->framebuffer);
    bool fresh = false;
    for (int i = count - 1; i >= 0; i--) {
        if (!bind_texture(gl, &onto->colors[i], format, all))
            continue;
        fresh = true;
        gl->FramebufferTexture2D(GL_FRAMEBUFFER, attachments[i], GL_TEXTURE_2D, onto->colors[i], 0);
        if (gl->CheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
            return sr_fail(error, SR_SYSTEM_FAILURE, SR_NOWHERE, "OpenGL has no room for a picture of %dx%d",
                           all.x1 - all.x0, all.y1 - all.y0);
    }
    gl->DrawBuffers(count, attachments);
    gl->Viewport(0, 0, all.x1 - all.x0, all.y1 - all.y0);
    if (fresh && !direct)
        clear(gl, (sr_rect){0, 0, all.x1 - all.x0, all.y1 - all.y0}, (sr_rgba){0});
    return true;
}

/* Returns the attributes in a vertex. */
static size_t lay_out(const sr_gl *gl, unsigned layout)
{
    const size_t stride = (size_t)__builtin_popcount(layout);
    for (GLuint attribute = 0, place = 0; attribute < SR_ATTRIBUTES; attribute++) {
        if (!(layout >> attribute & 1)) {
            gl->DisableVertexAttribArray(attribute);
            continue;
        }
        gl->EnableVertexAttribArray(attribute);
        // NOLINTNEXTLINE(performance-no-int-to-ptr): GL takes offsets as pointers.
        const void *offset = (const void *)(place++ * sizeof(sr_rgba));
        gl->VertexAttribPointer(attribute, 4, GL_FLOAT, GL_FALSE, (GLsizei)(stride * sizeof(sr_rgba)), offset);
    }
    return stride;
}

static bool draw_vertices(sr_rasteriser *self, const sr_stroke *stroke, sr_error *error)
{
    const sr_gl *gl = self->gl;
    const sr_vertices *vertices = stroke->points ? &stroke->quads->points : &stroke->quads->attributes;
    if (!vertices->count)
        return true;
    if (!sr_shaders_use(&self->shaders, gl, stroke, error))
        return false;
    const size_t per_mark = (stroke->points ? 1 : 4) * lay_out(gl, stroke->quads->layout | stroke->points << SR_AXES);
    for (size_t done = 0, marks = vertices->count / per_mark; done < marks; done += QUADS_A_DRAW) {
        const size_t count = marks - done < QUADS_A_DRAW ? marks - done : QUADS_A_DRAW;
        gl->BufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(count * per_mark * sizeof(sr_rgba)),
                       vertices->items + done * per_mark, GL_STREAM_DRAW);
        if (stroke->points)
            gl->DrawArrays(GL_POINTS, 0, (GLsizei)count);
        else
            gl->DrawElements(GL_TRIANGLES, (GLsizei)count * 6, GL_UNSIGNED_SHORT, NULL);
    }
    return true;
}

static bool draw_stroke(sr_rasteriser *self, const sr_stroke *stroke, sr_error *error)
{
    if (!stroke->quads->count)
        return true;
    const sr_blend *blend = &stroke->look->blend;
    const bool counts = blend->destination == GL_ONE_MINUS_SRC_ALPHA;
    /* What is added has no alpha, and not multiplying by it is quicker. */
    const GLenum destination = blend->class == SR_BLEND_ADD ? GL_ONE : blend->destination;
    self->gl->BlendFuncSeparate(blend->source, destination, counts ? GL_ONE : GL_ZERO,
                                counts ? GL_ONE_MINUS_SRC_ALPHA : GL_ONE);
    sr_stroke points = *stroke;
    points.points = true;
    return draw_vertices(self, &points, error) && draw_vertices(self, stroke, error);
}

static bool may_be_hidden(const sr_plan *plan, const sr_quads *quads, int level)
{
    const sr_rect reach = sr_layer_reach(sr_rect_meet(quads->bounds, sr_level_rect(plan->shot.grid, level)), level);
    return quads->count &&
           sr_depth_nearest(&plan->backdrop.depth, reach) > sr_nearness(&plan->shot.view, quads->farthest);
}

static sr_layer sheet_for(sr_plan *plan, size_t index, sr_rect bounds)
{
    while (plan->sheets.count <= index)
        SR_PUSH(plan->sheets, (sr_sheet){0});
    sr_sheet_cover(&plan->sheets.items[index], bounds);
    return plan->sheets.items[index].layer;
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

static const sr_patches *find_patches(sr_plan *plan, const sr_pass *pass)
{
    if (pass->level > 0)
        return NULL;
    sr_patches *patches = &plan->parcels.items[pass->first_parcel].patches;
    sr_patches_start(patches, pass->bounds);
    for (size_t i = pass->first_parcel; i < pass->past_parcel; i++)
        sr_patches_mark(patches, &plan->parcels.items[i].quads[0]);
    return sr_patches_finish(patches) ? patches : NULL;
}

SR_KERNEL(join_halves, (const sr_layer *onto, sr_rect rect, const float *restrict first, const float *restrict second),
          (onto, rect, first, second))
{
    const size_t width = (size_t)(rect.x1 - rect.x0);
    for (int y = rect.y0; y < rect.y1; y++, first += 2 * width, second += 2 * width) {
        float *restrict row = (float *)sr_layer_at(onto, rect.x0, y);
        for (size_t x = 0; x < width; x++) {
            memcpy(row + 4 * x, first + 2 * x, 2 * sizeof *row);
            memcpy(row + 4 * x + 2, second + 2 * x, 2 * sizeof *row);
        }
    }
}

/* Moves part of a layer out of GL, a few rows at a time so that they stay in cache, and leaves it clear there. */
static void take_rect(sr_rasteriser *self, const target *from, int first_color, sr_rect all, sr_rect rect,
                      const sr_layer *onto)
{
    const sr_gl *gl = self->gl;
    const int width = rect.x1 - rect.x0, rows = sr_max_int(STRIP_PIXELS / width, 1);
    const size_t floats = 2 * (size_t)width * (size_t)rows;
    float *halves = SR_RESERVE(self->halves, 2 * floats);
    if (self->nothing.count < floats) {
        memset(SR_RESERVE(self->nothing, floats), 0, floats * sizeof(float));
        self->nothing.count = floats;
    }
    for (int top = rect.y0; top < rect.y1; top += rows) {
        const int x = rect.x0 - all.x0, y = top - all.y0, height = sr_min_int(rows, rect.y1 - top);
        for (int half = 0; half < 2; half++) {
            gl->ReadBuffer((GLenum)(GL_COLOR_ATTACHMENT0 + first_color + half));
            gl->ReadPixels(x, y, width, height, GL_RG, GL_FLOAT, halves + (size_t)half * floats);
            gl->BindTexture(GL_TEXTURE_2D, from->colors[first_color + half]);
            gl->TexSubImage2D(GL_TEXTURE_2D, 0, x, y, width, height, GL_RG, GL_FLOAT, self->nothing.items);
        }
        join_halves(onto, (sr_rect){rect.x0, top, rect.x1, top + height}, halves, halves + floats);
    }
}

static void take_layer(sr_rasteriser *self, sr_plan *plan, size_t index, sr_hiding hiding)
{
    sr_pass *pass = &plan->passes.items[index];
    const target *from = target_of(self, plan, pass);
    const sr_rect all = sr_level_rect(plan->shot.grid, pass->level);
    pass->patches = find_patches(plan, pass);
    for (size_t i = 0; i < (pass->patches ? pass->patches->rects.count : 1); i++)
        take_rect(self, from, 0, all, pass->patches ? pass->patches->rects.items[i] : pass->bounds, &pass->drawn);
    if (hiding == SR_HIDDEN_BY_SPANS) {
        pass->drawn_near = sheet_for(plan, 2 * index + 1, pass->bounds);
        take_rect(self, from, 2, all, pass->bounds, &pass->drawn_near);
    }
}

static bool draw_parcels(sr_rasteriser *self, const sr_plan *plan, const sr_pass *pass, sr_hiding hiding,
                         sr_error *error)
{
    const sr_rect all = sr_level_rect(plan->shot.grid, pass->level);
    for (size_t i = pass->first_parcel; i < pass->past_parcel; i++) {
        const sr_parcel *parcel = &plan->parcels.items[i];
        const sr_quads *quads = &parcel->quads[pass->level];
        const bool open = hiding == SR_HIDDEN_BY_PIXELS && !may_be_hidden(plan, quads, 0);
        if (!draw_stroke(self,
                         &(sr_stroke){parcel->look, quads, all, open ? SR_UNHIDDEN : hiding, plan->shot.view.setback,
                                      pass->kind != SR_PASS_DIRECT},
                         error))
            return false;
    }
    return true;
}

/* For a reduced layer that has just been drawn twice. */
static bool draw_junctions(sr_rasteriser *self, sr_plan *plan, sr_pass *pass, sr_error *error)
{
    sr_junctions *junctions = &plan->parcels.items[pass->first_parcel].junctions[pass->level];
    if (!sr_junctions_find(junctions, &plan->backdrop.depth, &pass->drawn, &pass->drawn_near, pass->level))
        return true;
    target *onto = target_of(self, plan, pass);
    const sr_rect all = junctions->all, rect = junctions->rect;
    send_depth(self->gl, onto, junctions->depths.items, true, all, rect);
    confine(self->gl, (sr_rect){rect.x0 - all.x0, rect.y0 - all.y0, rect.x1 - all.x0, rect.y1 - all.y0});
    if (!draw_parcels(self, plan, pass, SR_HIDDEN_BY_SPANS, error))
        return false;
    take_rect(self, onto, 0, all, rect, &junctions->far.layer);
    take_rect(self, onto, 2, all, rect, &junctions->near.layer);
    pass->junctions = junctions;
    return true;
}

static bool draw_pass(sr_rasteriser *self, sr_plan *plan, size_t index, sr_pool *pool, sr_error *error)
{
    const sr_gl *gl = self->gl;
    sr_pass *pass = &plan->passes.items[index];
    const sr_parcel *parcels = plan->parcels.items;
    pass->bounds.y0 = sr_max_int(pass->bounds.y0, (plan->shot.needed.y0 >> pass->level) - SR_LAYER_MARGIN);
    pass->folded = sr_rect_empty(pass->bounds);
    if (pass->folded)
        return true;
    sr_hiding hiding = SR_UNHIDDEN;
    for (size_t i = pass->first_parcel; i < pass->past_parcel; i++)
        if (may_be_hidden(plan, &parcels[i].quads[pass->level], pass->level))
            hiding = pass->level ? SR_HIDDEN_BY_SPANS : SR_HIDDEN_BY_PIXELS;
    if (!aim(self, plan, pass, hiding, error))
        return false;
    sr_pass *coarser = hiding == SR_UNHIDDEN ? foldable(plan, index, &pass->bounds) : NULL;
    pass->drawn = sheet_for(plan, 2 * index, pass->bounds);

    const sr_rect all = sr_level_rect(plan->shot.grid, pass->level);
    const int x = pass->bounds.x0 - all.x0, y = pass->bounds.y0 - all.y0;
    const int width = pass->bounds.x1 - pass->bounds.x0, height = pass->bounds.y1 - pass->bounds.y0;
    const bool direct = pass->kind == SR_PASS_DIRECT;
    const sr_rect within = {x, y, x + width, y + height};
    confine(gl, within);
    if (direct && (index > 0 || plan->shot.scenery->world || sr_plate_shows(&plan->backdrop.plate))) {
        sr_stack_until(plan, index, &pass->drawn, pool);
        gl->TexSubImage2D(GL_TEXTURE_2D, 0, x, y, width, height, GL_RGBA, GL_FLOAT, pass->drawn.pixels);
    } else if (direct) {
        clear(gl, within, plan->background);
    }
    if (!draw_parcels(self, plan, pass, hiding, error))
        return false;
    if (direct)
        gl->ReadPixels(x, y, width, height, GL_RGBA, GL_FLOAT, pass->drawn.pixels);
    else
        take_layer(self, plan, index, hiding);
    if (coarser) {
        sr_layer_lay(&pass->drawn, &coarser->drawn, coarser->level - pass->level, false);
        coarser->folded = true;
    }
    return hiding != SR_HIDDEN_BY_SPANS || draw_junctions(self, plan, pass, error);
}

static bool draw_backdrop(sr_rasteriser *self, sr_plan *plan, sr_rect needed, sr_pool *pool, sr_error *error)
{
    plan->shot.needed = needed;
    return sr_backdrop_draw(&plan->backdrop, &self->painter, self->gl, &plan->shot, &plan->solids, pool, error);
}

static bool draw_passes(sr_rasteriser *rasteriser, sr_plan *plan, sr_pool *pool, sr_error *error)
{
    const sr_gl *gl = rasteriser->gl;
    gl->BindVertexArray(rasteriser->layout);
    gl->BindBuffer(GL_ARRAY_BUFFER, rasteriser->vertices);
    gl->Enable(GL_BLEND);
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
    const sr_rect wet = sr_backdrop_wet(&plan->backdrop, mirror->shot.grid);
    if (sr_rect_empty(wet))
        return true;
    if (!draw_backdrop(self, mirror, wet, pool, error) || !draw_passes(self, mirror, pool, error))
        return false;
    sr_sheet_cover(&plan->backdrop.reflection, wet);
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
