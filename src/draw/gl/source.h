/* Where a GL context comes from, as --gl names it. */
#pragma once

typedef enum {
    SR_GL_SOFTWARE, /* OSMesa, or EGL where that is not installed; the two draw the same pixels */
    SR_GL_OSMESA,
    SR_GL_EGL,
    SR_GL_GPU,
} sr_gl_source;

/* The source that was used, the device and the driver's version. Empty if nothing was drawn. */
typedef struct {
    char text[256];
} sr_gl_renderer;
