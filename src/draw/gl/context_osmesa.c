/* Contexts from OSMesa. Its interface is final, and newer systems have no header for it, so the little that is needed
 * is declared here: one build then runs with the library or without. */
#include "draw/gl/context.h"

#include <GL/glcorearb.h>
#include <dlfcn.h>

enum { FORMAT = 0x22, DEPTH_BITS = 0x30, PROFILE = 0x33, CORE = 0x34, MAJOR_VERSION = 0x36, MINOR_VERSION = 0x37 };

typedef struct {
    void *(*CreateContextAttribs)(const int *attributes, void *shared);
    void (*DestroyContext)(void *context);
    GLboolean (*MakeCurrent)(void *context, void *pixels, GLenum type, GLsizei width, GLsizei height);
    sr_gl_function (*GetProcAddress)(const char *name);
    void *own;
    unsigned char window[4];
} osmesa;

#define LOAD(name) (self->name = (__typeof__(self->name))dlsym(library, "OSMesa" #name))

static bool create(void *context, void *library, sr_error *error)
{
    static const int wanted[] = {FORMAT, GL_RGBA, DEPTH_BITS, 0, PROFILE, CORE, MAJOR_VERSION, 3, MINOR_VERSION, 3, 0};
    osmesa *self = context;
    if (LOAD(CreateContextAttribs) && LOAD(DestroyContext) && LOAD(MakeCurrent) && LOAD(GetProcAddress))
        self->own = self->CreateContextAttribs(wanted, NULL);
    return self->own || sr_fail(error, SR_SYSTEM_FAILURE, SR_NOWHERE, "OSMesa gave no OpenGL 3.3 context");
}

static bool enter(void *context)
{
    osmesa *self = context;
    return self->MakeCurrent(self->own, self->window, GL_UNSIGNED_BYTE, 1, 1);
}

static void leave(void *context)
{
    const osmesa *self = context;
    self->MakeCurrent(NULL, NULL, 0, 0, 0);
}

static sr_gl_function find(void *context, const char *name)
{
    const osmesa *self = context;
    return self->GetProcAddress(name);
}

static void destroy(void *context)
{
    const osmesa *self = context;
    self->DestroyContext(self->own);
}

const sr_context_provider sr_context_osmesa = {"osmesa", "libOSMesa.so.8", sizeof(osmesa), create, enter, leave,
                                               find,     destroy};
