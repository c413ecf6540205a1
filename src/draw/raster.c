#include "draw/raster.h"

#include "draw/compose.h"
#include "draw/shaders.h"

#include <stdlib.h>

enum { QUADS_A_DRAW = 16384, DIRECT_TARGET = SR_LEVELS };

typedef struct {
    GLuint framebuffer, texture;
} target;

struct sr_rasteriser {
    sr_gl *gl;
    sr_shaders shaders;
    target targets[SR_LEVELS + 1];
};

static void describe_quads(const sr_gl *gl)
{
    GLuint layout = 0, buffers[2] = {0};
    gl->GenVertexArrays(1, &layout);
    gl->BindVertexArray(layout);
    gl->GenBuffers(2, buffers);
    gl->BindBuffer(GL_ARRAY_BUFFER, buffers[0]);
    for (GLuint i = 0; i < sizeof(sr_vertex) / sizeof(sr_rgba); i++) {
        gl->EnableVertexAttribArray(i);
        // NOLINTNEXTLINE(performance-no-int-to-ptr): GL takes offsets as pointers.
        gl->VertexAttribPointer(i, 4, GL_FLOAT, GL_FALSE, sizeof(sr_vertex), (const void *)(i * sizeof(sr_rgba)));
    }
    static const uint16_t corners[6] = {0, 1, 2, 2, 1, 3};
    uint16_t *indices = sr_alloc(QUADS_A_DRAW, sizeof corners);
    for (int i = 0; i < QUADS_A_DRAW * 6; i++)
        indices[i] = (uint16_t)(i / 6 * 4 + corners[i % 6]);
    gl->BindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers[1]);
    gl->BufferData(GL_ELEMENT_ARRAY_BUFFER, QUADS_A_DRAW * sizeof corners, indices, GL_STATIC_DRAW);
    free(indices);
}

sr_rasteriser *sr_rasteriser_new(int threads, sr_error *error)
{
    sr_gl *gl = sr_gl_open(threads, error);
    if (!gl)
        return NULL;
    describe_quads(gl);
    gl->Enable(GL_BLEND);
    gl->Enable(GL_SCISSOR_TEST);
    sr_rasteriser *self = sr_alloc(1, sizeof *self);
    self->gl = gl;
    return self;
}

void sr_rasteriser_free(sr_rasteriser **rasteriser)
{
    if (!*rasteriser)
        return;
    sr_shaders_release(&(*rasteriser)->shaders);
    sr_gl_close(&(*rasteriser)->gl);
    free(*rasteriser);
    *rasteriser = NULL;
}

static bool aim(sr_rasteriser *self, const sr_plan *plan, const sr_pass *pass, sr_error *error)
{
    const sr_gl *gl = self->gl;
    /* A fixed-point target clamps after every particle, as a game's screen does. */
    const bool clamps = pass->kind == SR_PASS_DIRECT && !plan->shoot.scenery->linear;
    target *onto = &self->targets[clamps ? DIRECT_TARGET : pass->level];
    const sr_rect all = sr_level_rect(plan->grid, pass->level);
    const int width = all.x1 - all.x0, height = all.y1 - all.y0;
    if (!onto->framebuffer) {
        gl->GenTextures(1, &onto->texture);
        gl->BindTexture(GL_TEXTURE_2D, onto->texture);
        gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        gl->TexImage2D(GL_TEXTURE_2D, 0, clamps ? GL_RGBA16 : GL_RGBA32F, width, height, 0, GL_RGBA, GL_FLOAT, NULL);
        gl->GenFramebuffers(1, &onto->framebuffer);
        gl->BindFramebuffer(GL_FRAMEBUFFER, onto->framebuffer);
        gl->FramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, onto->texture, 0);
        if (gl->CheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
            return sr_fail(error, SR_SYSTEM_FAILURE, SR_NOWHERE, "OpenGL has no room for a picture of %dx%d", width,
                           height);
    }
    gl->BindFramebuffer(GL_FRAMEBUFFER, onto->framebuffer);
    gl->BindTexture(GL_TEXTURE_2D, onto->texture);
    gl->Viewport(0, 0, width, height);
    return true;
}

static bool draw_parcel(sr_rasteriser *self, const sr_plan *plan, const sr_parcel *parcel, int level, sr_error *error)
{
    const sr_gl *gl = self->gl;
    const sr_quads *quads = &parcel->quads[level];
    if (!quads->vertices.count)
        return true;
    if (!sr_shaders_use(&self->shaders, gl, parcel->look, sr_level_rect(plan->grid, level), error))
        return false;
    const sr_blend *blend = &parcel->look->blend;
    const bool counts = blend->destination == GL_ONE_MINUS_SRC_ALPHA;
    gl->BlendFuncSeparate(blend->source, blend->destination, counts ? GL_ONE : GL_ZERO,
                          counts ? GL_ONE_MINUS_SRC_ALPHA : GL_ONE);
    for (size_t done = 0, total = quads->vertices.count / 4; done < total; done += QUADS_A_DRAW) {
        const size_t count = total - done < QUADS_A_DRAW ? total - done : QUADS_A_DRAW;
        gl->BufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(count * 4 * sizeof(sr_vertex)), quads->vertices.items + done * 4,
                       GL_STREAM_DRAW);
        gl->DrawElements(GL_TRIANGLES, (GLsizei)count * 6, GL_UNSIGNED_SHORT, NULL);
    }
    return true;
}

static bool draw_pass(sr_rasteriser *self, sr_plan *plan, size_t index, sr_pool *pool, sr_error *error)
{
    const sr_gl *gl = self->gl;
    sr_pass *pass = &plan->passes.items[index];
    if (!aim(self, plan, pass, error))
        return false;
    while (plan->sheets.count <= index)
        SR_PUSH(plan->sheets, (sr_sheet){0});
    sr_sheet_cover(&plan->sheets.items[index], pass->bounds);
    pass->drawn = plan->sheets.items[index].layer;

    const sr_rect all = sr_level_rect(plan->grid, pass->level);
    const int x = pass->bounds.x0 - all.x0, y = pass->bounds.y0 - all.y0;
    const int width = pass->bounds.x1 - pass->bounds.x0, height = pass->bounds.y1 - pass->bounds.y0;
    gl->Scissor(x, y, width, height);
    if (pass->kind == SR_PASS_DIRECT && index > 0) {
        sr_compose_backdrop(plan, index, &pass->drawn, pool);
        gl->TexSubImage2D(GL_TEXTURE_2D, 0, x, y, width, height, GL_RGBA, GL_FLOAT, pass->drawn.pixels);
    } else {
        const sr_rgba blank = pass->kind == SR_PASS_DIRECT ? plan->background : (sr_rgba){0};
        gl->ClearColor(blank[0], blank[1], blank[2], blank[3]);
        gl->Clear(GL_COLOR_BUFFER_BIT);
    }
    for (size_t i = pass->first_parcel; i < pass->past_parcel; i++)
        if (!draw_parcel(self, plan, &plan->parcels.items[i], pass->level, error))
            return false;
    gl->ReadPixels(x, y, width, height, GL_RGBA, GL_FLOAT, pass->drawn.pixels);
    return true;
}

bool sr_rasterise(sr_rasteriser *rasteriser, sr_plan *plan, sr_pool *pool, sr_error *error)
{
    for (size_t i = 0; i < plan->passes.count; i++)
        if (plan->passes.items[i].kind != SR_PASS_SPECKS && !draw_pass(rasteriser, plan, i, pool, error))
            return false;
    const GLenum fault = rasteriser->gl->GetError();
    return fault == GL_NO_ERROR || sr_fail(error, SR_SYSTEM_FAILURE, SR_NOWHERE, "OpenGL failed: %s (0x%x)",
                                           fault == GL_OUT_OF_MEMORY ? "out of memory" : "internal error", fault);
}
