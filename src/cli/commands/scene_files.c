#include "cli/commands/scene_files.h"

#include "asset/image/image.h"
#include "base/base64.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    sr_arena *arena;
    const sr_scene_facts *facts;
    const char *output;
    sr_new_files *files;
} relocation;

/* ---- Files that stay where they are ---- */

/* Ends in a slash. Links are followed, because that is how the system reads "..". */
static const char *real_folder(sr_arena *arena, const char *file)
{
    char folder[PATH_MAX];
    if (!realpath(sr_path_beside(arena, file, "."), folder))
        return NULL;
    return sr_arena_printf(arena, "%s/", folder[1] ? folder : "");
}

static const char *path_from(sr_arena *arena, const char *scene, const char *file)
{
    const char *from = real_folder(arena, scene), *to = real_folder(arena, file);
    if (!from || !to)
        return file;
    size_t shared = 0;
    for (size_t i = 0; from[i] && from[i] == to[i]; i++)
        shared = from[i] == '/' ? i + 1 : shared;
    const char *path = sr_arena_printf(arena, "%s%s", to + shared, sr_path_last_name(file));
    for (const char *slash = strchr(from + shared, '/'); slash; slash = strchr(slash + 1, '/'))
        path = sr_arena_printf(arena, "../%s", path);
    /* With only the root in common, the two will not be moved together. */
    return shared == 1 && from[1] ? sr_arena_printf(arena, "%s%s", to, sr_path_last_name(file)) : path;
}

static bool was_read(const sr_scene_facts *facts, const char *path)
{
    for (size_t i = 0; i < facts->input_count; i++)
        if (strcmp(facts->inputs[i], path) == 0)
            return true;
    return false;
}

/* An importer gives a base to paths alone, so its own words are never taken for a file of that name. */
static bool names_file(const relocation *self, const sr_node *scalar)
{
    const bool from_option = scalar->where.file && strncmp(scalar->where.file, "--", 2) == 0;
    return (scalar->base || from_option) && was_read(self->facts, sr_node_path(self->arena, scalar));
}

/* ---- Embedded images ---- */

static bool same_bytes(sr_bytes a, sr_bytes b)
{
    return a.size == b.size && memcmp(a.data, b.data, a.size) == 0;
}

/* Whether the image is at that path already, is to be, or now will be. */
static bool claim(const relocation *self, const char *path, sr_bytes image)
{
    for (size_t i = 0; i < self->files->count; i++)
        if (strcmp(self->files->items[i].path, path) == 0)
            return same_bytes(self->files->items[i].bytes, image);
    struct stat file;
    if (lstat(path, &file) != 0) {
        SR_PUSH(*self->files, (sr_new_file){path, image});
        return true;
    }
    sr_bytes held;
    sr_error unreadable = {0};
    return sr_file_examine(path, &file, SR_NOWHERE, &unreadable) &&
           sr_file_read(self->arena, path, image.size, SR_NOWHERE, &held, &unreadable) && same_bytes(held, image);
}

/* Named after the scene: the name in an effect is often "texture.png" whatever the image and its format. */
static const char *place_image(const relocation *self, sr_bytes image)
{
    char *stem = sr_arena_text(self->arena, sr_path_last_name(self->output)), *dot = strrchr(stem, '.');
    if (dot && dot != stem)
        *dot = '\0';
    for (char *letter = stem; *letter; letter++)
        if (ispunct((unsigned char)*letter) && !strchr("-_.", *letter))
            *letter = '_';
    for (int number = 1;; number++) {
        const char *suffix = number > 1 ? sr_arena_printf(self->arena, "-%d", number) : "";
        const char *name =
            sr_arena_printf(self->arena, "%s%s.%s", stem, suffix, sr_image_extension(self->arena, image));
        if (claim(self, sr_path_beside(self->arena, self->output, name), image))
            return name;
    }
}

static const char *inline_image(sr_arena *arena, sr_bytes image)
{
    return sr_arena_printf(arena, "data:image/%s;base64,%s", sr_image_extension(arena, image),
                           sr_base64_encode(arena, image));
}

static void move(const relocation *self, sr_node *node)
{
    if (sr_node_as_taken(node) != node)
        *node = (sr_node){SR_SCALAR, node->where, NULL, node->key, node->key_where, sr_node_as_taken(node)->text};
    for (size_t i = 0; i < node->count; i++)
        move(self, node->items[i]);
    if (node->embedded.data) {
        node->text = self->output ? place_image(self, node->embedded) : inline_image(self->arena, node->embedded);
    } else if (node->kind == SR_SCALAR && node->text[0] != '/' && names_file(self, node)) {
        const char *path = path_from(self->arena, self->output, sr_node_path(self->arena, node));
        node->text = *path == '$' ? sr_arena_printf(self->arena, "./%s", path) : path; /* or it would be a param */
    }
}

void sr_scene_files_move(sr_arena *arena, const sr_scene_facts *facts, sr_node *root, const char *output,
                         sr_new_files *files)
{
    move(&(relocation){arena, facts, output, files}, root);
}
