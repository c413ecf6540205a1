/* The effects that cues name. Each file is parsed once, and compiled once for each way that it is set. */
#include "load/cues/cue_list.h"

#include <search.h>

enum { MOST_COMPILED = 20 * 1000 };

typedef struct {
    const char *identity, *texture;
    const sr_node *root;
} parsed_effect;

typedef struct {
    const parsed_effect *parsed;
    sr_scoped set;
    int64_t layer;
    const sr_document *document;
} compiled_effect;

static int compare_parsed(const void *first, const void *second)
{
    const parsed_effect *a = first, *b = second;
    const int order = strcmp(a->identity, b->identity);
    return order ? order : sr_compare_texts(a->texture, b->texture);
}

static int compare_compiled(const void *first, const void *second)
{
    const compiled_effect *a = first, *b = second;
    const uintptr_t ours[] = {(uintptr_t)a->parsed, (uintptr_t)a->set.scope, (uintptr_t)a->layer};
    const uintptr_t theirs[] = {(uintptr_t)b->parsed, (uintptr_t)b->set.scope, (uintptr_t)b->layer};
    const int order = memcmp(ours, theirs, sizeof ours);
    return order || !a->set.node ? order : sr_node_compare(a->set.node, b->set.node);
}

static const char *texture_of(sr_loader *loader, const sr_cue *cue)
{
    const sr_node *texture = cue->texture.node;
    if (!texture)
        return loader->texture;
    for (const sr_kind *const *figure = sr_figures; *figure; figure++)
        if (strcasecmp((*figure)->name, texture->text) == 0)
            return texture->text;
    return sr_node_path(loader->arena, texture);
}

static bool check_nesting(const sr_document *parent, const sr_cue *cue, const char *identity, int height,
                          sr_error *error)
{
    sr_arena *arena = parent->scope.arena;
    const sr_document *again = parent;
    while (again && strcmp(again->origin.file.identity, identity) != 0)
        again = again->origin.parent;
    if (again) {
        const char *cycle = again->origin.file.path;
        for (const sr_document *link = parent; link != again->origin.parent; link = link->origin.parent)
            cycle = sr_arena_printf(arena, "%s -> %s", link->origin.file.path, cycle);
        return sr_fail(error, SR_BAD_INPUT, cue->where, "cues go round in a cycle: %s", cycle);
    }
    for (const sr_document *link = parent; link; link = link->origin.parent)
        height++;
    return height <= SR_MAX_CUE_DEPTH ||
           sr_fail(error, SR_BAD_INPUT, cue->where, "cues are nested past the limit of %d deep", SR_MAX_CUE_DEPTH);
}

static const parsed_effect *find_parsed(sr_loader *loader, const sr_cue *cue, sr_source_file file, sr_error *error)
{
    parsed_effect wanted = {file.identity, texture_of(loader, cue)};
    parsed_effect *const *known = tfind(&wanted, &loader->parsed_effects, compare_parsed);
    if (known)
        return *known;
    file.cued = true;
    wanted.root = sr_source_read(loader, file, wanted.texture, cue->effect.node->where, error);
    if (!wanted.root)
        return NULL;
    parsed_effect *kept = sr_arena_copy(loader->arena, &wanted, sizeof wanted);
    tsearch(kept, &loader->parsed_effects, compare_parsed);
    return kept;
}

static const sr_document *find_compiled(sr_loader *loader, const parsed_effect *parsed, sr_origin origin,
                                        sr_where where, sr_document_loader *load, sr_error *error)
{
    compiled_effect wanted = {parsed, origin.set, origin.layer};
    compiled_effect *const *known = tfind(&wanted, &loader->compiled_effects, compare_compiled);
    if (known)
        return (*known)->document;
    if (++loader->compiled_count > MOST_COMPILED)
        return sr_fail_null(error, SR_BAD_INPUT, where, "cues pass the limit of %d different effects or \"set\"s",
                            MOST_COMPILED);
    wanted.document = load(loader, parsed->root, origin, error);
    if (wanted.document)
        tsearch(sr_arena_copy(loader->arena, &wanted, sizeof wanted), &loader->compiled_effects, compare_compiled);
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

const sr_document *sr_cued_effect(sr_loader *loader, sr_document *parent, const sr_cue *cue, sr_document_loader *load,
                                  sr_error *error)
{
    const sr_node *name = cue->effect.node;
    const sr_source_file file = cue->phrase ? sr_source_find(loader->arena, name->text, NULL)
                                            : sr_source_named(loader->arena, name, parent->origin.file);
    if (!file.regular)
        return sr_fail_null(error, SR_BAD_INPUT, name->where, "cannot cue \"%s\": it is not a regular file", file.path);
    if (!check_nesting(parent, cue, file.identity, 0, error))
        return NULL;
    const parsed_effect *parsed = find_parsed(loader, cue, file, error);
    const sr_origin origin = {file, parent, sr_node_is_empty(cue->set.node) ? (sr_scoped){0} : cue->set,
                              parent->origin.layer + cue->layer};
    const sr_document *document = parsed ? find_compiled(loader, parsed, origin, cue->where, load, error) : NULL;
    if (!document) {
        blame_cue(cue, error);
        return NULL;
    }
    if (cue->texture.node && !sr_node_get(parsed->root, "units"))
        return sr_fail_null(error, SR_BAD_INPUT, cue->texture.node->where,
                            "\"texture\" is for an imported effect; a scene takes its own through a param and \"set\"");
    parent->height = sr_max_int(parent->height, document->height + 1);
    return check_nesting(parent, cue, file.identity, document->height, error) ? document : NULL;
}
