/* How a render draws, whatever the scene. */
#pragma once

#include <stdbool.h>

typedef enum { SR_DRAFT, SR_NORMAL, SR_REFERENCE } sr_quality;

enum { SR_MAX_SUPERSAMPLE = 8 };

/* Where a GL context comes from, as --gl names it. */
typedef enum {
    SR_GL_SOFTWARE, /* OSMesa, or EGL where that is not installed; the two draw the same pixels */
    SR_GL_OSMESA,
    SR_GL_EGL,
    SR_GL_GPU,
} sr_gl_source;

typedef struct {
    sr_quality quality;
    int supersample;    /* 1 to SR_MAX_SUPERSAMPLE */
    bool premultiplied; /* --alpha */
    sr_gl_source gl;
} sr_render_settings;

/* The source that was used, the device and the driver's version. Empty if nothing was drawn. */
typedef struct {
    char text[256];
} sr_gl_renderer;
