#include "load/emitter_cache.h"

#include "asset/music/source.h"
#include "sim/event/event.h"

#include <search.h>
#include <stdlib.h>

/* An emitter's node, with all but params that its loading depends on. */
typedef struct {
    struct {
        const sr_node *root, *node;
        int64_t layer, tick_rate, flags;
    } key;
    bool *reads;    /* for each param, whether any loading of it has looked that up */
    void *variants; /* a tsearch tree */
} emitter_template;

typedef struct {
    size_t index;
    sr_scoped value;
} set_param;

/* A template as some values of the params that it reads make it. `reads` only grows, so a match under a later mask
 * is also one under the mask that this was made with. */
typedef struct {
    set_param *set;
    size_t set_count;
    const sr_emitter *emitter;
    sr_value life;  /* before its parents bounded it */
    void *resolved; /* a tsearch tree of the emitters that it has become in their families */
} emitter_variant;

static int compare_templates(const void *first, const void *second)
{
    const emitter_template *a = first, *b = second;
    return memcmp(&a->key, &b->key, sizeof a->key);
}

static int compare_variants(const void *first, const void *second)
{
    const emitter_variant *a = first, *b = second;
    int order = SR_COMPARE(a->set_count, b->set_count);
    for (size_t i = 0; !order && i < a->set_count; i++) {
        const set_param *ours = &a->set[i], *theirs = &b->set[i];
        order = SR_COMPARE(ours->index, theirs->index);
        order = order ? order : SR_COMPARE((uintptr_t)ours->value.scope, (uintptr_t)theirs->value.scope);
        order = order ? order : sr_node_compare(ours->value.node, theirs->value.node);
    }
    return order;
}

/* Copies of one variant differ only in what sr_effect_resolve wrote, which may be any field, so all their bytes are
 * compared. Bytes that differ for no reason would only leave two alike unshared. */
static int compare_resolved(const void *first, const void *second)
{
    const sr_emitter *a = first, *b = second;
    const size_t gap = offsetof(sr_emitter, events.items), rest = gap + sizeof a->events.items;
    int order = memcmp(first, second, gap);
    order = order ? order : memcmp((const char *)first + rest, (const char *)second + rest, sizeof *a - rest);
    return order || !a->events.count ? order
                                     : memcmp(a->events.items, b->events.items, a->events.count * sizeof(sr_event));
}

static void insert(const void *entry, void **tree, int (*compare)(const void *, const void *))
{
    sr_required(tsearch(entry, tree, compare));
}

static emitter_template *find_template(sr_loader *loader, const sr_document *document, const sr_node *root,
                                       const sr_node *node)
{
    const sr_scope *scope = &document->scope;
    emitter_template wanted = {
        {root, node, document->origin.layer, document->tick_rate, 2 * scope->pixels + scope->ignores_profiles}};
    emitter_template *const *known = tfind(&wanted, &loader->emitter_templates, compare_templates);
    if (known)
        return *known;
    wanted.reads = sr_arena_alloc(loader->arena, scope->param_count, sizeof(bool));
    emitter_template *kept = sr_arena_copy(loader->arena, &wanted, sizeof wanted);
    insert(kept, &loader->emitter_templates, compare_templates);
    return kept;
}

static void list_set_params(emitter_variant *variant, const bool *reads, const sr_scope *scope)
{
    variant->set_count = 0;
    for (size_t i = 0; i < scope->param_count; i++)
        if (reads[i] && scope->params[i].value.scope != scope)
            variant->set[variant->set_count++] = (set_param){i, scope->params[i].value};
}

static size_t copy_bytes(const sr_emitter *emitter)
{
    return sizeof(sr_drawn_emitter) + emitter->events.count * sizeof(sr_event);
}

/* With its own events, since resolving writes to those too. */
static sr_emitter *copy_emitter(void *memory, const sr_emitter *emitter)
{
    sr_drawn_emitter *copy = memcpy(memory, emitter, sizeof *copy);
    if (emitter->events.count)
        copy->emitter.events.items = memcpy(copy + 1, emitter->events.items, emitter->events.count * sizeof(sr_event));
    return &copy->emitter;
}

static sr_emitter *keep_emitter(sr_arena *arena, const sr_emitter *emitter)
{
    return copy_emitter(sr_arena_alloc(arena, 1, copy_bytes(emitter)), emitter);
}

typedef struct {
    emitter_variant *variant; /* NULL if it cannot be shared */
    sr_emitter *trial;        /* a copy of that, to be resolved and then freed; or NULL */
} emitter_load;

typedef struct {
    sr_loader *loader;
    sr_document *document;
    const sr_node *root;
    sr_emitter_loader *load;
    set_param *set; /* room for every param */
    emitter_load *each;
    sr_error *error;
} effect_load;

static sr_drawn_emitter *load_anew(const effect_load *self, sr_scoped from)
{
    sr_drawn_emitter *drawn = sr_arena_alloc(self->loader->arena, 1, sizeof *drawn);
    return self->load(self->loader, self->document, from, drawn, self->error) ? drawn : NULL;
}

static sr_emitter *load_or_copy(const effect_load *self, size_t index)
{
    sr_loader *loader = self->loader;
    sr_document *document = self->document;
    sr_scope *scope = &document->scope;
    const sr_scoped from = document->emitters.sources[index];
    /* Emitters point to their own document's objects and gases, and a loop fits their rates to each instance. */
    if (!document->origin.parent || from.scope != scope || !scope->param_count || scope->loops ||
        document->objects.count || document->gases.count)
        return (sr_emitter *)load_anew(self, from);

    emitter_template *template = find_template(loader, document, self->root, from.node);
    emitter_variant wanted = {self->set};
    list_set_params(&wanted, template->reads, scope);
    emitter_variant *const *known = tfind(&wanted, &template->variants, compare_variants);
    if (known) {
        sr_emitter *copy = copy_emitter(sr_required(malloc(copy_bytes((*known)->emitter))), (*known)->emitter);
        copy->life = (*known)->life;
        self->each[index] = (emitter_load){*known, copy};
        return copy;
    }
    const size_t requests = scope->music->requests;
    scope->params_read = template->reads;
    sr_drawn_emitter *drawn = load_anew(self, from);
    scope->params_read = NULL;
    /* A flock points to the emitters that it sees, and the state key must learn of each use of the music. */
    if (drawn && !drawn->emitter.interacts && scope->music->requests == requests) {
        list_set_params(&wanted, template->reads, scope);
        wanted.set = sr_arena_copy(loader->arena, wanted.set, wanted.set_count * sizeof *wanted.set);
        wanted.emitter = &drawn->emitter;
        wanted.life = drawn->emitter.life;
        self->each[index].variant = sr_arena_copy(loader->arena, &wanted, sizeof wanted);
        insert(self->each[index].variant, &template->variants, compare_variants);
    }
    return (sr_emitter *)drawn;
}

static const sr_emitter *current(const sr_effect *effect, const sr_emitter *emitter)
{
    return emitter ? effect->emitters[emitter->index] : NULL;
}

/* Replaces each copy by an equal emitter of an earlier document, or else keeps it. Children go first, since their
 * parents point to them. */
static void intern_emitters(const effect_load *self)
{
    sr_loader *loader = self->loader;
    sr_effect *effect = &self->document->effect;
    for (size_t i = effect->emitter_count; i-- > 0;) {
        const size_t index = effect->parents_first[i];
        sr_emitter *emitter = effect->emitters[index];
        sr_event *events = emitter->events.items;
        for (size_t k = 0; k < emitter->events.count; k++) {
            events[k].child = current(effect, events[k].child);
            events[k].successor = current(effect, events[k].successor);
        }
        const emitter_load own = self->each[index];
        sr_emitter *const *known = own.trial ? tfind(emitter, &own.variant->resolved, compare_resolved) : NULL;
        if (own.trial)
            effect->emitters[index] = known ? *known : keep_emitter(loader->arena, emitter);
        if (own.variant && !known)
            insert(effect->emitters[index], &own.variant->resolved, compare_resolved);
    }
}

static bool load_all(const effect_load *self)
{
    sr_effect *effect = &self->document->effect;
    const size_t count = self->document->emitters.count;
    bool interacts = false;
    for (size_t i = 0; i < count; i++) {
        effect->emitters[i] = load_or_copy(self, i);
        if (!effect->emitters[i])
            return false;
        effect->emitter_count++;
        interacts |= effect->emitters[i]->interacts;
    }
    for (size_t i = 0; interacts && i < count; i++) /* flocks are about to point to them */
        if (self->each[i].trial)
            effect->emitters[i] = keep_emitter(self->loader->arena, effect->emitters[i]);
    if (!sr_effect_resolve(effect, self->loader->arena, self->error))
        return false;
    if (!interacts)
        intern_emitters(self);
    return true;
}

bool sr_emitters_load(sr_loader *loader, sr_document *document, const sr_node *root, sr_emitter_loader *load,
                      sr_error *error)
{
    const effect_load self = {loader,
                              document,
                              root,
                              load,
                              sr_alloc(document->scope.param_count, sizeof(set_param)),
                              sr_alloc(document->emitters.count, sizeof(emitter_load)),
                              error};
    const bool ok = load_all(&self);
    for (size_t i = 0; i < document->emitters.count; i++)
        free(self.each[i].trial);
    free(self.each);
    free(self.set);
    return ok;
}

static void release_variant(void *variant)
{
    tdestroy(((emitter_variant *)variant)->resolved, sr_leave_to_arena);
}

static void release_template(void *template)
{
    tdestroy(((emitter_template *)template)->variants, release_variant);
}

void sr_emitter_cache_release(sr_loader *loader)
{
    tdestroy(loader->emitter_templates, release_template);
}
