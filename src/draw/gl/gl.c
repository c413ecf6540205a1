#include "draw/gl/gl.h"

#include "base/memory.h"
#include "base/out_of_memory.h"
#include "draw/gl/context.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct sr_context {
    sr_gl_source source;
    const sr_context_provider *provider;
    void *state; /* the provider's; NULL if it failed, and then `error` says why */
    sr_error error;
    bool entered;
};

/* No library is ever unloaded: Mesa's threads outlive a context. */
static void *load_library(sr_context *self)
{
    static const sr_context_provider *const providers[] = {[SR_GL_SOFTWARE] = &sr_context_osmesa,
                                                           [SR_GL_OSMESA] = &sr_context_osmesa,
                                                           [SR_GL_EGL] = &sr_context_egl,
                                                           [SR_GL_GPU] = &sr_context_gpu};
    self->provider = providers[self->source];
    void *library = dlopen(self->provider->library, RTLD_LAZY);
    if (!library && !sr_memory_available(SR_LARGE_LIBRARY_BYTES))
        sr_out_of_memory();
    if (!library && self->source == SR_GL_SOFTWARE) {
        self->provider = &sr_context_egl;
        library = dlopen(self->provider->library, RTLD_LAZY);
    }
    if (!library)
        sr_error_set(&self->error, SR_SYSTEM_FAILURE, SR_NOWHERE, "%s: %s",
                     self->source == SR_GL_SOFTWARE ? "drawing needs Mesa's OSMesa or EGL, and neither can be loaded"
                     : self->source == SR_GL_OSMESA ? "cannot load OSMesa, which Mesa 25.1 dropped; try --gl egl"
                                                    : "cannot load EGL",
                     dlerror());
    return library;
}

/* llvmpipe starts two threads for each that it draws with, and waits for ever for one that could not start. */
static size_t bytes_to_start(void)
{
    enum { MOST_THREADS = 32 };
    const char *asked = getenv("LP_NUM_THREADS");
    const size_t threads = (size_t)(asked ? strtol(asked, NULL, 10) : sysconf(_SC_NPROCESSORS_ONLN));
    size_t stack = 0;
    pthread_attr_t usual;
    if (pthread_getattr_default_np(&usual) == 0) {
        pthread_attr_getstacksize(&usual, &stack);
        pthread_attr_destroy(&usual);
    }
    return 2 * (threads < MOST_THREADS ? threads : MOST_THREADS) * stack + SR_LITTLE_MEMORY;
}

sr_gl *sr_gl_create(sr_gl_source source)
{
    sr_gl *gl = sr_alloc(1, sizeof *gl);
    sr_context *self = gl->context = sr_alloc(1, sizeof *self);
    self->source = source;
    void *library = load_library(self);
    if (!library)
        return gl;
    if (!sr_memory_available(bytes_to_start()))
        sr_out_of_memory();
    void *state = sr_alloc(1, self->provider->context_size);
    if (self->provider->create(state, library, &self->error))
        self->state = state;
    else
        free(state);
    return gl;
}

/* A loader gives a pointer for any name, so only the list of extensions tells what may be called. */
static bool has_extension(const sr_gl *gl, const char *name)
{
    GLint count = 0;
    gl->GetIntegerv(GL_NUM_EXTENSIONS, &count);
    for (GLint i = 0; i < count; i++)
        if (strcmp((const char *)gl->GetStringi(GL_EXTENSIONS, (GLuint)i), name) == 0)
            return true;
    return false;
}

static bool meet_driver(sr_gl *gl, sr_error *error)
{
    const sr_context_provider *provider = gl->context->provider;
#define LOAD(name, upper) gl->name = (PFNGL##upper##PROC)provider->find(gl->context->state, "gl" #name);
    SR_GL_FUNCTIONS(LOAD)
    const char *renderer = (const char *)gl->GetString(GL_RENDERER);
    if (!renderer)
        return sr_fail(error, SR_SYSTEM_FAILURE, SR_NOWHERE, "OpenGL does not answer; is another GL library loaded?");
    if (provider == &sr_context_egl && strncmp(renderer, "llvmpipe", strlen("llvmpipe")) != 0)
        return sr_fail(error, SR_SYSTEM_FAILURE, SR_NOWHERE,
                       "EGL draws with %s here, and only Mesa's llvmpipe gives repeatable pixels", renderer);
    if (!has_extension(gl, "GL_ARB_clip_control"))
        return sr_fail(error, SR_SYSTEM_FAILURE, SR_NOWHERE, "%s lacks GL_ARB_clip_control, a part of OpenGL 4.5",
                       renderer);
    snprintf(gl->renderer.text, sizeof gl->renderer.text, "%s: %s, OpenGL %s", provider->name, renderer,
             (const char *)gl->GetString(GL_VERSION));
    return true;
}

bool sr_gl_open(sr_gl *gl, sr_error *error)
{
    sr_context *context = gl->context;
    if (!context->state)
        return sr_fail(error, context->error.status, SR_NOWHERE, "%s", context->error.message);
    context->entered = context->entered || context->provider->enter(context->state);
    if (!context->entered)
        return sr_fail(error, SR_SYSTEM_FAILURE, SR_NOWHERE, "cannot make the OpenGL context current");
    return meet_driver(gl, error);
}

void sr_gl_close(sr_gl **gl)
{
    if (!*gl)
        return;
    sr_context *context = (*gl)->context;
    if (context->entered)
        context->provider->leave(context->state);
    if (context->state)
        context->provider->destroy(context->state);
    free(context->state);
    free(context);
    free(*gl);
    *gl = NULL;
}

GLuint sr_gl_program(const sr_gl *gl, const char *const *vertex, const char *const *fragment, sr_error *error)
{
    char log[512] = "";
    const GLuint program = gl->CreateProgram();
    for (int stage = 0; stage < 2; stage++) {
        const char *const *pieces = stage ? fragment : vertex;
        int count = 0;
        while (pieces[count])
            count++;
        const GLuint shader = gl->CreateShader(stage ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        gl->ShaderSource(shader, count, pieces, NULL);
        gl->CompileShader(shader);
        if (!log[0])
            gl->GetShaderInfoLog(shader, sizeof log, NULL, log);
        gl->AttachShader(program, shader);
        gl->DeleteShader(shader);
    }
    gl->LinkProgram(program);
    GLint linked = 0;
    gl->GetProgramiv(program, GL_LINK_STATUS, &linked);
    if (linked)
        return program;
    if (!log[0])
        gl->GetProgramInfoLog(program, sizeof log, NULL, log);
    sr_error_set(error, SR_SYSTEM_FAILURE, SR_NOWHERE, "OpenGL refused a shader: %s", log);
    return 0;
}
