#include "draw/gl/batcher.h"

#include <stdlib.h>

enum { QUADS_A_DRAW = 16384 };

void sr_batcher_prepare(sr_batcher *self, const sr_gl *gl)
{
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

void sr_batcher_bind(const sr_batcher *self, const sr_gl *gl)
{
    gl->BindVertexArray(self->layout);
    gl->BindBuffer(GL_ARRAY_BUFFER, self->vertices);
    gl->Enable(GL_BLEND);
    gl->Enable(GL_SCISSOR_TEST);
}

/* Returns the attributes in a vertex. */
static size_t lay_out(const sr_gl *gl, unsigned layout)
{
    const size_t stride = (size_t)__builtin_popcount(layout);
    for (GLuint attribute = 0, place = 0; attribute < SR_VERTEX_INPUTS; attribute++) {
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

static bool draw_vertices(sr_batcher *self, const sr_gl *gl, const sr_draw_call *call, sr_error *error)
{
    const sr_vertices *vertices = call->points ? &call->quads->points : &call->quads->attributes;
    if (!vertices->count)
        return true;
    if (!sr_shaders_use(&self->shaders, gl, call, error))
        return false;
    const size_t per_sprite = (call->points ? 1 : 4) * lay_out(gl, call->quads->layout | call->points << SR_AXES);
    for (size_t done = 0, sprites = vertices->count / per_sprite; done < sprites; done += QUADS_A_DRAW) {
        const size_t count = sprites - done < QUADS_A_DRAW ? sprites - done : QUADS_A_DRAW;
        gl->BufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(count * per_sprite * sizeof(sr_rgba)),
                       vertices->items + done * per_sprite, GL_STREAM_DRAW);
        if (call->points)
            gl->DrawArrays(GL_POINTS, 0, (GLsizei)count);
        else
            gl->DrawElements(GL_TRIANGLES, (GLsizei)count * 6, GL_UNSIGNED_SHORT, NULL);
    }
    return true;
}

bool sr_batcher_draw(sr_batcher *self, const sr_gl *gl, const sr_draw_call *call, sr_error *error)
{
    if (!call->quads->count)
        return true;
    const sr_blend *blend = &call->look->blend;
    const bool counts = blend->destination == GL_ONE_MINUS_SRC_ALPHA;
    /* What is added has no alpha, and not multiplying by it is quicker. */
    const GLenum destination = blend->class == SR_BLEND_ADD ? GL_ONE : blend->destination;
    gl->BlendFuncSeparate(blend->source, destination, counts ? GL_ONE : GL_ZERO,
                          counts ? GL_ONE_MINUS_SRC_ALPHA : GL_ONE);
    sr_draw_call points = *call;
    points.points = true;
    return draw_vertices(self, gl, &points, error) && draw_vertices(self, gl, call, error);
}
