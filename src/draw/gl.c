#include "draw/gl.h"

#include "base/errand.h"
#include "base/maths.h"
#include "base/memory.h"
#include "draw/context.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_RASTERISER_THREADS = 32 };

/* The only place that changes the environment, which is the only way to give Mesa these settings. */
static void settle_environment(sr_gl_source source, int threads)
{
    /* Each of these changes pixels or breaks the context. */
    static const char *const meddlers[] = {"GALLIUM_DRIVER",
                                           "GALLIUM_OVERRIDE_CPU_CAPS",
                                           "GALLIUM_NOSSE",
                                           "GALLIVM_PERF",
                                           "LP_PERF",
                                           "LP_NO_RAST",
                                           "LP_NATIVE_VECTOR_WIDTH",
                                           "DRAW_USE_LLVM",
                                           "MESA_GL_VERSION_OVERRIDE",
                                           "MESA_GLSL_VERSION_OVERRIDE"};
    if (source != SR_GL_GPU && !getenv("SPARKREEL_KEEP_MESA_ENV"))
        for (size_t i = 0; i < SR_COUNT(meddlers); i++)
            unsetenv(meddlers[i]);
    /* Mesa warns that it will not obey this on a device that is named. */
    unsetenv("LIBGL_ALWAYS_SOFTWARE");
    /* Without this, even the software device may hand its work to a GPU, as under WSL. */
    if (source != SR_GL_GPU)
        setenv("GALLIUM_DRIVER", "llvmpipe", 0);
    /* Mesa's own default ignores a container's CPU quota. With 0 it rasterises on the calling thread. */
    char count[16];
    snprintf(count, sizeof count, "%d", threads > 1 ? sr_min_int(threads, MOST_RASTERISER_THREADS) : 0);
    setenv("LP_NUM_THREADS", count, 1);
}

static atomic_bool opened;

bool sr_gl_was_opened(void)
{
    return opened;
}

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

static void *create_context(void *argument)
{
    sr_context *self = argument;
    void *library = load_library(self);
    if (!library)
        return NULL;
    void *state = sr_alloc(1, self->provider->context_size);
    if (self->provider->create(state, library, &self->error))
        self->state = state;
    else
        free(state);
    return NULL;
}

static _Thread_local sr_gl *prepared;

void sr_gl_prepare(sr_gl_source source, int threads)
{
    if (prepared)
        return;
    opened = true;
    settle_environment(source, threads);
    prepared = sr_alloc(1, sizeof *prepared);
    prepared->context = sr_alloc(1, sizeof *prepared->context);
    prepared->context->source = source;
    if (threads > 1)
        sr_errand_start(create_context, prepared->context);
    else
        create_context(prepared->context);
}

static sr_gl *take_prepared(void)
{
    sr_errand_finish();
    sr_gl *gl = prepared;
    prepared = NULL;
    return gl;
}

void sr_gl_drop_prepared(void)
{
    sr_gl *unused = take_prepared();
    sr_gl_close(&unused);
}

bool sr_gl_enter(sr_gl *gl, sr_error *error)
{
    sr_context *context = gl->context;
    if (!context->state)
        return sr_fail(error, context->error.status, SR_NOWHERE, "%s", context->error.message);
    context->entered = context->entered || context->provider->enter(context->state);
    return context->entered || sr_fail(error, SR_SYSTEM_FAILURE, SR_NOWHERE, "cannot make the OpenGL context current");
}

void sr_gl_leave(sr_gl *gl)
{
    if (gl->context->entered)
        gl->context->provider->leave(gl->context->state);
    gl->context->entered = false;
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

sr_gl *sr_gl_open(sr_gl_source source, int threads, sr_error *error)
{
    sr_gl_prepare(source, threads);
    sr_gl *gl = take_prepared();
    if (!sr_gl_enter(gl, error) || !meet_driver(gl, error))
        sr_gl_close(&gl);
    return gl;
}

void sr_gl_close(sr_gl **gl)
{
    if (!*gl)
        return;
    sr_gl_leave(*gl);
    sr_context *context = (*gl)->context;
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
