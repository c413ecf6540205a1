/* The top scene's mattes. */
#include "draw/matte/matte.h"
#include "load/loader.h"

void sr_mattes_add_option(sr_arena *arena, sr_node *root, const char *file)
{
    const sr_where where = {"--behind"};
    sr_node *mattes = sr_node_get(root, "mattes");
    if (!mattes || mattes->kind != SR_MAP)
        mattes = sr_node_put(arena, root, "mattes", sr_node_new(arena, SR_MAP, where));
    sr_node *matte = sr_node_put(arena, mattes, "behind", sr_node_new(arena, SR_MAP, where));
    sr_node_put(arena, matte, "file", sr_node_scalar(arena, file, where));
}

static void warn_of_misfit(sr_loader *loader, const sr_footage_facts *matte)
{
    const sr_footage_facts *shot = loader->shot;
    sr_loader_warn(loader, matte->warning);
    if (shot && fabs((double)matte->width * shot->height / ((double)matte->height * shot->width) - 1) > 0.01)
        sr_loader_warn(loader,
                       sr_arena_printf(loader->arena,
                                       "the matte \"%s\" is %dx%d, and so does not line up with footage of %dx%d",
                                       matte->path, matte->width, matte->height, shot->width, shot->height));
}

bool sr_mattes_open(sr_loader *loader, sr_error *error)
{
    const sr_items *items = &loader->scene->top->mattes;
    sr_draw_scene *scene = &loader->scene->draw_scene;
    if (items->count > SR_MAX_MATTES)
        return sr_fail(error, SR_BAD_INPUT, items->sources[SR_MAX_MATTES].node->where,
                       "the scene has more than the limit of %d mattes", SR_MAX_MATTES);
    sr_matte *mattes = items->items;
    for (size_t i = 0; i < items->count; i++) {
        if (!sr_matte_open(&mattes[i], error))
            return false;
        warn_of_misfit(loader, sr_footage_describe(mattes[i].footage));
        scene->has_depth_map |= mattes[i].depth.width > 0;
    }
    scene->mattes = mattes;
    scene->matte_count = items->count;
    return true;
}
