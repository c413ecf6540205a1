#include "render/renderer.h"

#include "base/out_of_memory.h"
#include "draw/gl/raster.h"
#include "load/scene.h"

#include <stdlib.h>

enum { MESA_WORKING_BYTES = 128 << 20 };

struct sr_renderer {
    sr_render_settings settings;
    sr_pool *pool;
    sr_rasteriser *rasteriser;
    sr_drawing drawing;
    sr_frame_plan plan;
    sr_frame_stacks stacks;
    uint8_t *frame; /* NULL while it has no scene */
};

sr_renderer *sr_renderer_new(sr_render_settings settings, sr_rasteriser *rasteriser, sr_pool *pool)
{
    sr_renderer *self = sr_alloc(1, sizeof *self);
    *self = (sr_renderer){settings, pool, rasteriser};
    return self;
}

void sr_renderer_forget(sr_renderer *renderer)
{
    if (!renderer || !renderer->drawing.scene)
        return;
    sr_rasteriser_forget(renderer->rasteriser);
    sr_frame_plan_release(&renderer->plan);
    sr_frame_stacks_release(&renderer->stacks);
    sr_drawing_release(&renderer->drawing);
    free(renderer->frame);
    *renderer = (sr_renderer){renderer->settings, renderer->pool, renderer->rasteriser};
}

void sr_renderer_free(sr_renderer **renderer)
{
    if (!*renderer)
        return;
    sr_renderer_forget(*renderer);
    free(*renderer);
    *renderer = NULL;
}

const uint8_t *sr_renderer_draw(sr_renderer *renderer, const sr_scene *scene, const sr_inspector *inspector,
                                sr_error *error)
{
    if (!renderer->frame) {
        const sr_scene_facts *facts = sr_scene_describe(scene);
        sr_drawing_start(&renderer->drawing, scene, renderer->settings, renderer->pool);
        renderer->frame = sr_alloc_aligned(sr_pixel_bytes(SR_SRGB8) * facts->width * facts->height);
    }
    /* Mesa crashes when it cannot compile a shader or hold a batch, so it never starts with little to spare. */
    if (sr_frame_projects_with_gl(&renderer->drawing.draw_scene) && !sr_memory_available(MESA_WORKING_BYTES))
        sr_out_of_memory();
    const bool planned =
        sr_drawing_prepare(&renderer->drawing, inspector, &renderer->plan, error) &&
        sr_drawing_project(&renderer->drawing, inspector, renderer->rasteriser, &renderer->plan, error);
    if (planned && !sr_memory_available(MESA_WORKING_BYTES))
        sr_out_of_memory();
    if (!planned ||
        !sr_frame_rasterise(&renderer->stacks, &renderer->plan, renderer->rasteriser, renderer->pool, error)) {
        sr_renderer_forget(renderer);
        return NULL;
    }
    sr_drawing_compose(&renderer->drawing, &renderer->stacks, (sr_frame_forms){{[SR_SRGB8] = renderer->frame}});
    return renderer->frame;
}
