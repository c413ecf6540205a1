#include "import/format.h"

sr_node *sr_import_scene(sr_arena *arena, sr_where where)
{
    sr_node *scene = sr_node_new(arena, SR_MAP, where);
    sr_node_add(arena, scene, "duration", sr_node_scalar(arena, "auto", where));
    sr_node_add(arena, scene, "color_space", sr_node_scalar(arena, "display", where));
    sr_node_add(arena, scene, "units", sr_node_scalar(arena, "pixels", where));
    sr_node *post = sr_node_add(arena, scene, "post", sr_node_new(arena, SR_MAP, where));
    sr_node_add(arena, post, "dither", sr_node_scalar(arena, "false", where));
    return scene;
}
