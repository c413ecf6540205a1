#include "draw/aov/aov_scene.h"

#include "draw/aov/aov_values.h"
#include "draw/links/links.h"

/* Only what covers has data of its own, so light is made to cover as far as it is bright. */
static const sr_look *data_look(sr_arena *arena, const sr_look *given, sr_aov aov)
{
    sr_look *look = sr_arena_copy(arena, given, sizeof *look);
    look->adds_light = !given->blend.covers;
    if (look->adds_light && sr_aov_is_six_way(aov))
        look->figure = &sr_figure_none;
    look->blend = sr_blend_as_over(look->blend);
    look->aov = aov == SR_AOV_NORMAL && sr_look_is_oriented(look) ? SR_AOV_DEPTH : aov;
    /* A splat's picture is neither turned with it nor free of a texture's colours. */
    if (look->texture || look->aov == SR_AOV_NORMAL)
        look->picture_count = 0;
    const float *mean = given->profile.mean;
    const sr_rgba flat = sr_look_flattened(look, (sr_rgba){mean[0], mean[1], mean[2], mean[3]});
    memcpy(look->profile.mean, &flat, sizeof flat);
    if (!given->links.count)
        return look;
    sr_links *links = look->links.items = sr_arena_copy(arena, given->links.items, given->links.count * sizeof *links);
    for (size_t i = 0; i < given->links.count; i++)
        for (int part = 0; part < SR_LINK_PARTS; part++)
            links[i].looks[part] = *data_look(arena, &links[i].looks[part], aov);
    return look;
}

sr_draw_scene sr_aov_scene(sr_arena *arena, sr_draw_scene scene, sr_aov aov)
{
    scene.aov = aov;
    scene.transparent = true;
    if (!sr_aov_is_data(aov))
        return scene;
    scene.linear = true;
    /* Which also sorts the emitters of a layer together. */
    scene.rig.shadowed = true;
    const sr_look **looks = sr_arena_alloc(arena, scene.look_count, sizeof(sr_look *));
    for (size_t i = 0; i < scene.look_count; i++)
        looks[i] = i && scene.looks[i] == scene.looks[i - 1] ? looks[i - 1] : data_look(arena, scene.looks[i], aov);
    scene.looks = looks;
    return scene;
}

sr_lighting sr_aov_lighting(const sr_shot *shot)
{
    sr_lighting lighting = {0};
    if (!sr_aov_is_six_way(shot->scene->aov))
        return lighting;
    const sr_vec signs = sr_six_way_signs(shot->scene->aov);
    for (int i = 0; i < 3; i++) {
        const sr_vec channel = {i == 0, i == 1, i == 2};
        lighting.lamps[i] = lighting.fine[i] = (sr_lamp){true, sr_rotate(shot->view.axes, sr_mul(signs, channel)),
                                                         channel, .shadow = i + 1, .softness = 1};
    }
    lighting.lamp_count = lighting.fine_count = lighting.exact_count = lighting.shadow_count = 3;
    return lighting;
}
