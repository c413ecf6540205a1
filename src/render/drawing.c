#include "render/drawing.h"

#include "draw/world/rock_texture.h"
#include "load/compiled.h"

enum { LONGEST_SAMPLED_SIDE = 16384, MOST_SAMPLES = 100 * 1000 * 1000 };

bool sr_drawing_check(const sr_scene *scene, int supersample, sr_error *error)
{
    const int64_t width = (int64_t)scene->facts.width * supersample,
                  height = (int64_t)scene->facts.height * supersample;
    if (width > LONGEST_SAMPLED_SIDE || height > LONGEST_SAMPLED_SIDE || width * height > MOST_SAMPLES)
        return sr_fail(error, SR_BAD_INPUT, (sr_where){"--supersample"},
                       "%lldx%lld samples are past the limits of %d a side and %d million in all; use a smaller number",
                       (long long)width, (long long)height, LONGEST_SAMPLED_SIDE, MOST_SAMPLES / 1000000);
    return true;
}

void sr_drawing_start(sr_drawing *drawing, const sr_scene *scene, sr_render_settings settings, sr_pool *pool)
{
    if (sr_pool_threads(pool) > 1)
        sr_rock_texture_prepare();
    *drawing = (sr_drawing){scene, pool, scene->draw_scene, settings};
    /* Footage keeps the pixels that no particle touches, and mattes serve passes too, so neither is halved. */
    if (!scene->footage && !scene->draw_scene.matte_count)
        drawing->draw_scene = sr_draft_scene(scene->draw_scene, settings);
    drawing->compositor = sr_compositor_new(&drawing->draw_scene, pool);
}

void sr_drawing_release(sr_drawing *drawing)
{
    sr_compositor_free(&drawing->compositor);
}

static bool load_mattes(const sr_drawing *drawing, double clip_seconds, sr_masks *masks, sr_error *error)
{
    const sr_draw_scene *scene = &drawing->draw_scene;
    int64_t numbers[SR_MAX_MATTES] = {0};
    for (size_t i = 0; i < scene->matte_count; i++)
        numbers[i] = sr_scene_frame_of(drawing->scene, scene->mattes[i].footage, clip_seconds);
    return sr_masks_load(masks, scene, numbers, clip_seconds, drawing->settings.supersample, drawing->pool, error);
}

sr_moment sr_drawing_moment(const sr_drawing *drawing, const sr_inspector *inspector)
{
    const sr_scene *scene = drawing->scene;
    const double clip_seconds = inspector->seconds;
    sr_moment moment = {.seconds = sr_scene_time(scene, clip_seconds),
                        .frame_seconds = sr_frame_seconds(&scene->facts, 1) * sr_scene_pace(scene, clip_seconds)};
    moment.clip_seconds = clip_seconds;
    moment.clip_frame_seconds = sr_frame_seconds(&scene->facts, 1);
    if (inspector->drawn) {
        moment.slices = inspector->drawn->slices.items;
        moment.slice_count = inspector->drawn->slices.count;
        moment.gases = inspector->drawn->gases.items;
        moment.gas_count = inspector->drawn->gases.count;
    } else {
        moment.slices = sr_sim_slices(inspector->sim, &moment.slice_count);
        moment.gases = sr_sim_gases(inspector->sim, &moment.gas_count);
    }
    return moment;
}

bool sr_drawing_prepare(const sr_drawing *drawing, const sr_inspector *inspector, sr_frame_plan *plan, sr_error *error)
{
    const sr_scene *scene = drawing->scene;
    const double clip_seconds = inspector->seconds;
    const sr_moment moment = sr_drawing_moment(drawing, inspector);
    sr_frame_take_gases(plan, &drawing->draw_scene, drawing->settings, &moment, drawing->pool);
    return sr_models_check_count(&scene->draw_scene, moment.slices, moment.slice_count, error) &&
           load_mattes(drawing, clip_seconds, &plan->masks, error) &&
           (!scene->footage || sr_plate_load(&plan->plate, scene->footage, sr_scene_footage_frame(scene, clip_seconds),
                                             &scene->draw_scene, drawing->settings.supersample, error));
}

bool sr_drawing_project(const sr_drawing *drawing, const sr_inspector *inspector, sr_rasteriser *rasteriser,
                        sr_frame_plan *plan, sr_error *error)
{
    const sr_moment moment = sr_drawing_moment(drawing, inspector);
    return sr_frame_project(plan, &drawing->draw_scene, drawing->settings, &moment, rasteriser, drawing->pool, error);
}

void sr_drawing_compose(const sr_drawing *drawing, const sr_frame_stacks *stacks, sr_frame_forms frame)
{
    sr_compose(drawing->compositor, &stacks->shots[SR_MAIN_SHOT], frame);
    const sr_draw_scene *full = &drawing->scene->draw_scene;
    for (sr_pixels form = 0; form < SR_PIXEL_FORMS; form++)
        if (frame.as[form] && drawing->draw_scene.width < full->width)
            sr_draft_enlarge(frame.as[form], full->width, full->height, sr_pixel_bytes(form));
}
