#include "load/cues/cue_list.h"

#include <stdlib.h>

/* A shell's life is a float, whose rounding must not push the break past its frame. Less than one sample of sound. */
#define BREAK_MARGIN 5e-6

static bool check_name(sr_scoped from, const char *key, sr_error *error)
{
    return !from.node || from.node->text[0] ||
           sr_fail(error, SR_BAD_INPUT, from.node->where, "a cue's \"%s\" is a name, as in {at: 2, effect: sparks}",
                   key);
}

static bool read_phrase(sr_loader *loader, sr_cue *cue, sr_error *error)
{
    if (!cue->effect.node == !cue->shell.node)
        return sr_fail(error, SR_BAD_INPUT, cue->where, "a cue needs the key \"effect\" or the key \"shell\"%s",
                       cue->shell.node ? ", not both" : "");
    if (!cue->shell.node)
        return true;
    if (cue->shell.node->kind != SR_SCALAR)
        return sr_fail(error, SR_BAD_INPUT, cue->shell.node->where, "\"shell\" is a phrase, as in '3\" Red Peony'");
    if (!sr_node_is_empty(cue->set.node) && cue->set.node->kind != SR_MAP)
        return sr_fail(error, SR_BAD_INPUT, cue->set.node->where,
                       "\"set\" is a map of names and values, as in {caliber: 4}");
    cue->phrase = sr_shell_phrase(loader, cue->shell.node, error);
    return cue->phrase != NULL;
}

/* A phrase counts as its first effect, so that no spelling of it changes the take. Folders are left out, so
 * that a cue draws the same numbers from wherever its file is reached. */
static const char *effect_name(const sr_cue *cue)
{
    return sr_path_last_name(cue->phrase ? cue->phrase->parts[0].effect : cue->effect.node->text);
}

static bool read_cue(sr_loader *loader, sr_cue *cue, sr_scoped from, sr_error *error)
{
    *cue = (sr_cue){.repeat = -1, .seeded = sr_node_get(from.node, "seed") != NULL, .where = from.node->where};
    /* Every cue has the same path, so that its place in the list changes none of its draws. */
    if (!sr_bind(sr_cue_keys, cue, from, "a cue", "cue", error) || !check_name(cue->effect, "effect", error) ||
        !check_name(cue->texture, "texture", error) || !read_phrase(loader, cue, error))
        return false;
    if (cue->chance.node || cue->band.node)
        return sr_fail(error, SR_BAD_INPUT, cue->where, "a cue's \"%s\" needs \"on\" beside it, as in on: onset",
                       cue->band.node ? "band" : "chance");
    cue->given_set = cue->set;
    cue->timed_by_burst = sr_node_get(from.node, "burst_at") != NULL;
    if (cue->timed_by_burst && sr_node_get(from.node, "at"))
        return sr_fail(error, SR_BAD_INPUT, cue->where, "a cue takes \"at\" or \"burst_at\", not both");
    sr_exact_resolve(&cue->at, from, cue->timed_by_burst ? "burst_at" : "at");
    sr_exact_resolve(&cue->time_scale, from, "time_scale");
    if (cue->repeat < 0 && cue->every == 0)
        cue->repeat = 1;
    if (!cue->name)
        cue->name = sr_source_name(from.scope->arena, effect_name(cue));
    return true;
}

static uint32_t hash_bounds(uint32_t hash, const sr_value *value)
{
    for (int part = 0; part < value->width; part++)
        hash = sr_hash(sr_hash(hash, sr_bits(value->low[part] + 0.0f)), sr_bits(value->high[part] + 0.0f));
    return hash;
}

typedef int cue_order(const sr_cue *a, const sr_cue *b);

static int by_identity(const sr_cue *a, const sr_cue *b)
{
    return SR_COMPARE(a->identity, b->identity);
}

static int by_name(const sr_cue *a, const sr_cue *b)
{
    return strcmp(a->name, b->name);
}

static int then_by_place(const void *first, const void *second, void *compare)
{
    const sr_cue *a = *(const sr_cue *const *)first, *b = *(const sr_cue *const *)second;
    const int order = (*(cue_order **)compare)(a, b);
    return order ? order : SR_COMPARE(a, b);
}

/* For each cue, how many like it come before it. Release with free. */
static uint32_t *rank_alike(const sr_cue *cues, size_t count, cue_order *compare)
{
    const sr_cue **sorted = sr_alloc(count, sizeof(sr_cue *));
    for (size_t i = 0; i < count; i++)
        sorted[i] = &cues[i];
    qsort_r(sorted, count, sizeof(sr_cue *), then_by_place, &compare);
    uint32_t *ranks = sr_alloc(count, sizeof *ranks);
    for (size_t i = 1; i < count; i++)
        if (compare(sorted[i - 1], sorted[i]) == 0)
            ranks[sorted[i] - cues] = ranks[sorted[i - 1] - cues] + 1;
    free(sorted);
    return ranks;
}

static void make_distinct(sr_arena *arena, sr_cue *cues, size_t count)
{
    for (sr_cue *cue = cues; cue < cues + count; cue++)
        cue->identity = hash_bounds(hash_bounds(sr_hash_text(0, effect_name(cue)), &cue->at.value), &cue->position);
    uint32_t *copies = rank_alike(cues, count, by_identity), *same_names = rank_alike(cues, count, by_name);
    for (size_t i = 0; i < count; i++) {
        cues[i].identity = sr_hash(cues[i].identity, copies[i]);
        if (same_names[i])
            cues[i].name = sr_arena_printf(arena, "%s#%u", cues[i].name, same_names[i] + 1);
    }
    free(copies);
    free(same_names);
}

static double lead_of(const sr_document *document)
{
    const double seconds = isfinite(document->first_break) ? sr_clock_when(&document->clock, document->first_break) : 0;
    return seconds > 0 && isfinite(seconds) ? seconds + BREAK_MARGIN : 0;
}

static double first_break_of(const sr_document *document)
{
    if (document->breaks_at >= 0)
        return document->breaks_at;
    double first = INFINITY;
    for (const sr_cue *cue = document->cues; cue < document->cues + document->cue_count; cue++) {
        if (cue->repeat == 0 || isinf(cue->document->first_break))
            continue;
        const double at = sr_exact_eval(&cue->at, (sr_instant){.count = (float)fmax((double)cue->repeat, 0)});
        first = fmin(first, at + (lead_of(cue->document) - cue->lead) / cue->time_scale.constant);
    }
    return first;
}

/* The parts of a shell keep one identity, so that they draw alike and break in one place. */
static sr_cue *split_into_parts(sr_loader *loader, sr_cue *cues, size_t *count)
{
    size_t total = 0;
    for (size_t i = 0; i < *count; i++)
        total += cues[i].phrase ? cues[i].phrase->count : 1;
    sr_cue *parts = total == *count ? cues : sr_arena_alloc(loader->arena, total, sizeof *parts), *next = parts;
    for (const sr_cue *cue = cues; cue < cues + *count; cue++)
        for (size_t part = 0; part < (cue->phrase ? cue->phrase->count : 1); part++)
            *next++ = cue->phrase ? sr_shell_part(loader, cue, part) : *cue;
    *count = total;
    return parts;
}

bool sr_cues_load(sr_loader *loader, sr_document *document, sr_document_loader *load, sr_error *error)
{
    if (!sr_sheets_inline(loader, &document->cue_list, error) || !sr_triggers_inline(loader, document, error))
        return false;
    const sr_items *list = &document->cue_list;
    loader->cues_read += list->count;
    if (list->count && loader->cues_read > SR_MAX_INSTANCES)
        return sr_fail(error, SR_BAD_INPUT, list->sources[0].node->where,
                       "the scene and its effects have more than the limit of %d cues", SR_MAX_INSTANCES);
    sr_cue *cues = sr_arena_alloc(loader->arena, list->count, sizeof *cues);
    for (size_t i = 0; i < list->count; i++)
        if (!read_cue(loader, &cues[i], list->sources[i], error))
            return false;

    document->cue_count = list->count;
    make_distinct(loader->arena, cues, document->cue_count);
    document->cues = cues = split_into_parts(loader, cues, &document->cue_count);
    for (size_t i = 0; i < document->cue_count; i++) {
        cues[i].document = sr_cued_effect(loader, document, &cues[i], load, error);
        if (!cues[i].document)
            return false;
        if (cues[i].timed_by_burst)
            cues[i].lead = cues[i].later_part ? cues[i - 1].lead : lead_of(cues[i].document);
    }
    document->first_break = first_break_of(document);
    return true;
}
