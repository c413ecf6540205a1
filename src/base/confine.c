#include "base/confine.h"

#include "base/memory.h"

#include <limits.h>
#include <search.h>
#include <string.h>

static const char *confining_folder;
static void *other_files; /* a tsearch tree */
static _Thread_local bool is_lifted;

static int by_path(const void *a, const void *b)
{
    return strcmp(a, b);
}

void sr_confine(const char *list, size_t size)
{
    confining_folder = list;
    for (size_t at = strlen(list) + 1; at < size; at += strlen(list + at) + 1)
        sr_required(tsearch(list + at, &other_files, by_path));
}

const char *sr_confining_folder(void)
{
    return confining_folder;
}

bool sr_confinement_allows(const char *path)
{
    return sr_confinement_allows_writing(path) || tfind(path, &other_files, by_path);
}

bool sr_confinement_allows_writing(const char *path)
{
    return !confining_folder || is_lifted || sr_path_is_within(path, confining_folder);
}

void sr_confinement_lift(bool lifted)
{
    is_lifted = lifted;
}

bool sr_path_is_within(const char *path, const char *folder)
{
    const size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    /* Links cannot be followed along a longer one, though a shorter spelling of it might still be opened. */
    return strlen(path) < PATH_MAX && strncmp(path, folder, length) == 0 && path[length] == '/';
}
