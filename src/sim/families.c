/* Joins an effect's emitters into families, parents first. */
#include "sim/effect.h"

#include "sim/event/event.h"
#include "sim/force/flock.h"
#include "sim/gas/gas.h"
#include "value/bounds.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_GENERATIONS = 256 };

typedef struct {
    sr_effect *effect;
    sr_emitter **by_name;
    sr_emitter *ancestors[MOST_GENERATIONS]; /* the ancestors of the emitter being visited */
    size_t depth, unvisited;
    bool *visited;
    sr_error *error;
} linker;

static int compare_names(const void *a, const void *b)
{
    return strcmp((*(sr_emitter *const *)a)->name, (*(sr_emitter *const *)b)->name);
}

/* `entry` is what the scene must repeat to name several. */
static sr_emitter *find_emitter(const linker *self, const sr_node *name, const char *entry)
{
    const size_t count = self->effect->emitter_count;
    const sr_emitter *wanted = &(const sr_emitter){.name = name->text};
    sr_emitter **found = bsearch(&wanted, self->by_name, count, sizeof(sr_emitter *), compare_names);
    if (found)
        return *found;
    sr_suggestion suggestion = {.typed = name->text};
    for (size_t i = 0; i < count; i++)
        sr_suggest(&suggestion, self->by_name[i]->name);
    if (name->kind != SR_SCALAR)
        return sr_fail_null(self->error, SR_BAD_INPUT, name->where,
                            "this takes one emitter's name; for several, write an %s for each", entry);
    return sr_fail_null(self->error, SR_BAD_INPUT, name->where, "there is no emitter \"%s\"%s", name->text,
                        sr_suggestion_hint(&suggestion));
}

static bool check_object(const linker *self, const sr_event *event)
{
    sr_suggestion name = {.typed = event->settings->object};
    return !name.typed || sr_effect_find_object(self->effect, &name) < self->effect->object_count ||
           sr_fail(self->error, SR_BAD_INPUT, event->when.where, "there is no object \"%s\"%s", name.typed,
                   sr_suggestion_hint(&name));
}

static bool refuse_cycle(const linker *self, size_t first, sr_where where)
{
    sr_arena *scratch = sr_arena_new();
    const char *chain = "";
    for (size_t i = first; i < self->depth; i++)
        chain = sr_arena_printf(scratch, "%s%s -> ", chain, self->ancestors[i]->name);
    sr_error_set(self->error, SR_BAD_INPUT, where,
                 "emitters spawn or become one another in a cycle: %s%s; end it with a copy that does not", chain,
                 self->ancestors[first]->name);
    sr_arena_free(&scratch);
    return false;
}

static bool visit(linker *self, sr_emitter *emitter, sr_where where);

static bool link_child(linker *self, const sr_node *name, const sr_emitter **result)
{
    sr_emitter *child = name ? find_emitter(self, name, "event") : NULL;
    if (!child || !visit(self, child, name->where))
        return !name;
    child->spawned = true;
    *result = child;
    return true;
}

static bool visit(linker *self, sr_emitter *emitter, sr_where where)
{
    if (self->visited[emitter->index])
        return true;
    for (size_t i = 0; i < self->depth; i++)
        if (self->ancestors[i] == emitter)
            return refuse_cycle(self, i, where);
    if (self->depth == MOST_GENERATIONS)
        return sr_fail(self->error, SR_BAD_INPUT, where, "emitters spawn one another past the limit of %d generations",
                       MOST_GENERATIONS);
    self->ancestors[self->depth++] = emitter;
    sr_event *events = emitter->events.items;
    for (size_t i = 0; i < emitter->events.count; i++) {
        sr_event *event = &events[i];
        if (!check_object(self, event) || !link_child(self, event->spawn.node, &event->child) ||
            !link_child(self, event->become.node, &event->successor))
            return false;
    }
    self->depth--;
    self->visited[emitter->index] = true;
    self->effect->parents_first[--self->unvisited] = emitter->index;
    return true;
}

static bool link_flock(const linker *self, const sr_emitter *emitter, const sr_flock *flock)
{
    sr_flock_other *others = flock->with.items;
    for (sr_flock_other *other = others; other < others + flock->with.count; other++) {
        sr_emitter *seen = find_emitter(self, other->name.node, "entry");
        if (!seen)
            return false;
        if (seen == emitter || seen->space == SR_LOCAL_SPACE)
            return sr_fail(self->error, SR_BAD_INPUT, other->name.node->where, "\"with\" cannot name \"%s\": %s",
                           seen->name,
                           seen == emitter ? "a flock always sees its own particles" : "it is in local space");
        seen->interacts = true;
        other->emitter = seen;
    }
    return true;
}

/* A life that reads `parent.life` is compiled before its parents are known, and so may lack a bound until now. */
static void bound_lives(const sr_effect *effect)
{
    float *longest_parent = sr_alloc(effect->emitter_count, sizeof(float));
    for (size_t i = 0; i < effect->emitter_count; i++) {
        sr_emitter *emitter = effect->emitters[effect->parents_first[i]];
        sr_value *life = &emitter->life;
        if (isinf(life->high[0]))
            life->high[0] =
                sr_bounds_given(life, SR_IN_PARENT_LIFE, (sr_bounds){0, longest_parent[emitter->index], false}).high;
        const sr_event *events = emitter->events.items;
        for (size_t k = 0; k < emitter->events.count; k++) {
            const sr_emitter *children[] = {events[k].child, events[k].successor};
            for (size_t h = 0; h < SR_COUNT(children); h++)
                if (children[h])
                    longest_parent[children[h]->index] = fmaxf(longest_parent[children[h]->index], life->high[0]);
        }
    }
    free(longest_parent);
}

/* `latest` is the greatest age at which the parent can make the child. */
static void include_child(sr_emitter *parent, const sr_emitter *child, double latest)
{
    if (!child)
        return;
    parent->family_life = fmax(parent->family_life, latest + child->family_life);
    parent->lookback = fmax(parent->lookback, latest + child->lookback);
    parent->audible |= child->audible && latest >= 0;
}

/* Its children are measured already. */
static void measure(sr_emitter *emitter, const sr_effect *effect)
{
    const sr_gas *gas = emitter->feed.gas;
    emitter->family_life = emitter->life.high[0] + (gas ? gas->linger : 0);
    emitter->lookback =
        emitter->max_alive || emitter->min_alive || gas || emitter->interacts ? INFINITY : emitter->family_life;
    emitter->audible |= (gas && effect->gases_audible) || (emitter->interacts && effect->interaction_audible);
    const sr_event *events = emitter->events.items;
    for (size_t i = 0; i < emitter->events.count; i++) {
        const sr_event *event = &events[i];
        const double latest =
            event->inert ? -INFINITY
                         : fminf(emitter->life.high[0], event->trigger == SR_ON_BIRTH ? 0
                                                        : event->trigger == SR_ON_AGE ? event->settings->value.high[0]
                                                                                      : INFINITY);
        emitter->audible |= event->sound.timbre != SR_SILENCE && event->chance.high[0] > 0;
        include_child(emitter, event->child, latest);
        include_child(emitter, event->successor, latest);
    }
}

/* True if it found a sound that more emitters lead to than it knew. */
static bool measure_all(sr_effect *effect)
{
    const int known = effect->gases_audible + effect->interaction_audible;
    for (size_t i = effect->emitter_count; i-- > 0;) {
        sr_emitter *emitter = effect->emitters[effect->parents_first[i]];
        measure(emitter, effect);
        effect->gases_audible |= emitter->carried && emitter->audible;
        effect->interacts |= emitter->interacts;
        effect->interaction_audible |= emitter->interacts && emitter->audible;
    }
    return effect->gases_audible + effect->interaction_audible > known;
}

/* Parents and children run their ticks together, so a family is stepped as a whole. */
static void find_stepped(sr_effect *effect)
{
    for (size_t i = 0; i < effect->emitter_count; i++)
        effect->emitters[i]->stepped = isinf(effect->emitters[i]->lookback) || effect->emitters[i]->carried;
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t i = 0; i < effect->emitter_count; i++) {
            sr_emitter *emitter = effect->emitters[effect->parents_first[i]];
            const sr_event *events = emitter->events.items;
            effect->has_stepped |= emitter->stepped;
            for (size_t k = 0; k < 2 * emitter->events.count; k++) {
                const sr_emitter *child = k % 2 ? events[k / 2].child : events[k / 2].successor;
                if (child && child->stepped != emitter->stepped)
                    changed = emitter->stepped = effect->emitters[child->index]->stepped = true;
            }
        }
    }
}

bool sr_effect_resolve(sr_effect *effect, sr_arena *arena, sr_error *error)
{
    const size_t count = effect->emitter_count;
    if (!count)
        return true;
    effect->parents_first = sr_arena_alloc(arena, count, sizeof(size_t));
    effect->ranks = sr_arena_alloc(arena, count, sizeof(size_t));
    linker self = {effect, sr_alloc(count, sizeof(sr_emitter *)), .unvisited = count,
                   .visited = sr_alloc(count, sizeof(bool)), .error = error};
    for (size_t i = 0; i < count; i++) {
        sr_emitter *emitter = self.by_name[i] = effect->emitters[i];
        emitter->index = i;
        emitter->spawned = emitter->audible = false;
        emitter->interacts = emitter->flock_count || emitter->separate;
    }
    qsort(self.by_name, count, sizeof(sr_emitter *), compare_names);
    bool ok = true;
    for (size_t i = 0; i < count && ok; i++)
        ok = visit(&self, effect->emitters[i], effect->emitters[i]->where);
    for (size_t i = 0; i < count; i++)
        for (int k = 0; ok && k < effect->emitters[i]->flock_count; k++)
            ok = link_flock(&self, effect->emitters[i], effect->emitters[i]->flocks[k]->settings);
    if (ok) {
        bound_lives(effect);
        for (bool again = true; again;)
            again = measure_all(effect);
        find_stepped(effect);
    }
    free(self.by_name);
    free(self.visited);
    return ok;
}
