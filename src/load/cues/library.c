/* The effects that cues name. Each file is read once, and compiled once for each way that it is set. */
#include "load/loaded.h"

#include "base/file.h"
#include "base/file_log.h"
#include "load/builtin.h"

#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MOST_EDITIONS = 20 * 1000 };

typedef struct {
    const char *identity, *texture;
    const sr_node *root;
} script;

typedef struct {
    const script *script;
    sr_scoped set;
    int64_t layer;
    const sr_document *document;
} edition;

static int compare_texts(const char *a, const char *b)
{
    return a == b ? 0 : strcmp(a ? a : "", b ? b : "");
}

static int compare_scripts(const void *first, const void *second)
{
    const script *a = first, *b = second;
    const int order = strcmp(a->identity, b->identity);
    return order ? order : compare_texts(a->texture, b->texture);
}

static int compare_trees(const sr_node *a, const sr_node *b)
{
    if (a->kind != b->kind || a->count != b->count)
        return a->kind < b->kind || (a->kind == b->kind && a->count < b->count) ? -1 : 1;
    int order = strcmp(a->text, b->text);
    order = order ? order : compare_texts(a->base, b->base);
    for (size_t i = 0; !order && i < a->count; i++) {
        order = compare_texts(a->items[i]->key, b->items[i]->key);
        order = order ? order : compare_trees(a->items[i], b->items[i]);
    }
    return order;
}

static int compare_editions(const void *first, const void *second)
{
    const edition *a = first, *b = second;
    const uintptr_t ours[] = {(uintptr_t)a->script, (uintptr_t)a->set.scope, (uintptr_t)a->layer};
    const uintptr_t theirs[] = {(uintptr_t)b->script, (uintptr_t)b->set.scope, (uintptr_t)b->layer};
    const int order = memcmp(ours, theirs, sizeof ours);
    return order || !a->set.node ? order : compare_trees(a->set.node, b->set.node);
}

static void leave_to_arena(void *item)
{
    (void)item;
}

void sr_library_release(sr_library *library)
{
    tdestroy(library->scripts, leave_to_arena);
    tdestroy(library->editions, leave_to_arena);
    tdestroy(library->phrases, leave_to_arena);
}

const char *sr_source_name(sr_arena *arena, const char *source)
{
    const char *name = sr_path_last_name(source), *dot = sr_path_extension(name);
    if (strcmp(source, "-") == 0)
        return "scene";
    return sr_arena_copy(arena, name, dot != name ? (size_t)(dot - name) : strlen(name));
}

/* A folder of frames is often named after the effect that fills it. */
sr_source_file sr_source_find(sr_arena *arena, const char *name, const char *path)
{
    struct stat status;
    if (path)
        sr_file_log_note(path);
    const bool exists = path && stat(path, &status) == 0;
    const sr_builtin *builtin = exists && !S_ISDIR(status.st_mode) ? NULL : sr_builtin_find(name);
    if (builtin)
        return (sr_source_file){name, name, builtin, .regular = true};
    char *real = exists ? realpath(path, NULL) : NULL;
    const sr_source_file found = {exists || (path && strpbrk(name, "/.")) ? path : NULL,
                                  real ? sr_arena_printf(arena, "%s", real) : name,
                                  .regular = !exists || S_ISREG(status.st_mode)};
    free(real);
    return found;
}

static const char *texture_of(sr_scene *scene, const sr_cue *cue)
{
    const sr_node *texture = cue->texture.node;
    if (!texture)
        return scene->library.texture;
    for (const sr_kind *const *figure = sr_figures; *figure; figure++)
        if (strcasecmp((*figure)->name, texture->text) == 0)
            return texture->text;
    return sr_node_path(scene->arena, texture);
}

static bool check_nesting(const sr_document *holder, const sr_cue *cue, const char *identity, int height,
                          sr_error *error)
{
    sr_arena *arena = holder->scope.arena;
    const sr_document *again = holder;
    while (again && strcmp(again->origin.file.identity, identity) != 0)
        again = again->origin.holder;
    if (again) {
        const char *cycle = again->origin.file.path;
        for (const sr_document *link = holder; link != again->origin.holder; link = link->origin.holder)
            cycle = sr_arena_printf(arena, "%s -> %s", link->origin.file.path, cycle);
        return sr_fail(error, SR_BAD_INPUT, cue->where, "cues go round in a cycle: %s", cycle);
    }
    for (const sr_document *link = holder; link; link = link->origin.holder)
        height++;
    return height <= SR_MAX_CUE_DEPTH ||
           sr_fail(error, SR_BAD_INPUT, cue->where, "cues are nested past the limit of %d deep", SR_MAX_CUE_DEPTH);
}

static const script *find_script(sr_scene *scene, const sr_cue *cue, sr_source_file file, sr_error *error)
{
    script wanted = {file.identity, texture_of(scene, cue)};
    script *const *known = tfind(&wanted, &scene->library.scripts, compare_scripts);
    if (known)
        return *known;
    file.cued = true;
    wanted.root = sr_document_read(scene, file, wanted.texture, cue->effect.node->where, error);
    if (!wanted.root)
        return NULL;
    script *kept = sr_arena_copy(scene->arena, &wanted, sizeof wanted);
    tsearch(kept, &scene->library.scripts, compare_scripts);
    return kept;
}

static const sr_document *find_edition(sr_scene *scene, const script *text, sr_origin origin, sr_where where,
                                       sr_error *error)
{
    edition wanted = {text, origin.set, origin.layer};
    edition *const *known = tfind(&wanted, &scene->library.editions, compare_editions);
    if (known)
        return (*known)->document;
    if (++scene->library.edition_count > MOST_EDITIONS) {
        sr_error_set(error, SR_BAD_INPUT, where, "cues pass the limit of %d different effects or \"set\"s",
                     MOST_EDITIONS);
        return NULL;
    }
    wanted.document = sr_document_load(scene, text->root, origin, error);
    if (wanted.document)
        tsearch(sr_arena_copy(scene->arena, &wanted, sizeof wanted), &scene->library.editions, compare_editions);
    return wanted.document;
}

/* A fault within an effect may come of how it was cued. */
static void blame_cue(const sr_cue *cue, sr_error *error)
{
    const size_t used = strlen(error->message);
    if (cue->where.line && strncmp(error->message, cue->where.file, strlen(cue->where.file)) != 0 &&
        !strstr(error->message, " (cued at "))
        snprintf(error->message + used, sizeof error->message - used, " (cued at %s:%d)", cue->where.file,
                 cue->where.line);
}

const sr_document *sr_library_effect(sr_scene *scene, sr_document *holder, const sr_cue *cue, sr_error *error)
{
    const sr_node *name = cue->effect.node;
    const sr_source_file file = cue->phrase ? sr_source_find(scene->arena, name->text, NULL)
                                            : sr_source_named(scene->arena, name, holder->origin.file);
    if (!file.regular) {
        sr_error_set(error, SR_BAD_INPUT, name->where, "cannot cue \"%s\": it is not a regular file", file.path);
        return NULL;
    }
    if (!check_nesting(holder, cue, file.identity, 0, error))
        return NULL;
    const script *text = find_script(scene, cue, file, error);
    const sr_origin origin = {file, holder, sr_node_is_empty(cue->set.node) ? (sr_scoped){0} : cue->set,
                              holder->origin.layer + cue->layer};
    const sr_document *document = text ? find_edition(scene, text, origin, cue->where, error) : NULL;
    if (!document) {
        blame_cue(cue, error);
        return NULL;
    }
    if (cue->texture.node && !sr_node_get(text->root, "units")) {
        sr_error_set(error, SR_BAD_INPUT, cue->texture.node->where,
                     "\"texture\" is for an imported effect; a scene takes its own through a param and \"set\"");
        return NULL;
    }
    holder->height = sr_max_int(holder->height, document->height + 1);
    return check_nesting(holder, cue, file.identity, document->height, error) ? document : NULL;
}
