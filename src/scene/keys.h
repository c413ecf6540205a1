/* Key tables: one description of each key drives loading, validation and help. */
#pragma once

#include "asset/store.h"
#include "scene/node.h"
#include "value/value.h"

/* What a key holds, and the type of the field that receives it. */
typedef enum {
    SR_NUMBER,  /* sr_value */
    SR_PAIR,    /* sr_value: [a, b], or one number, which leaves its width 1 */
    SR_VECTOR,  /* sr_value: [x, y, z], or [x, y] with z = 0 */
    SR_EXTENT,  /* sr_value: like a vector, or one number for all three */
    SR_COLOR,   /* sr_value */
    SR_REAL,    /* double: a constant expression; a plain number keeps its full precision */
    SR_INTEGER, /* int64_t: a constant expression that is whole */
    SR_FLAG,    /* bool: true/false, yes/no, on/off, or a constant expression */
    SR_CHOICE,  /* int: an index into `choices` */
    SR_TEXT,    /* const char * */
    SR_IMAGE,   /* const sr_image *: a file's name */
    SR_GROUP,   /* a struct in place, described by `keys`; its defaults apply even when the key is left out */
    SR_ITEMS,   /* sr_items: a list of structs, or one alone, described by `keys` and `item_size` */
    SR_NAMED,   /* sr_items: the same, but a map from names to structs */
    SR_KIND,    /* sr_chosen: `name`, or `{name: settings}`, from `kinds` */
    SR_KINDS,   /* sr_items of sr_chosen: a list of those, or one map with an entry for each */
    SR_RAW,     /* sr_scoped: for its module to read; `keys` and `choices` serve help only */
} sr_type;

/* When a value is evaluated, which decides what it may read. */
typedef enum {
    SR_AT_LOAD,      /* params only: the value is constant */
    SR_ONCE,         /* and random numbers, drawn once for the emitter, object or cue */
    SR_OVER_TIME,    /* and t */
    SR_AT_BIRTH,     /* and what a particle is born with: id, index, count, source, parent */
    SR_AFTER_PLACED, /* and position, origin and emitter: at birth, once the particle has its place */
    SR_EACH_TICK,    /* everything */
    SR_WHEN_DRAWN,   /* everything */
} sr_when;

typedef struct sr_key sr_key;
typedef struct sr_key_values sr_key_values;

/* The first member of the descriptor of a force, a shape and the like. */
typedef struct {
    const char *name, *help;
    const sr_key *keys; /* may be NULL */
    size_t settings_size;
} sr_kind;

/* A table ends with {0}. Where a struct is expected and the scene gives anything but a map of its keys, that
 * is taken as the value of its first key: `drag: 0.2`, `gravity: {over_time: ...}`, `draw: disc`. */
struct sr_key {
    const char *name;
    sr_type type;
    size_t offset;
    sr_when when;
    const char *unit, *help;
    const char *preset;       /* the default, as scene text; with none, a key that is left out leaves its field alone */
    const char *pixel_preset; /* the default under `camera: pixels`, where it differs */
    bool required;
    bool presence_counts; /* its module asks whether it was given, so writing the default differs from leaving it out */
    double min, max;      /* unchecked if both are 0. A constant outside them is an error; anything else is clamped */
    const char *const *choices; /* ends with NULL */
    const sr_key *keys;         /* for SR_KIND and SR_KINDS: keys that every kind takes beside its own, or NULL */
    size_t item_size;   /* of the struct that `keys` describes; with 0, items are left for their module to bind */
    const sr_key *more; /* for help: a second table, where the key's module joins two with sr_bind_joined */
    const sr_kind *const *kinds; /* ends with NULL */
    const char *refers;          /* for the composer: the section of the scene whose members its text names, or NULL */
    /* For a raw key whose text does not tell all that it means: lists that for `check`, as scene/key_values.h says.
     * `target` is the struct that holds the key's field. */
    void (*describe)(sr_key_values *values, const char *path, const sr_key *key, const void *target);
};

typedef struct sr_scope sr_scope;

/* A node with the scope that its names are looked up in. `node` is NULL for a key that was left out. */
typedef struct {
    const sr_node *node;
    const sr_scope *scope;
} sr_scoped;

typedef struct {
    void *items;
    size_t count;
    sr_scoped *sources; /* where each item came from; for SR_NAMED, node->key is its name */
} sr_items;

typedef struct {
    const sr_kind *kind;
    void *settings; /* described by kind->keys */
    void *common;   /* described by the key's own `keys` */
    sr_where where;
} sr_chosen;

typedef struct {
    const char *name;
    int width; /* 1 or 3; variables take inputs from SR_IN_VARIABLE on, in order */
} sr_variable;

typedef struct {
    const char *name;
    sr_scoped value; /* a cue's `set` is read in the scope of the scene that holds the cue */
} sr_param;

struct sr_scope {
    sr_arena *arena;
    sr_store *store;
    const sr_param *params;
    size_t param_count;
    size_t local_count; /* the last so many of the params are locals, which nothing outside the scene sees */
    const sr_variable *variables;
    size_t variable_count;
    bool pixels;           /* picks pixel_preset */
    bool loops;            /* the clip does */
    bool ignores_profiles; /* of images, as game engines do */
    struct sr_music_source *music;
    struct sr_param_cache *cache; /* or NULL */
};

/* Reads a scene's `params` and `locals` (NULL for none) into the scope. `set` is a map that replaces some of the
 * params, or is empty. */
bool sr_scope_params(sr_scope *scope, const sr_node *params, const sr_node *locals, sr_scoped set, sr_error *error);

/* Fails, for an attempt to set a local from outside its scene. */
bool sr_refuse_local(const char *name, sr_where where, sr_error *error);

/* Follows `$name` to the param's own node, and {case: ...} to the node that it selects; any other node stays as it is.
 * sr_bind does this for every key. */
bool sr_resolve(sr_scoped *bound, sr_error *error);

/* Fills `target` from a map. `what` names it in messages (`emitter "fire"`). Each value's random numbers are salted
 * with its key path from `path` on (`forces.drag.rate`), in which an item of a list of kinds counts as its name and
 * its rank among those of that name, so that adding one force changes no other's draws. */
bool sr_bind(const sr_key *keys, void *target, sr_scoped from, const char *what, const char *path, sr_error *error);

/* The same for a struct that two modules' tables describe between them. */
bool sr_bind_joined(const sr_key *keys, const sr_key *more, void *target, sr_scoped from, const char *what,
                    const char *path, sr_error *error);

/* The same for one key, whose value is `from`; `field` is the field itself, and key->offset is not used. */
bool sr_bind_key(const sr_key *key, void *field, sr_scoped from, const char *what, const char *path, sr_error *error);

/* Visits the values that were bound into `target`, however deep. SR_RAW keys are not followed. */
typedef void sr_value_visitor(void *context, const sr_value *value);
void sr_keys_visit(const sr_key *keys, const void *target, sr_value_visitor *visit, void *context);
/* Every input that they read. */
sr_inputs sr_keys_read(const sr_key *keys, const void *target);
