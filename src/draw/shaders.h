/* The GL programs and textures of looks, each made when it is first drawn. */
#pragma once

#include "draw/gl.h"
#include "draw/layer.h"
#include "draw/look.h"

typedef struct {
    const void *key;
    unsigned variant;
    GLuint name;
} sr_gl_object;

/* Start as {0}. */
typedef struct {
    SR_ARRAY(sr_gl_object) made;
} sr_shaders;

void sr_shaders_release(sr_shaders *shaders);

/* Readies GL to draw a look's quads on a target that holds the pixels of `all`. */
bool sr_shaders_use(sr_shaders *shaders, const sr_gl *gl, const sr_look *look, sr_rect all, sr_error *error);
