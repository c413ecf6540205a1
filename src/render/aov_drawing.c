#include "render/aov_drawing.h"

#include "draw/aov/aov_scene.h"
#include "load/compiled.h"

struct sr_aov_drawing {
    sr_arena *arena;
    const sr_drawing *drawing;
    sr_draw_scene scenes[SR_AOV_COUNT]; /* `aov` is not set in those that are not drawn */
    sr_aov_encoder encoder;
    size_t slots;
    sr_frame_forms (*frames)[SR_AOV_COUNT];
};

sr_aov_drawing *sr_aov_drawing_new(const sr_drawing *drawing, const unsigned wanted[SR_AOV_COUNT], size_t slots)
{
    sr_arena *arena = sr_arena_new();
    sr_aov_drawing *self = sr_arena_alloc(arena, 1, sizeof *self);
    *self = (sr_aov_drawing){arena, drawing, .slots = slots, sr_arena_alloc(arena, slots, sizeof *self->frames)};
    const sr_draw_scene *scene = &drawing->scene->draw_scene;
    for (sr_aov aov = SR_AOV_EMISSION; aov < SR_AOV_COUNT; aov++) {
        if (wanted[aov] || (aov == SR_AOV_EMISSION && wanted[SR_AOV_NEGATIVE]))
            self->scenes[aov] = sr_aov_scene(arena, *scene, aov);
        for (sr_pixels form = 0; form < SR_PIXEL_FORMS; form++)
            for (size_t slot = 0; wanted[aov] >> form & 1 && slot < slots; slot++)
                self->frames[slot][aov].as[form] =
                    sr_arena_alloc(arena, (size_t)scene->width * (size_t)scene->height, sr_pixel_bytes(form));
    }
    return self;
}

void sr_aov_drawing_free(sr_aov_drawing **self)
{
    if (!*self)
        return;
    sr_aov_encoder_release(&(*self)->encoder);
    sr_arena_free(&(sr_arena *){(*self)->arena});
    *self = NULL;
}

bool sr_aov_drawing_draw(sr_aov_drawing *self, const sr_inspector *inspector, size_t item, sr_rasteriser *rasteriser,
                         sr_frame_plan *plan, sr_frame_stacks *stacks, sr_error *error)
{
    const sr_moment moment = sr_drawing_moment(self->drawing, inspector);
    sr_pool *pool = self->drawing->pool;
    sr_render_settings settings = self->drawing->settings;
    /* The reference quality does not count objects in its coverage, by which data is divided. */
    settings.quality = settings.quality == SR_REFERENCE ? SR_NORMAL : settings.quality;
    for (const sr_draw_scene *scene = self->scenes; scene < self->scenes + SR_AOV_COUNT; scene++) {
        if (!scene->aov)
            continue;
        if (!sr_frame_project(plan, scene, settings, &moment, rasteriser, pool, error) ||
            !sr_frame_rasterise(stacks, plan, rasteriser, pool, error))
            return false;
        sr_aov_encode(&self->encoder, &stacks->shots[SR_MAIN_SHOT], sr_aov_drawing_frame(self, item, scene->aov), pool);
    }
    return true;
}

sr_frame_forms sr_aov_drawing_frame(const sr_aov_drawing *self, size_t item, sr_aov aov)
{
    return self->frames[item % self->slots][aov];
}
