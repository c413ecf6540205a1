#include "draw/gl/batcher.h"

#include <stdlib.h>

enum { QUADS_A_DRAW = 16384 };

void sr_pen_prepare(sr_pen *self, const sr_gl *gl)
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

void sr_pen_take_up(const sr_pen *self, const sr_gl *gl)
{
    gl->BindVertexArray(self->layout);
    gl->BindBuffer(GL_ARRAY_BUFFER, self->vertices);
    gl->Enable(GL_BLEND);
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

static bool draw_vertices(sr_pen *self, const sr_gl *gl, const sr_stroke *stroke, sr_error *error)
{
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

bool sr_pen_draw(sr_pen *self, const sr_gl *gl, const sr_stroke *stroke, sr_error *error)
{
    if (!stroke->quads->count)
        return true;
    const sr_blend *blend = &stroke->look->blend;
    const bool counts = blend->destination == GL_ONE_MINUS_SRC_ALPHA;
    /* What is added has no alpha, and not multiplying by it is quicker. */
    const GLenum destination = blend->class == SR_BLEND_ADD ? GL_ONE : blend->destination;
    gl->BlendFuncSeparate(blend->source, destination, counts ? GL_ONE : GL_ZERO,
                          counts ? GL_ONE_MINUS_SRC_ALPHA : GL_ONE);
    sr_stroke points = *stroke;
    points.points = true;
    return draw_vertices(self, gl, &points, error) && draw_vertices(self, gl, stroke, error);
}
