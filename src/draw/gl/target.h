/* The textures that GL draws quads on, and the moving of pixels in and out of them. */
#pragma once

#include "base/memory.h"
#include "draw/gl/gl.h"
#include "draw/image/layer.h"

/* A direct pass draws on one RGBA texture. llvmpipe blends two pixels of 64 bits in half the time that it takes for one
 * of 128, so a layer has two: red and green, then blue and alpha. Two more hold the near picture of a reduced layer.
 * Between passes, a layer's textures are clear. */
typedef struct {
    sr_rect all; /* its pixels */
    GLint format;
    GLuint framebuffer, colors[4], depth;
} sr_target;

/* Memory that pixels pass through. Start as {0} and release each with free(items). */
typedef struct {
    SR_ARRAY(float) halves, nothing;
} sr_staging;

/* Makes GL draw on its first `count` textures, and leaves the first of them bound. */
bool sr_target_bind(const sr_gl *gl, sr_target *onto, int count, sr_error *error);
void sr_target_release(const sr_gl *gl, sr_target *target);
void sr_target_scissor(const sr_gl *gl, const sr_target *onto, sr_rect rect);

/* Gives the shaders part of `depths`, which cover the target: ranges for a reduced level, or else inverse depths. */
void sr_target_upload_depth(const sr_gl *gl, sr_target *onto, const void *depths, bool ranges, sr_rect sent);

/* Moves part of a layer out of GL, and leaves it clear there. */
void sr_target_read(const sr_gl *gl, sr_staging *staging, const sr_target *from, int first_color, sr_rect rect,
                    const sr_layer *onto);
