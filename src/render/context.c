#include "render/context.h"

#include "base/async_task.h"
#include "draw/gl/raster.h"

#include <stdlib.h>

struct sr_render_context {
    sr_gl_source source;
    int threads;
    sr_pool *pool;
    sr_gl *prepared; /* made by a task, until the rasteriser takes it over */
    bool preparing;
    sr_rasteriser *rasteriser;
};

sr_render_context *sr_render_context_new(sr_gl_source source, int threads)
{
    sr_render_context *context = sr_alloc(1, sizeof *context);
    context->source = source;
    context->threads = threads;
    return context;
}

void sr_render_context_free(sr_render_context **context)
{
    if (!*context)
        return;
    sr_pool_free(&(*context)->pool);
    sr_rasteriser_free(&(*context)->rasteriser);
    sr_async_task_finish();
    sr_gl_close(&(*context)->prepared);
    free(*context);
    *context = NULL;
}

sr_gl_source sr_render_context_source(const sr_render_context *context)
{
    return context->source;
}

sr_pool *sr_render_context_pool(sr_render_context *context)
{
    if (!context->pool)
        context->pool = sr_pool_new(context->threads);
    return context->pool;
}

void sr_render_context_stop_threads(sr_render_context *context)
{
    sr_pool_free(&context->pool);
}

enum { MOST_RASTERISER_THREADS = 32 };

/* The only place that changes the environment, which is the only way to give Mesa these settings. */
static void set_mesa_environment(sr_gl_source source, int threads)
{
    /* Each of these changes pixels or breaks the context. */
    static const char *const overrides[] = {"GALLIUM_DRIVER",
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
        for (size_t i = 0; i < SR_COUNT(overrides); i++)
            unsetenv(overrides[i]);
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

bool sr_render_context_ever_opened_gl(void)
{
    return opened;
}

static void *create_context(void *argument)
{
    sr_render_context *context = argument;
    context->prepared = sr_gl_create(context->source);
    return NULL;
}

void sr_render_context_expect_drawing(sr_render_context *context)
{
    /* No thread can start while a library is being loaded, so these go first. */
    sr_render_context_pool(context);
    if (context->rasteriser || context->preparing)
        return;
    opened = context->preparing = true;
    set_mesa_environment(context->source, context->threads);
    if (context->threads > 1)
        sr_async_task_start(create_context, context);
    else
        create_context(context);
}

sr_rasteriser *sr_render_context_fresh_rasteriser(sr_render_context *context, sr_error *error)
{
    if (context->rasteriser) {
        sr_rasteriser_forget(context->rasteriser);
        return context->rasteriser;
    }
    sr_render_context_expect_drawing(context);
    sr_async_task_finish();
    context->rasteriser = sr_rasteriser_new(context->prepared, error);
    context->prepared = NULL;
    context->preparing = false;
    return context->rasteriser;
}
