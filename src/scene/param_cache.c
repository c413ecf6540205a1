#include "scene/param_cache.h"

#include "asset/music/source.h"

#include <search.h>

struct sr_cache_entry {
    sr_cache_key key;
    bool *reads;
    void *variants; /* a tsearch tree */
};

typedef struct {
    size_t index;
    sr_scoped value;
} set_param;

/* A result, with those of its entry's `reads` that were set from outside. `reads` only grows, so a scope that matches
 * this later also agrees on every param that the result was made from. */
typedef struct {
    const set_param *set;
    size_t set_count;
    void *result;
} variant;

enum { MOST_SET = 64 };

static int compare_entries(const void *first, const void *second)
{
    return memcmp(first, second, sizeof(sr_cache_key));
}

static int compare_variants(const void *first, const void *second)
{
    const variant *a = first, *b = second;
    int order = SR_COMPARE(a->set_count, b->set_count);
    for (size_t i = 0; !order && i < a->set_count; i++) {
        const set_param *ours = &a->set[i], *theirs = &b->set[i];
        order = SR_COMPARE(ours->index, theirs->index);
        order = order ? order : SR_COMPARE((uintptr_t)ours->value.scope, (uintptr_t)theirs->value.scope);
        order = order ? order : sr_node_compare(ours->value.node, theirs->value.node);
    }
    return order;
}

/* False if they are too many. */
static bool list_set(const sr_scope *scope, const sr_cache_entry *entry, set_param *set, size_t *count)
{
    for (size_t i = 0; i < scope->param_count; i++) {
        if (!entry->reads[i] || scope->params[i].value.scope->params == scope->params)
            continue;
        if (*count == MOST_SET)
            return false;
        set[(*count)++] = (set_param){i, scope->params[i].value};
    }
    return true;
}

static sr_cache_entry *entry_for(const sr_scope *scope, sr_cache_key key)
{
    sr_param_cache *cache = scope->cache;
    sr_cache_entry *const *known = tfind(&key, &cache->entries, compare_entries);
    if (known)
        return *known;
    sr_cache_entry *entry = sr_arena_alloc(cache->arena, 1, sizeof *entry);
    *entry = (sr_cache_entry){key, sr_arena_alloc(cache->arena, scope->param_count, sizeof(bool))};
    sr_required(tsearch(entry, &cache->entries, compare_entries));
    return entry;
}

static void open_entry(sr_param_cache *cache, sr_cache_entry *entry)
{
    cache->open = entry;
    cache->reads = entry ? entry->reads : NULL;
}

/* What is being made depends on all that its parts do. */
static void pass_reads_out(const sr_scope *scope, const sr_cache_entry *entry)
{
    bool *reads = scope->cache->reads;
    for (size_t i = 0, count = reads ? scope->param_count : 0; i < count; i++)
        reads[i] |= entry->reads[i];
}

void *sr_param_cache_find(const sr_scope *scope, sr_cache_key key, sr_cache_miss *miss)
{
    sr_cache_entry *entry = entry_for(scope, key);
    set_param set[MOST_SET];
    variant wanted = {set};
    variant *const *known =
        list_set(scope, entry, set, &wanted.set_count) ? tfind(&wanted, &entry->variants, compare_variants) : NULL;
    if (known) {
        pass_reads_out(scope, entry);
        return (*known)->result;
    }
    *miss = (sr_cache_miss){scope->cache->open, scope->music->requests};
    open_entry(scope->cache, entry);
    return NULL;
}

void *sr_param_cache_close(const sr_scope *scope, sr_cache_miss miss, const void *result, size_t bytes)
{
    sr_param_cache *cache = scope->cache;
    sr_cache_entry *entry = cache->open;
    open_entry(cache, miss.outer);
    pass_reads_out(scope, entry);
    set_param set[MOST_SET];
    variant made = {0};
    /* Each use of the music must be counted, since checkpoints are named by whether there was one. */
    if (!result || scope->music->requests != miss.music_requests || !list_set(scope, entry, set, &made.set_count))
        return NULL;
    made.set = sr_arena_copy(cache->arena, set, made.set_count * sizeof *set);
    made.result = sr_arena_copy(cache->arena, result, bytes);
    sr_required(tsearch(sr_arena_copy(cache->arena, &made, sizeof made), &entry->variants, compare_variants));
    return made.result;
}

static void release_entry(void *entry)
{
    tdestroy(((sr_cache_entry *)entry)->variants, sr_leave_to_arena);
}

void sr_param_cache_release(sr_param_cache *cache)
{
    tdestroy(cache->entries, release_entry);
    *cache = (sr_param_cache){0};
}
