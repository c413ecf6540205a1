/* Cues that name a shell by a phrase, and the list of the shells that a scene fires. */
#include "load/loaded.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *text;
    sr_phrase phrase;
} known_phrase;

static int by_text(const void *a, const void *b)
{
    return strcmp(((const known_phrase *)a)->text, ((const known_phrase *)b)->text);
}

static void warn_of_unknown(sr_scene *scene, const sr_node *text, const char *words)
{
    sr_error placed = {0};
    sr_error_set(&placed, SR_BAD_INPUT, text->where, "the shell \"%.200s\" is shown without the unknown %s %s",
                 text->text, strchr(words, ',') ? "words" : "word", words);
    SR_PUSH(scene->warnings, sr_arena_printf(scene->arena, "%s", placed.message));
}

const sr_phrase *sr_shell_phrase(sr_scene *scene, const sr_node *text, sr_error *error)
{
    sr_library *library = &scene->library;
    known_phrase wanted = {text->text};
    known_phrase *const *known = tfind(&wanted, &library->phrases, by_text);
    if (known)
        return &(*known)->phrase;
    if (!library->vocabulary)
        library->vocabulary = sr_vocabulary_read(scene->arena, sr_builtin_vocabulary, error);
    if (!library->vocabulary || !sr_phrase_read(scene->arena, library->vocabulary, text, &wanted.phrase, error))
        return NULL;
    if (wanted.phrase.unknown)
        warn_of_unknown(scene, text, wanted.phrase.unknown);
    known_phrase *kept = sr_arena_copy(scene->arena, &wanted, sizeof wanted);
    tsearch(kept, &library->phrases, by_text);
    return &kept->phrase;
}

static bool holds_only_numbers(const sr_node *map)
{
    for (size_t i = 0; i < map->count; i++) {
        const char *text = map->items[i]->text;
        if (!*text || text[strspn(text, "0123456789.-")])
            return false;
    }
    return true;
}

sr_cue sr_shell_part(sr_scene *scene, const sr_cue *cue, size_t index)
{
    const sr_phrase_part *given = &cue->phrase->parts[index];
    const sr_node *own = cue->set.node;
    sr_cue part = *cue;
    part.effect.node = sr_node_scalar(scene->arena, given->effect, cue->shell.node->where);
    part.later_part = index > 0;
    if (index)
        part.name = sr_arena_printf(scene->arena, "%s+%zu", cue->name, index);
    /* What reads no names is read in one scope, so that cues in any scene can share its edition. */
    scene->library.no_names = (sr_scope){scene->arena, scene->store};
    part.set = (sr_scoped){given->set, &scene->library.no_names};
    if (own && own->count) {
        part.set.node = sr_phrase_set(scene->arena, cue->phrase, index, own);
        part.set.scope = holds_only_numbers(own) ? part.set.scope : cue->set.scope;
    }
    return part;
}

static int by_time(const void *first, const void *second)
{
    const sr_shell *a = first, *b = second;
    if (a->lifts != b->lifts)
        return a->lifts < b->lifts ? -1 : 1;
    return strcmp(a->name, b->name);
}

const sr_shell *sr_scene_shells(const sr_scene *scene, sr_arena *arena, size_t *count)
{
    SR_ARRAY(sr_shell) shells = {0};
    const sr_clock *clock = &scene->top->clock;
    for (size_t i = 0; i < scene->showings.count; i++) {
        const sr_effect_instance *showing = &scene->showings.items[i];
        const sr_document *document = sr_document_of(showing);
        const sr_cue *cue = showing->cue;
        if (document->breaks_at < 0 || (cue && cue->later_part))
            continue;
        const char *name = cue ? sr_arena_copy(arena, showing->name, strlen(showing->name) - 1) : scene->facts.name;
        SR_PUSH(shells, (sr_shell){name,
                                   cue && cue->phrase ? cue->shell.node->text : NULL,
                                   sr_clock_when(clock, sr_instance_when(showing, 0)),
                                   sr_clock_when(clock, sr_instance_when(showing, document->breaks_at)),
                                   {showing->position.x, showing->position.y, showing->position.z}});
        /* A frozen clock never gets there. */
        shells.count -= !isfinite(shells.items[shells.count - 1].lifts + shells.items[shells.count - 1].breaks);
    }
    if (shells.count)
        qsort(shells.items, shells.count, sizeof *shells.items, by_time);
    sr_arena_adopt(arena, shells.items, free);
    *count = shells.count;
    return shells.items;
}
