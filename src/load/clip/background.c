/* A background that is an image or a movie, and what the clip takes from it. */
#include "load/loader.h"

#include <ctype.h>
#include <unistd.h>

/* A colour may be an expression, with dots and slashes of its own. */
static bool names_file(sr_arena *arena, const sr_node *node)
{
    const char *text = node->text, *dot = strrchr(text, '.');
    if (strpbrk(text, "./") && access(sr_node_path(arena, node), F_OK) == 0)
        return true;
    if (!dot || dot == text || dot[-1] == '.' || !isalpha((unsigned char)dot[1]))
        return false;
    size_t length = 1;
    while (isalnum((unsigned char)dot[length + 1]))
        length++;
    return length >= 2 && !dot[length + 1];
}

/* Options come first, then footage named by an option, then the scene's own keys, then footage named by the scene. */
static bool footage_decides(const sr_node *root, const char *key, const sr_node *background)
{
    const sr_node *written = sr_node_get(root, key);
    return !written || (sr_is_from_option(background) && !sr_is_from_option(written));
}

static sr_scoped as_if_written(sr_document *document, const char *text)
{
    return (sr_scoped){sr_node_scalar(document->scope.arena, text, document->background.node->where), &document->scope};
}

/* An overlay for a shot is rendered with a colour in the shot's place, and must still fit it. A scene that states all
 * that the shot would tell does not need it to be there. NULL if there is no footage. */
static const sr_node *find_footage(const sr_loader *loader, sr_scoped background, const sr_node *root)
{
    sr_arena *arena = loader->arena;
    if (background.node && names_file(arena, background.node))
        return background.node;
    sr_scoped own = {loader->overruled_background, loader->top_scope};
    if (!own.node || !sr_resolve(&own, &(sr_error){0}) || !own.node || !names_file(arena, own.node))
        return NULL;
    const bool needed = footage_decides(root, "size", own.node) || footage_decides(root, "fps", own.node) ||
                        footage_decides(root, "duration", own.node);
    return needed || sr_is_from_option(own.node) || sr_footage_exists(arena, sr_node_path(arena, own.node)) ? own.node
                                                                                                            : NULL;
}

static sr_footage *open_once(sr_loader *loader, const sr_node *node, sr_error *error)
{
    if (!loader->footage)
        loader->footage = sr_footage_open(loader->arena, sr_node_path(loader->arena, node), node->where, error);
    return loader->footage;
}

bool sr_background_footage(sr_loader *loader, const sr_node *root, sr_footage **footage, sr_error *error)
{
    sr_scoped background = {sr_node_get(root, "background"), loader->top_scope};
    if (!sr_resolve(&background, error))
        return false;
    const sr_node *node = find_footage(loader, background, root);
    *footage = node ? open_once(loader, node, error) : NULL;
    return !node || *footage;
}

bool sr_background_open(sr_loader *loader, sr_document *document, const sr_node *root, sr_error *error)
{
    sr_scene *scene = loader->scene;
    sr_arena *arena = loader->arena;
    const sr_node *node = find_footage(loader, document->background, root);
    if (!node)
        return true;
    sr_footage *footage = open_once(loader, node, error);
    if (!footage)
        return false;
    scene->footage = node == document->background.node ? footage : NULL;
    scene->underlay.footage = scene->footage ? NULL : footage;
    const sr_footage_facts *facts = loader->shot = sr_footage_describe(footage);
    sr_loader_warn(loader, facts->warning);
    loader->sized_by_footage = footage_decides(root, "size", node);
    /* A scene laid out in pixels of its own size keeps that layout. */
    if (loader->sized_by_footage && !(document->scope.pixels && sr_node_get(root, "size")))
        document->size = as_if_written(document, sr_arena_printf(arena, "%dx%d", facts->width, facts->height));
    if (facts->seconds > 0 && footage_decides(root, "fps", node))
        document->fps =
            as_if_written(document, sr_arena_printf(arena, "%d/%d", facts->fps_numerator, facts->fps_denominator));
    loader->timed_by_sequence = facts->numbered && footage_decides(root, "duration", node);
    loader->timed_by_footage = facts->seconds > 0 && footage_decides(root, "duration", node);
    if (loader->timed_by_footage)
        document->duration = as_if_written(document, sr_arena_printf(arena, "%.6f", facts->seconds));
    return true;
}

bool sr_background_open_sound(sr_loader *loader, sr_error *error)
{
    sr_scene *scene = loader->scene;
    if (scene->music.stream)
        sr_loader_warn(loader, sr_sound_stream_warning(scene->music.stream));
    if (!loader->shot || !loader->shot->has_sound || scene->music.file.node)
        return true;
    /* An overlay leaves out the shot's sound, which would be heard twice, but `duration: auto` still covers it. */
    scene->music = (sr_music){.gain = 1, .end = loader->shot->seconds};
    sr_sound_stream **stream = scene->footage ? &scene->music.stream : &scene->underlay.sound;
    *stream = sr_footage_open_sound(scene->footage ? scene->footage : scene->underlay.footage, loader->arena, error);
    return *stream != NULL;
}
