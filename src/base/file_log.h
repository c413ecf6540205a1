/* Which files a piece of work read. Readers lie deep in every module, so they report to the thread's open logs. */
#pragma once

#include "base/memory.h"

#include <stdbool.h>
#include <stdint.h>

/* All zero if there is no regular file at the path. */
typedef struct {
    uint64_t device, inode, size, modified, changed;
} sr_file_stamp;

sr_file_stamp sr_file_stamp_of(const char *path);

typedef struct {
    const char *path;
    sr_file_stamp stamp; /* from just before it was first read */
} sr_logged_file;

typedef struct sr_file_log {
    sr_arena *arena;
    SR_ARRAY(sr_logged_file) files; /* each spelling once; also those that were looked for in vain */
    struct sr_file_log *outer;
    void *paths; /* of `files`, as a tsearch tree */
} sr_file_log;

/* Logs nest, and an outer one hears all that an inner one does. The arena owns the result. */
sr_file_log *sr_file_log_open(sr_arena *arena);
void sr_file_log_close(const sr_file_log *log);

/* sr_file_read and sr_file_examine call this; so must whatever opens an input without them. */
void sr_file_log_note(const char *path);

/* The paths at which a file was found. */
const char *const *sr_file_log_found(const sr_file_log *log, size_t *count);
/* Whether any file has been written, replaced, made or removed since its stamp. */
bool sr_file_log_is_stale(const sr_file_log *log);
void sr_file_log_restamp(sr_file_log *log);
