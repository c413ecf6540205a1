#include "draw/world/painter.h"

#include <stdlib.h>

enum { FACETS_A_DRAW = 16384 };

typedef struct {
    const sr_image *image;
    GLuint texture;
} stencil;

struct sr_painter {
    GLuint layout, programs[2], framebuffers[2]; /* plain and stencilled; for the frame and its mirror image */
    GLuint buffer;
    SR_ARRAY(stencil) stencils;
    SR_ARRAY(GLuint) textures;
    SR_ARRAY(uint32_t) seen;
};

static const char vertex_stage[] = "layout(location = 0) in vec4 clip;\n"
                                   "layout(location = 1) in vec3 details;\n"
                                   "layout(location = 2) in uint number;\n"
                                   "out vec2 uv;\n"
                                   "flat out uint facet;\n"
                                   "void main() {\n"
                                   "    gl_Position = clip, gl_ClipDistance[0] = details.z;\n"
                                   "    uv = details.xy, facet = number;\n"
                                   "}\n";

static const char fragment_stage[] = "in vec2 uv;\n"
                                     "flat in uint facet;\n"
                                     "uniform sampler2D stencil;\n"
                                     "uniform vec4 cutoff;\n"
                                     "out uint fragment;\n"
                                     "void main() {\n"
                                     "    if (STENCILLED && textureLod(stencil, uv, 0).a < cutoff.x) discard;\n"
                                     "    fragment = facet;\n"
                                     "}\n";

void sr_painter_free(sr_painter **painter)
{
    if (*painter) {
        free((*painter)->stencils.items);
        free((*painter)->textures.items);
        free((*painter)->seen.items);
    }
    free(*painter);
    *painter = NULL;
}

void sr_painter_forget(sr_painter *painter, const sr_gl *gl)
{
    if (!painter)
        return;
    gl->DeleteFramebuffers(2, painter->framebuffers);
    gl->DeleteTextures((GLsizei)painter->textures.count, painter->textures.items);
    painter->framebuffers[0] = painter->framebuffers[1] = 0;
    painter->textures.count = painter->stencils.count = 0;
}

static sr_painter *new_painter(const sr_gl *gl)
{
    sr_painter *self = sr_alloc(1, sizeof *self);
    gl->GenVertexArrays(1, &self->layout);
    gl->BindVertexArray(self->layout);
    gl->GenBuffers(1, &self->buffer);
    gl->BindBuffer(GL_ARRAY_BUFFER, self->buffer);
    for (GLuint attribute = 0; attribute < 3; attribute++)
        gl->EnableVertexAttribArray(attribute);
    // NOLINTBEGIN(performance-no-int-to-ptr): GL takes offsets as pointers.
    gl->VertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, sizeof(sr_corner), NULL);
    gl->VertexAttribPointer(1, 3, GL_FLOAT, GL_FALSE, sizeof(sr_corner), (const void *)offsetof(sr_corner, uv));
    gl->VertexAttribIPointer(2, 1, GL_UNSIGNED_INT, sizeof(sr_corner), (const void *)offsetof(sr_corner, facet));
    // NOLINTEND(performance-no-int-to-ptr)
    return self;
}

static GLuint new_texture(sr_painter *self, const sr_gl *gl)
{
    GLuint texture = 0;
    gl->GenTextures(1, &texture);
    SR_PUSH(self->textures, texture);
    gl->BindTexture(GL_TEXTURE_2D, texture);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    return texture;
}

static bool aim(sr_painter *self, const sr_gl *gl, const sr_shot *shot, sr_error *error)
{
    const sr_grid grid = shot->grid;
    GLuint *framebuffer = &self->framebuffers[shot->mirrored];
    const bool fresh = !*framebuffer;
    if (fresh)
        gl->GenFramebuffers(1, framebuffer);
    gl->BindFramebuffer(GL_FRAMEBUFFER, *framebuffer);
    gl->Viewport(0, 0, grid.width, grid.height);
    if (!fresh)
        return true;
    const GLuint facets = new_texture(self, gl);
    gl->TexImage2D(GL_TEXTURE_2D, 0, GL_R32UI, grid.width, grid.height, 0, GL_RED_INTEGER, GL_UNSIGNED_INT, NULL);
    gl->FramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, facets, 0);
    const GLuint depth = new_texture(self, gl);
    gl->TexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT32F, grid.width, grid.height, 0, GL_DEPTH_COMPONENT, GL_FLOAT,
                   NULL);
    gl->FramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, depth, 0);
    return gl->CheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE ||
           sr_fail(error, SR_SYSTEM_FAILURE, SR_NOWHERE, "OpenGL has no room for objects at %dx%d", grid.width,
                   grid.height);
}

static void bind_stencil(sr_painter *self, const sr_gl *gl, const sr_image *image)
{
    for (size_t i = 0; i < self->stencils.count; i++)
        if (self->stencils.items[i].image == image) {
            gl->BindTexture(GL_TEXTURE_2D, self->stencils.items[i].texture);
            return;
        }
    SR_PUSH(self->stencils, (stencil){image, new_texture(self, gl)});
    gl->TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, image->width, image->height, 0, GL_RGBA, GL_UNSIGNED_SHORT, image->rgba);
}

static bool use_finish(sr_painter *self, const sr_gl *gl, const sr_finish *finish, sr_error *error)
{
    GLuint *program = &self->programs[finish->stencil != NULL];
    const char *head = finish->stencil ? "#version 330 core\n#define STENCILLED true\n"
                                       : "#version 330 core\n#define STENCILLED false\n";
    if (!*program)
        *program = sr_gl_program(gl, (const char *[]){head, vertex_stage, NULL},
                                 (const char *[]){head, fragment_stage, NULL}, error);
    if (!*program)
        return false;
    gl->UseProgram(*program);
    if (finish->stencil) {
        bind_stencil(self, gl, finish->stencil);
        gl->Uniform4fv(gl->GetUniformLocation(*program, "cutoff"), 1, (const float[4]){finish->cutoff});
    }
    return true;
}

static bool draw(sr_painter *self, const sr_gl *gl, const sr_facets *facets, sr_error *error)
{
    const sr_finish *finishes = facets->cast.finishes.items;
    const sr_facet *items = facets->items.items;
    for (size_t first = 1, past = 1; first < facets->items.count; first = past) {
        const sr_finish *finish = &finishes[items[first].finish];
        while (
            past < facets->items.count && past - first < FACETS_A_DRAW &&
            (items[past].finish == items[first].finish || (!finish->stencil && !finishes[items[past].finish].stencil)))
            past++;
        if (!use_finish(self, gl, finish, error))
            return false;
        gl->BufferData(GL_ARRAY_BUFFER, (GLsizeiptr)((past - first) * 3 * sizeof(sr_corner)),
                       facets->corners.items + (first - 1) * 3, GL_STREAM_DRAW);
        gl->DrawArrays(GL_TRIANGLES, 0, (GLsizei)(past - first) * 3);
    }
    return true;
}

const uint32_t *sr_paint(sr_painter **painter, const sr_gl *gl, const sr_shot *shot, const sr_facets *facets,
                         sr_rect rect, sr_error *error)
{
    if (!*painter)
        *painter = new_painter(gl);
    sr_painter *self = *painter;
    if (!aim(self, gl, shot, error))
        return NULL;
    const int width = rect.x1 - rect.x0, height = rect.y1 - rect.y0;
    gl->BindVertexArray(self->layout);
    gl->BindBuffer(GL_ARRAY_BUFFER, self->buffer);
    gl->Disable(GL_BLEND);
    gl->Enable(GL_SCISSOR_TEST);
    gl->Scissor(rect.x0, rect.y0, width, height);
    gl->ClearBufferuiv(GL_COLOR, 0, (const GLuint[4]){0});
    gl->ClearDepth(0);
    gl->Clear(GL_DEPTH_BUFFER_BIT);
    gl->ClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
    gl->Enable(GL_DEPTH_TEST);
    gl->DepthFunc(GL_GEQUAL);
    if (shot->mirrored)
        gl->Enable(GL_CLIP_DISTANCE0);
    const bool drawn = draw(self, gl, facets, error);
    gl->Disable(GL_CLIP_DISTANCE0);
    gl->Disable(GL_DEPTH_TEST);
    gl->ClipControl(GL_LOWER_LEFT, GL_NEGATIVE_ONE_TO_ONE);
    gl->ReadPixels(rect.x0, rect.y0, width, height, GL_RED_INTEGER, GL_UNSIGNED_INT,
                   SR_RESERVE(self->seen, (size_t)width * (size_t)height));
    return drawn ? self->seen.items : NULL;
}
