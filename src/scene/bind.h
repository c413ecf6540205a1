/* What the parts of the binder share: bind.c (structs), bind_items.c (lists and kinds), bind_leaf.c (the rest). */
#pragma once

#include "base/text.h"
#include "scene/keys.h"

/* Where in the scene binding has got to. Each level passes a changed copy down. */
typedef struct {
    const char *what; /* names the struct being filled; NULL at the top level */
    const char *path;
    sr_where where;    /* of that struct, for what it leaves out */
    sr_arena *scratch; /* for text and trees that nothing refers to once binding is over */
    sr_error *error;
} sr_binder;

/* One struct to fill. A kind's own settings and the common ones are two that share a map. */
typedef struct {
    const sr_key *keys;
    void *target;
} sr_table;

#define SR_REFUSE(binder, where, ...) sr_fail((binder).error, SR_BAD_INPUT, where, __VA_ARGS__)

static inline bool sr_is_value_type(sr_type type)
{
    return type <= SR_COLOR;
}

/* In any letter case. `keys` may be NULL. */
const sr_key *sr_find_key(const sr_key *keys, const char *name);
bool sr_has_any_key(const sr_key *keys, const sr_node *map);
const sr_kind *sr_find_kind(const sr_key *key, const char *name);

/* The binder one step further along the path. */
sr_binder sr_binder_below(sr_binder binder, const char *step);
/* The binder of a struct that messages call `"name" of` the outer one. The path stays. */
sr_binder sr_binder_inside(sr_binder binder, const char *name, const sr_node *node);

/* `unknown NOUN "lfie" in emitter "fire"; did you mean "life"?`, or without a close name the `options` if any. */
bool sr_refuse_unknown(sr_binder binder, sr_where where, const char *noun, sr_suggestion *suggestion,
                       const char *options);
/* Offers a name to the suggestion and returns `options` (NULL at first) with the name added. */
const char *sr_offer(sr_binder binder, sr_suggestion *suggestion, const char *options, const char *name);

/* Whether a struct's node, which may be NULL, is the value of its first key rather than a map of its keys. */
bool sr_is_first_value(sr_table own, sr_table common, const sr_node *node);

/* `beside` is a map in which keys of `common` may stand too, or is empty. `from` must be resolved. */
bool sr_bind_struct(sr_table own, sr_table common, sr_scoped from, sr_scoped beside, sr_binder binder);

/* For these `from` is resolved and has a node, and `binder` is the owning struct's, with the key's path. */
bool sr_bind_items(const sr_key *key, sr_items *items, sr_scoped from, sr_binder binder);
bool sr_bind_named(const sr_key *key, sr_items *items, sr_scoped from, sr_binder binder);
bool sr_bind_kind(const sr_key *key, sr_chosen *chosen, sr_scoped from, sr_binder binder);
bool sr_bind_kinds(const sr_key *key, sr_items *items, sr_scoped from, sr_binder binder);
bool sr_bind_leaf(const sr_key *key, void *field, sr_scoped from, sr_binder binder);

/* `"size" of emitter "fire"`. */
const char *sr_binder_name(sr_binder binder, const char *name);
