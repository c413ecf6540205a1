#include "load/compiled.h"

static double within_loop(const sr_scene *scene, double seconds)
{
    const double length = sr_frame_seconds(&scene->facts, scene->facts.frames);
    return scene->loop ? fmax(seconds - floor(seconds / length + 1e-12) * length, 0) : seconds;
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
    return sr_camera_view(&scene->draw_scene.camera, sr_scene_time(scene, clip_seconds), scene->facts.width,
                          scene->facts.height);
}

int64_t sr_scene_footage_frame(const sr_scene *scene, double clip_seconds)
{
    /* Containers round times and phones jitter, so a frame that is nearly due counts as due. */
    const sr_footage_facts *facts = sr_footage_describe(scene->footage);
    if (facts->numbered)
        return (int64_t)fmin(fmax(clip_seconds / sr_frame_seconds(&scene->facts, 1) + 0.49, 0),
                             (double)facts->frames - 1);
    const double own_step = facts->seconds > 0 ? (double)facts->fps_denominator / facts->fps_numerator : 0;
    const double slack = 0.49 * fmin(own_step, sr_frame_seconds(&scene->facts, 1));
    return sr_footage_frame_at(scene->footage, clip_seconds + slack);
}
