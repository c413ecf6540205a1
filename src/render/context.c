#include "render/context.h"

#include "base/async_task.h"
#include "draw/gl/raster.h"

#include <stdatomic.h>
#include <stdio.h>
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
    sr_render_context *render_context = sr_alloc(1, sizeof *render_context);
    render_context->source = source;
    render_context->threads = threads;
    return render_context;
}

void sr_render_context_free(sr_render_context **render_context)
{
    if (!*render_context)
        return;
    sr_pool_free(&(*render_context)->pool);
    sr_rasteriser_free(&(*render_context)->rasteriser);
    sr_async_task_finish();
    sr_gl_close(&(*render_context)->prepared);
    free(*render_context);
    *render_context = NULL;
}

sr_pool *sr_render_context_pool(sr_render_context *render_context)
{
    if (!render_context->pool)
        render_context->pool = sr_pool_new(render_context->threads);
    return render_context->pool;
}

void sr_render_context_stop_threads(sr_render_context *render_context)
{
    sr_pool_free(&render_context->pool);
}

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

bool sr_render_context_ever_opened_gl(void)
{
    return opened;
}

static void *create_context(void *argument)
{
    sr_render_context *render_context = argument;
    render_context->prepared = sr_gl_create(render_context->source);
    return NULL;
}

void sr_render_context_expect_drawing(sr_render_context *render_context)
{
    /* No thread can start while a library is being loaded, so these go first. */
    sr_render_context_pool(render_context);
    if (render_context->rasteriser || render_context->preparing)
        return;
    opened = render_context->preparing = true;
    settle_environment(render_context->source, render_context->threads);
    if (render_context->threads > 1)
        sr_async_task_start(create_context, render_context);
    else
        create_context(render_context);
}

sr_rasteriser *sr_render_context_fresh_rasteriser(sr_render_context *render_context, sr_error *error)
{
    if (render_context->rasteriser) {
        sr_rasteriser_forget(render_context->rasteriser);
        return render_context->rasteriser;
    }
    sr_render_context_expect_drawing(render_context);
    sr_async_task_finish();
    render_context->rasteriser = sr_rasteriser_new(render_context->prepared, error);
    render_context->prepared = NULL;
    render_context->preparing = false;
    return render_context->rasteriser;
}
