/* Cues that name a shell by a phrase. */
#include "load/cues/cue_list.h"

#include <search.h>

typedef struct {
    const char *text;
    sr_phrase phrase;
} known_phrase;

static int by_text(const void *a, const void *b)
{
    return strcmp(((const known_phrase *)a)->text, ((const known_phrase *)b)->text);
}

static void warn_of_unknown(sr_loader *loader, const sr_node *text, const char *words)
{
    sr_error placed = {0};
    sr_error_set(&placed, SR_BAD_INPUT, text->where, "the shell \"%.200s\" is shown without the unknown %s %s",
                 text->text, strchr(words, ',') ? "words" : "word", words);
    SR_PUSH(loader->warnings, sr_arena_printf(loader->arena, "%s", placed.message));
}

const sr_phrase *sr_shell_phrase(sr_loader *loader, const sr_node *text, sr_error *error)
{
    known_phrase wanted = {text->text};
    known_phrase *const *known = tfind(&wanted, &loader->phrases, by_text);
    if (known)
        return &(*known)->phrase;
    if (!loader->vocabulary)
        loader->vocabulary = sr_vocabulary_read(loader->arena, sr_builtin_vocabulary, error);
    if (!loader->vocabulary || !sr_phrase_read(loader->arena, loader->vocabulary, text, &wanted.phrase, error))
        return NULL;
    if (wanted.phrase.unknown)
        warn_of_unknown(loader, text, wanted.phrase.unknown);
    known_phrase *kept = sr_arena_copy(loader->arena, &wanted, sizeof wanted);
    tsearch(kept, &loader->phrases, by_text);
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

sr_cue sr_shell_part(sr_loader *loader, const sr_cue *cue, size_t index)
{
    const sr_phrase_part *given = &cue->phrase->parts[index];
    const sr_node *own = cue->set.node;
    sr_cue part = *cue;
    part.effect.node = sr_node_scalar(loader->arena, given->effect, cue->shell.node->where);
    part.later_part = index > 0;
    if (index)
        part.name = sr_arena_printf(loader->arena, "%s+%zu", cue->name, index);
    /* What reads no names is read in one scope, so that cues in any scene can share its document. */
    part.set = (sr_scoped){given->set, loader->empty_scope};
    if (own && own->count) {
        part.set.node = sr_phrase_set(loader->arena, cue->phrase, index, own);
        part.set.scope = holds_only_numbers(own) ? part.set.scope : cue->set.scope;
    }
    return part;
}
