#include "render/studio.h"

#include "draw/gl.h"
#include "draw/raster.h"

#include <stdlib.h>

struct sr_studio {
    sr_gl_source source;
    int threads;
    sr_pool *pool;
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
    sr_gl_drop_prepared();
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

void sr_studio_expect_drawing(sr_studio *studio)
{
    /* No thread can start while a library is being loaded, so these go first. */
    sr_studio_pool(studio);
    if (!studio->rasteriser)
        sr_gl_prepare(studio->source, studio->threads);
}

sr_rasteriser *sr_studio_fresh_rasteriser(sr_studio *studio, sr_error *error)
{
    if (studio->rasteriser)
        sr_rasteriser_forget(studio->rasteriser);
    else
        studio->rasteriser = sr_rasteriser_new(studio->source, studio->threads, error);
    return studio->rasteriser;
}
