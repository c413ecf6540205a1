/* From --place, --scale, --hue, --speed and --start to the `adjust` key, and from that to the scene's clock and lens.
 */
#include "draw/world/plate.h"
#include "load/loader.h"
#include "load/scene.h"
#include "scene/yaml.h"

#include <unistd.h>

/* Nothing of an effect is left in view so many frames away. */
#define FARTHEST_SHARE 4.0f

/* X,Y needs no brackets, and a file is a track in pixels. */
static sr_node *read_place(sr_arena *arena, sr_node *adjust, const char *text, sr_where where, sr_error *error)
{
    const sr_node *units = sr_node_get(adjust, "units");
    if (units && units->where.line) /* it was meant for the scene's own `place` */
        sr_node_remove(adjust, units);
    if (*text == '[' || *text == '{' || *text == '$')
        return sr_yaml_value(arena, text, where, error);
    if (access(text, F_OK) == 0) {
        sr_node *track = sr_node_new(arena, SR_MAP, where);
        sr_node_add(arena, track, "csv", sr_node_scalar(arena, text, where));
        if (!sr_node_get(adjust, "units"))
            sr_node_put(arena, adjust, "units", sr_node_scalar(arena, "pixels", where));
        return track;
    }
    if (!strchr(text, ','))
        return sr_fail_null(error, SR_BAD_INPUT, where,
                            "\"%.80s\" is neither X,Y in shares of the frame, as in 0.25,0.7, nor the file of a track",
                            text);
    return sr_node_scalar(arena, sr_arena_printf(arena, "[%s]", text), where);
}

bool sr_adjustment_write(sr_arena *arena, sr_node *root, const sr_adjust_options *options, sr_error *error)
{
    const struct {
        const char *option, *text;
    } given[] = {{"--place", options->place},
                 {"--scale", options->scale},
                 {"--hue", options->hue},
                 {"--speed", options->speed},
                 {"--start", options->start}};
    for (size_t i = 0; i < SR_COUNT(given); i++) {
        if (!given[i].text)
            continue;
        const sr_where where = {given[i].option};
        sr_node *adjust = sr_node_get(root, "adjust");
        if (sr_node_is_empty(adjust))
            adjust = sr_node_put(arena, root, "adjust", sr_node_new(arena, SR_MAP, where));
        if (adjust->kind != SR_MAP)
            return sr_fail(error, SR_BAD_INPUT, adjust->where, "%s needs \"adjust\" to be written as a map of its keys",
                           given[i].option);
        sr_node *value = i == 0 ? read_place(arena, adjust, given[i].text, where, error)
                                : sr_yaml_value(arena, given[i].text, where, error);
        if (!value)
            return false;
        sr_node_put(arena, adjust, given[i].option + 2, value);
    }
    return true;
}

static double before_adjustment(const void *outer, double seconds)
{
    return fmin(sr_clock_when(outer, seconds), SR_MAX_SECONDS);
}

void sr_adjustment_set_clock(sr_scene *scene)
{
    const sr_document *top = scene->top;
    sr_adjust *adjust = &scene->draw_scene.adjust;
    *adjust = top->adjust;
    adjust->seed = sr_seed_hash(top->seed);
    scene->clock = &top->clock;
    if (sr_value_is(&adjust->speed, 1) && adjust->start == 0)
        return;
    sr_exact speed = {adjust->speed};
    sr_exact_resolve(&speed, (sr_scoped){sr_node_get(scene->facts.tree, "adjust"), &top->scope}, "speed");
    sr_clock *clocks = sr_arena_alloc(scene->arena, 2, sizeof *clocks), *outer = &clocks[1];
    if (speed.value.program || speed.constant == 0) {
        /* A ramp counts from the clip's first frame, as the other keys do. */
        *outer = (sr_clock){.pace = 1, .ramp = sr_ramp_new(scene->arena, &top->adjust.speed, adjust->seed)};
        outer->start = -sr_clock_read(outer, adjust->start);
    } else {
        *outer = (sr_clock){.at = adjust->start, .pace = speed.constant};
    }
    if (top->clock.ramp) /* so that a time_scale that follows the music is not shifted */
        sr_ramp_set_clip(top->clock.ramp, sr_arena_copy(scene->arena, &(sr_clip_clock){before_adjustment, outer},
                                                        sizeof(sr_clip_clock)));
    clocks[0] = top->clock;
    clocks[0].outer = outer;
    scene->clock = clocks;
}

void sr_adjustment_set_units(sr_loader *loader)
{
    sr_draw_scene *draw_scene = &loader->scene->draw_scene;
    sr_adjust *adjust = &draw_scene->adjust;
    adjust->unit = (sr_vec){1, 1, 0};
    if (adjust->units == SR_PLACE_IN_SHARES) {
        if (adjust->place.width && sr_max(adjust->place.low[0], adjust->place.low[1]) > FARTHEST_SHARE)
            sr_loader_warn(loader, "the place lies far outside the frame, whose middle is 0.5,0.5; if it is in pixels, "
                                   "add -D adjust.units=pixels");
        return;
    }
    const int width = loader->shot ? loader->shot->width : draw_scene->camera.scene_width,
              height = loader->shot ? loader->shot->height : draw_scene->camera.scene_height;
    const sr_rect rect = sr_plate_rect(draw_scene, width, height);
    const sr_vec share = {1 / (float)draw_scene->width, 1 / (float)draw_scene->height, 0};
    adjust->origin = sr_mul((sr_vec){(float)rect.x0, (float)rect.y0, 0}, share);
    adjust->unit = sr_mul(
        (sr_vec){(float)(rect.x1 - rect.x0) / (float)width, (float)(rect.y1 - rect.y0) / (float)height, 0}, share);
}
