/* The files that a scene names, each loaded once and kept for the life of the arena. */
#pragma once

#include "asset/image/image.h"

typedef struct sr_store sr_store;
sr_store *sr_store_new(sr_arena *arena);

/* Turns a file's bytes into immutable data in the arena, or fails with NULL. */
typedef const void *sr_decoder(sr_arena *arena, sr_bytes bytes, const char *path, sr_where where, sr_error *error);

/* `where` is the place that named the file. Only regular files are read. */
const void *sr_store_load(sr_store *store, sr_decoder *decode, const char *path, sr_where where, sr_error *error);
const sr_image *sr_store_image(sr_store *store, const char *path, sr_where where, sr_error *error);

/* What the user should hear about the files, whichever key named them. A warning may come more than once. */
void sr_store_warn(sr_store *store, const char *warning);
const char *const *sr_store_warnings(const sr_store *store, size_t *count);
