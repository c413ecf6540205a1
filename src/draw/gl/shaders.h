/* The GL programs and textures of looks, each made when it is first drawn. */
#pragma once

#include "draw/gl/gl.h"
#include "draw/project/quads.h"

typedef struct {
    const void *key;
    unsigned variant;
    GLuint name;
    unsigned levels; /* of nearest mips: a bit for each that has been made */
} sr_gl_object;

typedef SR_ARRAY(sr_gl_object) sr_gl_objects;

/* Start as {0}. */
typedef struct {
    sr_gl_objects programs, textures;
} sr_shaders;

void sr_shaders_release(sr_shaders *shaders);
/* Textures are known by their address, which another scene may reuse. */
void sr_shaders_forget_textures(sr_shaders *shaders, const sr_gl *gl);

/* What hides quads: nothing, the frame's inverse depth, or a reduced level's near and far, each with a target of its
 * own. */
typedef enum { SR_UNHIDDEN, SR_HIDDEN_BY_PIXELS, SR_HIDDEN_BY_RANGES } sr_hiding;

/* Which holds that depth. */
enum { SR_DEPTH_UNIT = 1 };

/* A look's quads, and where they go. */
typedef struct {
    const sr_look *look;
    const sr_quads *quads;
    sr_rect all; /* the pixels of the target */
    sr_hiding hiding;
    float setback; /* of the view */
    bool halved;   /* the target keeps red and green apart from blue and alpha */
    bool points;   /* its points are meant, not its quads */
} sr_draw_call;

/* Readies GL's program and texture. */
bool sr_shaders_use(sr_shaders *shaders, const sr_gl *gl, const sr_draw_call *call, sr_error *error);
