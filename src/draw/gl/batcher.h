/* Sends a look's quads and points to GL. */
#pragma once

#include "draw/gl/shaders.h"

/* Start as {0}, and release its shaders. */
typedef struct {
    sr_shaders shaders;
    GLuint layout, vertices;
} sr_batcher;

void sr_batcher_prepare(sr_batcher *self, const sr_gl *gl);
/* Whenever something else has drawn since it last did. */
void sr_batcher_bind(const sr_batcher *self, const sr_gl *gl);
bool sr_batcher_draw(sr_batcher *self, const sr_gl *gl, const sr_draw_call *call, sr_error *error);
