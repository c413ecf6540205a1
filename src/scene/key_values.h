/* Lists what a bound struct holds, key by key, as hashes that do not depend on how a value was written. It follows the
 * key tables, so a new key needs no code here. */
#pragma once

#include "asset/mesh/mesh.h"
#include "base/hash64.h"
#include "scene/keys.h"

typedef struct {
    const char *key;       /* its path: "draw.as.puff.softness" */
    const char *text;      /* its value for a person, if that is constant and short; else NULL */
    const sr_value *value; /* NULL unless it varies; it is then to be evaluated and given to sr_components_hash */
    sr_when when;
    uint64_t hash;     /* of a constant */
    uint64_t fallback; /* the hash of its preset or, without a constant one, of an empty field */
    bool written;      /* by the scene */
    bool has_preset;
} sr_key_value;

/* A file that a key names, or an image that the scene holds inline. */
typedef struct {
    const char *path; /* NULL if it is inline */
    sr_bytes bytes;   /* of one that is */
    const sr_image *image;
    const sr_mesh *mesh;
    bool premultiplied; /* the colour of the image's clear pixels cannot show */
} sr_asset;

typedef struct {
    uint64_t (*hash)(void *context, sr_asset asset);
    void *context;
} sr_asset_hasher;

/* Start as {arena, assets}, and release with free(list.items). */
struct sr_key_values {
    sr_arena *arena;
    sr_asset_hasher assets;
    SR_ARRAY(sr_key_value) list;
};

/* Adds every key of `target`, however deep, under `path`, which may be empty. `from` is what it was bound from. */
void sr_key_values_add_keys(sr_key_values *values, const char *path, const sr_key *keys, const void *target,
                            sr_scoped from);

/* For a key's `describe`. The first adds one that is constant and has no preset. */
void sr_key_values_add(sr_key_values *values, const char *path, uint64_t hash, const char *text, bool written);
/* Of a node as it stands, but with params replaced, numbers worked out, and images and models decoded. */
uint64_t sr_key_values_hash_tree(sr_key_values *values, sr_scoped from, bool premultiplied);

/* One number stands for all the components of a pair. */
static inline uint64_t sr_components_hash(const float *first, size_t stride, int width)
{
    const float *second = first + (width > 1 ? stride : 0);
    const uint64_t hash = sr_fold_pair(1, *first + 0.0f, *second + 0.0f);
    return width > 2 ? sr_fold_floats(hash, second + stride, 1) : hash;
}
