/* Sends a look's quads and points to GL. */
#pragma once

#include "draw/gl/shaders.h"

/* Start as {0}, and release its shaders. */
typedef struct {
    sr_shaders shaders;
    GLuint layout, vertices;
} sr_pen;

void sr_pen_prepare(sr_pen *self, const sr_gl *gl);
/* Whenever something else has drawn since it last did. */
void sr_pen_take_up(const sr_pen *self, const sr_gl *gl);
bool sr_pen_draw(sr_pen *self, const sr_gl *gl, const sr_stroke *stroke, sr_error *error);
