/* A user's file as the page holds it: UTF-8, with its line ends and any byte order mark. */
#pragma once

#include "base/file.h"

typedef struct {
    sr_bytes bytes;    /* as they are on disk; none if there is no file */
    const char *stamp; /* changes with them; NULL if there is no file */
} sr_text_file;

bool sr_text_file_read(sr_arena *arena, const char *path, sr_text_file *file, sr_error *error);
/* NULL if it is not text. */
const char *sr_text_file_decode(sr_arena *arena, const sr_text_file *file);

/* Replaces the file at once, in its own encoding and with its own permissions, and gives the new stamp. If it no longer
 * has `stamp`, this fails, sets `changed` and leaves it alone. */
const char *sr_text_file_save(sr_arena *arena, const char *path, const char *text, const char *stamp, bool *changed,
                              sr_error *error);
