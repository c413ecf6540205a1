/* What runs on the clip's clock rather than the scene's: a camera's track, and values with `clock: clip`. */
#include "draw/world/plate.h"
#include "load/loader.h"

typedef struct {
    sr_clip_clock reader;
    const sr_clock *scene;
    sr_clock own; /* from the scene's time to an instance's */
} clock_chain;

static double read_chain(const void *context, double own_seconds)
{
    const clock_chain *chain = context;
    return fmin(sr_clock_when(chain->scene, sr_clock_when(&chain->own, own_seconds)), SR_MAX_SECONDS);
}

const sr_clip_clock *sr_clip_clock_of(const sr_scene *scene, const sr_effect_instance *instance)
{
    clock_chain *chain = sr_arena_alloc(scene->arena, 1, sizeof *chain);
    *chain = (clock_chain){{read_chain, chain}, scene->clock, {instance->clock, instance->at, instance->pace}};
    return &chain->reader;
}

void sr_clip_time_camera(sr_loader *loader)
{
    sr_scene *scene = loader->scene;
    sr_draw_scene *draw_scene = &scene->draw_scene;
    draw_scene->camera.clip = *sr_clip_clock_of(scene, &(sr_effect_instance){.pace = 1});
    sr_tracking *tracking = &draw_scene->camera.tracking;
    const sr_footage_facts *shot = loader->shot;
    tracking->across = tracking->down = 1;
    if (!tracking->track)
        return;
    const double frame = sr_frame_seconds(&scene->facts, 1);
    sr_tracking_set_rate(tracking,
                         shot && shot->seconds > 0 ? (double)shot->fps_numerator / shot->fps_denominator : 1 / frame);
    if (shot) {
        const sr_rect rect = sr_plate_rect(draw_scene, shot->width, shot->height);
        tracking->across = (float)(rect.x1 - rect.x0) / (float)draw_scene->width;
        tracking->down = (float)(rect.y1 - rect.y0) / (float)draw_scene->height;
    }
    const double end = sr_tracking_end(tracking);
    if (shot && tracking->track->count > 1 && end < (double)scene->facts.frames * frame - 2.5 * frame)
        sr_loader_warn(loader, sr_arena_printf(loader->arena,
                                               "the camera's track ends %.2f s into a clip of %.2f s, and then holds",
                                               end, (double)scene->facts.frames * frame));
}
