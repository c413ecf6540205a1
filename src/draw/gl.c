#include "draw/gl.h"

#include "base/errand.h"
#include "base/lazy.h"
#include "base/maths.h"
#include "base/memory.h"

#include <GL/osmesa.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#define MESA(name) SR_LAZY("libOSMesa.so.8", name)

enum { MOST_RASTERISER_THREADS = 32 };

static void settle_environment(int threads)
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
    if (!getenv("SPARKREEL_KEEP_MESA_ENV"))
        for (size_t i = 0; i < SR_COUNT(meddlers); i++)
            unsetenv(meddlers[i]);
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

static void *create_context(void *argument)
{
    sr_gl *gl = argument;
    const int wanted[] = {OSMESA_FORMAT,
                          OSMESA_RGBA,
                          OSMESA_DEPTH_BITS,
                          0,
                          OSMESA_PROFILE,
                          OSMESA_CORE_PROFILE,
                          OSMESA_CONTEXT_MAJOR_VERSION,
                          3,
                          OSMESA_CONTEXT_MINOR_VERSION,
                          3,
                          0};
    gl->context = MESA(OSMesaCreateContextAttribs)(wanted, NULL);
    return NULL;
}

static _Thread_local sr_gl *prepared;

void sr_gl_prepare(int threads)
{
    if (prepared)
        return;
    opened = true;
    settle_environment(threads);
    prepared = sr_alloc(1, sizeof *prepared);
    if (threads > 1)
        sr_errand_start(create_context, prepared);
    else
        create_context(prepared);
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

sr_gl *sr_gl_open(int threads, sr_error *error)
{
    sr_gl_prepare(threads);
    sr_gl *gl = take_prepared();
    if (!gl->context || !MESA(OSMesaMakeCurrent)(gl->context, gl->window, GL_UNSIGNED_BYTE, 1, 1)) {
        sr_gl_close(&gl);
        sr_error_set(error, SR_SYSTEM_FAILURE, SR_NOWHERE, "OSMesa gave no OpenGL 3.3 context");
        return NULL;
    }
    __typeof__(&OSMesaGetProcAddress) find = MESA(OSMesaGetProcAddress);
#define LOAD(name, upper) gl->name = (PFNGL##upper##PROC)(void (*)(void))find("gl" #name);
    SR_GL_FUNCTIONS(LOAD)
    return gl;
}

void sr_gl_close(sr_gl **gl)
{
    if (*gl && (*gl)->context) {
        MESA(OSMesaMakeCurrent)(NULL, NULL, 0, 0, 0);
        MESA(OSMesaDestroyContext)((*gl)->context);
    }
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
