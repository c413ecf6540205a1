/* Remembers what was made from a node by the values of the params that making it read, so that scopes which differ only
 * in other params share it. Values count as equal if they are written alike. */
#pragma once

#include "scene/keys.h"

/* With the params, all that a result depends on. */
typedef struct {
    const void *owner; /* the same only for scopes that declare the same params */
    const sr_node *node;
    uint64_t settings[3];
} sr_cache_key;

typedef struct sr_cache_entry sr_cache_entry;

/* Start with an arena and the rest zero. */
typedef struct sr_param_cache {
    sr_arena *arena;
    void *entries;        /* a tsearch tree */
    sr_cache_entry *open; /* the innermost whose result is being made, or NULL */
    bool *reads;          /* that one's: for each param, whether it was ever looked up */
} sr_param_cache;

/* From a miss until its result is made. */
typedef struct {
    sr_cache_entry *outer;
    size_t music_requests;
} sr_cache_miss;

/* For a scope that has a cache. If this gives NULL, make the result and then call sr_param_cache_close. */
void *sr_param_cache_find(const sr_scope *scope, sr_cache_key key, sr_cache_miss *miss);
/* Keeps a copy of `result`, unless that is NULL or follows the music, and returns the copy or NULL. */
void *sr_param_cache_close(const sr_scope *scope, sr_cache_miss miss, const void *result, size_t bytes);

/* The results live on in the arena. */
void sr_param_cache_release(sr_param_cache *cache);
