/* Reading the files that a user names. */
#pragma once

#include "base/error.h"
#include "base/memory.h"

#include <stdint.h>
#include <stdio.h>
#include <sys/stat.h>

typedef struct {
    const uint8_t *data;
    size_t size;
} sr_bytes;

/* Reads a whole file, or standard input if path is NULL, and puts a NUL after it. Refuses more than `limit`
 * bytes. `where` is the place that named the file. */
bool sr_file_read(sr_arena *arena, const char *path, size_t limit, sr_where where, sr_bytes *bytes, sr_error *error);

/* Refuses anything but a regular file, since opening a pipe or a device may never return. */
bool sr_file_examine(const char *path, struct stat *file, sr_where where, sr_error *error);

/* Opens a regular file that is too long to read whole. */
FILE *sr_file_open(const char *path, sr_where where, sr_error *error);

/* The path that `name` means when it is written inside `file`. A NULL file stands for the working folder. */
const char *sr_path_beside(sr_arena *arena, const char *file, const char *name);
/* One absolute spelling for every path to a file. Unlike realpath, it takes files and folders that are yet to be made,
 * and follows links to them. */
const char *sr_path_resolve(sr_arena *arena, const char *path);
/* What follows the last slash, or all of it. */
const char *sr_path_last_name(const char *path);
/* From the last dot of the last name, or its end if it has no dot. */
const char *sr_path_extension(const char *path);
/* Whether that is one of a list such as ".png .jpg", in any letter case. */
bool sr_path_has_extension(const char *path, const char *extensions);
