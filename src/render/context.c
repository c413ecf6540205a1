#include "render/context.h"

#include "base/async_task.h"
#include "draw/gl/raster.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

struct sr_studio {
    sr_gl_source source;
    int threads;
    sr_pool *pool;
    sr_gl *prepared; /* made by an errand, until the rasteriser takes it over */
    bool preparing;
    sr_rasteriser *rasteriser;
};

sr_studio *sr_studio_new(sr_gl_source source, int threads)
{
    sr_studio *studio = sr_alloc(1, sizeof *studio);
    studio->source = source;
    studio->threads = threads;
    return studio;
}

void sr_studio_free(sr_studio **studio)
{
    if (!*studio)
        return;
    sr_pool_free(&(*studio)->pool);
    sr_rasteriser_free(&(*studio)->rasteriser);
    sr_errand_finish();
    sr_gl_close(&(*studio)->prepared);
    free(*studio);
    *studio = NULL;
}

sr_gl_source sr_studio_source(const sr_studio *studio)
{
    return studio->source;
}

sr_pool *sr_studio_pool(sr_studio *studio)
{
    if (!studio->pool)
        studio->pool = sr_pool_new(studio->threads);
    return studio->pool;
}

void sr_studio_stop_threads(sr_studio *studio)
{
    sr_pool_free(&studio->pool);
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

bool sr_studio_ever_opened_gl(void)
{
    return opened;
}

static void *create_context(void *argument)
{
    sr_studio *studio = argument;
    studio->prepared = sr_gl_create(studio->source);
    return NULL;
}

void sr_studio_expect_drawing(sr_studio *studio)
{
    /* No thread can start while a library is being loaded, so these go first. */
    sr_studio_pool(studio);
    if (studio->rasteriser || studio->preparing)
        return;
    opened = studio->preparing = true;
    settle_environment(studio->source, studio->threads);
    if (studio->threads > 1)
        sr_errand_start(create_context, studio);
    else
        create_context(studio);
}

sr_rasteriser *sr_studio_fresh_rasteriser(sr_studio *studio, sr_error *error)
{
    if (studio->rasteriser) {
        sr_rasteriser_forget(studio->rasteriser);
        return studio->rasteriser;
    }
    sr_studio_expect_drawing(studio);
    sr_errand_finish();
    studio->rasteriser = sr_rasteriser_new(studio->prepared, error);
    studio->prepared = NULL;
    studio->preparing = false;
    return studio->rasteriser;
}
