#include "embed/renderer.h"

#include "base/out_of_memory.h"
#include "draw/gl/raster.h"

#include <stdlib.h>

enum { MESA_WORKING_BYTES = 128 << 20 };

struct sr_easel {
    sr_manner manner;
    sr_pool *pool;
    sr_rasteriser *rasteriser;
    sr_drawing drawing;
    sr_plan plan;
    uint8_t *frame; /* NULL while it has no scene */
};

sr_easel *sr_easel_new(sr_manner manner, sr_pool *pool, sr_error *error)
{
    sr_rasteriser *rasteriser = sr_rasteriser_new(sr_gl_create(manner.gl), error);
    if (!rasteriser)
        return NULL;
    sr_easel *self = sr_alloc(1, sizeof *self);
    *self = (sr_easel){manner, pool, rasteriser};
    return self;
}

void sr_easel_forget(sr_easel *easel)
{
    if (!easel || !easel->drawing.scene)
        return;
    sr_rasteriser_forget(easel->rasteriser);
    sr_plan_release(&easel->plan);
    sr_drawing_release(&easel->drawing);
    free(easel->frame);
    *easel = (sr_easel){easel->manner, easel->pool, easel->rasteriser};
}

void sr_easel_free(sr_easel **easel)
{
    if (!*easel)
        return;
    sr_easel_forget(*easel);
    sr_rasteriser_free(&(*easel)->rasteriser);
    free(*easel);
    *easel = NULL;
}

const uint8_t *sr_easel_draw(sr_easel *easel, const sr_scene *scene, const sr_inspector *inspector, sr_error *error)
{
    if (!easel->frame) {
        const sr_scene_facts *facts = sr_scene_describe(scene);
        sr_drawing_start(&easel->drawing, scene, easel->manner, easel->pool);
        sr_plan_start(&easel->plan, easel->drawing.shoot);
        easel->frame = sr_alloc_aligned(sr_pixel_bytes(SR_SRGB8) * facts->width * facts->height);
    }
    const bool planned = sr_drawing_plan(&easel->drawing, inspector, &easel->plan, error);
    /* Mesa crashes when it cannot compile a shader or hold a batch, so it never starts with little to spare. */
    if (planned && !sr_memory_available(MESA_WORKING_BYTES))
        sr_out_of_memory();
    if (!planned || !sr_rasterise(easel->rasteriser, &easel->plan, easel->pool, error)) {
        sr_easel_forget(easel);
        return NULL;
    }
    sr_drawing_compose(&easel->drawing, &easel->plan, (sr_frame_forms){{[SR_SRGB8] = easel->frame}});
    return easel->frame;
}
