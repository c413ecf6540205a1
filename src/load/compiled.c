#include "load/compiled.h"

#include "draw/matte/matte.h"

static double within_loop(const sr_scene *scene, double seconds)
{
    const double length = scene->loop_seconds, start = scene->draw_scene.adjust.start;
    return scene->loop ? fmax(seconds - floor((seconds - start) / length + 1e-12) * length, start) : seconds;
}

bool sr_scene_waits(const sr_scene *scene, double clip_seconds)
{
    const double instant = 1e-7, start = scene->draw_scene.adjust.start; /* more than sums of seconds round by */
    return start > 0 && clip_seconds < start - instant;
}

double sr_scene_sim_time(const sr_scene *scene, double clip_seconds)
{
    return sr_scene_waits(scene, clip_seconds) ? -INFINITY : sr_scene_time(scene, clip_seconds);
}

double sr_scene_time(const sr_scene *scene, double clip_seconds)
{
    return sr_clock_read(scene->clock, within_loop(scene, clip_seconds));
}

double sr_scene_pace(const sr_scene *scene, double clip_seconds)
{
    return sr_clock_pace(scene->clock, within_loop(scene, clip_seconds));
}

sr_view sr_scene_view(const sr_scene *scene, double clip_seconds)
{
    const sr_camera camera = sr_camera_pinned(&scene->draw_scene.camera, clip_seconds);
    const sr_view view =
        sr_camera_view(&camera, sr_scene_time(scene, clip_seconds), scene->facts.width, scene->facts.height);
    return sr_adjust_view(&scene->draw_scene.adjust, clip_seconds, view);
}

int64_t sr_scene_footage_frame(const sr_scene *scene, double clip_seconds)
{
    return sr_scene_frame_of(scene, scene->footage, clip_seconds);
}

int64_t sr_scene_frame_of(const sr_scene *scene, const sr_footage *footage, double clip_seconds)
{
    /* Containers round times and phones jitter, so a frame that is nearly due counts as due. */
    const sr_footage_facts *facts = sr_footage_describe(footage);
    if (facts->numbered)
        return (int64_t)fmin(fmax(clip_seconds / sr_frame_seconds(&scene->facts, 1) + 0.49, 0),
                             (double)facts->frames - 1);
    const double own_step = facts->seconds > 0 ? (double)facts->fps_denominator / facts->fps_numerator : 0;
    const double slack = 0.49 * fmin(own_step, sr_frame_seconds(&scene->facts, 1));
    return sr_footage_frame_at(footage, clip_seconds + slack);
}

bool sr_scene_detach(const sr_scene *scene, sr_error *error)
{
    for (size_t i = 0; i < scene->draw_scene.matte_count; i++)
        if (!sr_footage_detach(scene->draw_scene.mattes[i].footage, error))
            return false;
    return !scene->footage || sr_footage_detach(scene->footage, error);
}
