#include "load/emitter_cache.h"

#include "scene/param_cache.h"
#include "sim/event/event.h"

#include <search.h>
#include <stdlib.h>

/* An emitter as some values of the params that it reads make it. */
typedef struct {
    const sr_emitter *emitter;
    sr_value life;  /* before its parents bounded it */
    void *resolved; /* a tsearch tree of the emitters that it has become in their families */
} emitter_variant;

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

static void release_resolved(void *variant)
{
    tdestroy(((emitter_variant *)variant)->resolved, sr_leave_to_arena);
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
    emitter_load *each;
    sr_error *error;
} effect_load;

static sr_emitter *load_anew(const effect_load *self, sr_scoped from)
{
    sr_drawn_emitter *drawn = sr_arena_alloc(self->loader->arena, 1, sizeof *drawn);
    return self->load(self->loader, self->document, from, drawn, self->error) ? &drawn->emitter : NULL;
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
        return load_anew(self, from);

    const sr_cache_key key = {self->root,
                              from.node,
                              {(uint64_t)document->origin.layer, (uint64_t)document->tick_rate,
                               2U * scope->pixels + scope->ignores_profiles}};
    emitter_load *own = &self->each[index];
    sr_cache_miss miss;
    scope->cache = loader->cache;
    own->variant = sr_param_cache_find(scope, key, &miss);
    sr_emitter *emitter = NULL;
    if (own->variant) {
        emitter = own->trial =
            copy_emitter(sr_required(malloc(copy_bytes(own->variant->emitter))), own->variant->emitter);
        emitter->life = own->variant->life;
    } else {
        emitter = load_anew(self, from);
        /* A flock points to the emitters that it sees. */
        own->variant = sr_param_cache_close(
            scope, miss, emitter && !emitter->interacts ? &(emitter_variant){emitter, emitter->life} : NULL,
            sizeof *own->variant);
        if (own->variant)
            sr_arena_adopt(loader->scratch, own->variant, release_resolved);
    }
    scope->cache = NULL;
    return emitter;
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
            sr_required(tsearch(effect->emitters[index], &own.variant->resolved, compare_resolved));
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

                              sr_alloc(document->emitters.count, sizeof(emitter_load)),
                              error};
    const bool ok = load_all(&self);
    for (size_t i = 0; i < document->emitters.count; i++)
        free(self.each[i].trial);
    free(self.each);
    return ok;
}
