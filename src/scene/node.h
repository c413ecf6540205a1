/* The document tree: what the YAML reader and every importer build, and all that the rest ever sees. */
#pragma once

#include "base/file.h"

#include <string.h>
#include <strings.h>

typedef enum { SR_SCALAR, SR_LIST, SR_MAP } sr_node_kind;

typedef struct sr_node sr_node;
typedef struct sr_verbatim sr_verbatim;
struct sr_node {
    sr_node_kind kind;
    sr_where where;
    const char *base; /* the file that a path in this node is relative to; NULL for the working folder */
    const char *key;  /* in a map: its name there */
    sr_where key_where;
    const char *text;   /* never NULL; empty for a list or a map */
    sr_bytes embedded;  /* of a scalar that names a file: the file itself, if an imported effect carried it */
    const char *remedy; /* of such a scalar: what to add to the message if the file is damaged, or NULL */
    sr_node **items;    /* of a list or a map, in file order */
    size_t count, capacity;
    sr_verbatim *verbatim; /* of a value from --set or a variant that does not mean as YAML what it says as text */
};

/* Only the key that such a value ends up in tells which of the two was meant. */
struct sr_verbatim {
    sr_node text;          /* as it was typed. Its own `verbatim` leads back here */
    const sr_error *fault; /* why YAML cannot read it, or NULL */
    bool taken;            /* by a key of type text */
};

/* What to show or save of a node once the scene has loaded. */
static inline const sr_node *sr_node_as_taken(const sr_node *node)
{
    return node->verbatim && node->verbatim->taken ? &node->verbatim->text : node;
}

sr_node *sr_node_new(sr_arena *arena, sr_node_kind kind, sr_where where);
/* Copies the text. */
sr_node *sr_node_scalar(sr_arena *arena, const char *text, sr_where where);
/* Appends to a list (key NULL) or a map, and returns the item. Copies the key. */
sr_node *sr_node_add(sr_arena *arena, sr_node *parent, const char *key, sr_node *item);
/* Appends one number, or a list of several, placed where the parent is. */
void sr_node_add_numbers(sr_arena *arena, sr_node *parent, const char *key, const double *numbers, size_t count);
/* Replaces the map's item of that key in its place, or appends. Returns the item. */
sr_node *sr_node_put(sr_arena *arena, sr_node *map, const char *key, sr_node *item);
/* The key as written, or failing that in any letter case. NULL if `map` is NULL, is not a map, or has no such key. */
sr_node *sr_node_get(const sr_node *map, const char *key);
/* Does nothing if the item is not in it. */
void sr_node_remove(sr_node *parent, const sr_node *item);
/* Copies the nodes, and shares their text and embedded files. */
sr_node *sr_node_copy(sr_arena *arena, const sr_node *node);
/* Whether both are there and are written alike. */
bool sr_node_equal(const sr_node *a, const sr_node *b);
/* An order of trees, in which two are equal if they are written alike and their paths lead to the same files. */
int sr_node_compare(const sr_node *a, const sr_node *b);
/* The file that a scalar names. */
const char *sr_node_path(sr_arena *arena, const sr_node *scalar);

/* In any letter case. Loading is mostly such comparisons, and the first letter settles most of them. */
static inline bool sr_same_name(const char *a, const char *b)
{
    return (*a | ' ') == (*b | ' ') && strcasecmp(a, b) == 0;
}

/* As strcmp, with NULL for an empty text. */
static inline int sr_compare_texts(const char *a, const char *b)
{
    return a == b ? 0 : strcmp(a ? a : "", b ? b : "");
}

/* True for a key with nothing after it, and for no node at all. */
static inline bool sr_node_is_empty(const sr_node *node)
{
    return !node || (node->kind == SR_SCALAR && !node->text[0]);
}
