#include "media/protect.h"

#include "base/file.h"

#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    dev_t device;
    ino_t inode;
} file_identity;

typedef struct {
    file_identity file;
    const char *role;
    char path[];
} protected_file;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static void *inputs; /* a search tree */

static int compare_identities(const void *first, const void *second)
{
    const file_identity *a = first, *b = second;
    return a->inode != b->inode ? (a->inode < b->inode ? -1 : 1) : (a->device > b->device) - (a->device < b->device);
}

static bool identify(const char *path, file_identity *file)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    *file = (file_identity){status.st_dev, status.st_ino};
    return true;
}

void sr_protect_input(const char *path, const char *role)
{
    file_identity file;
    if (!identify(path, &file))
        return;
    protected_file *added = sr_alloc(1, sizeof *added + strlen(path) + 1);
    added->file = file;
    added->role = role;
    memcpy(added->path, path, strlen(path) + 1);
    pthread_mutex_lock(&mutex);
    protected_file **slot = sr_required(tsearch(added, &inputs, compare_identities));
    if (*slot != added)
        free(*slot);
    *slot = added;
    pthread_mutex_unlock(&mutex);
}

void sr_protect_forget_all(void)
{
    pthread_mutex_lock(&mutex);
    tdestroy(inputs, free);
    inputs = NULL;
    pthread_mutex_unlock(&mutex);
}

bool sr_check_not_input(const char *path, sr_error *error)
{
    sr_arena *arena = sr_arena_new();
    file_identity file, current;
    const bool exists = identify(path, &file) || identify(sr_path_resolve(arena, path), &file);
    sr_arena_free(&arena);
    if (!exists)
        return true;
    pthread_mutex_lock(&mutex);
    protected_file *const *found = tfind(&file, &inputs, compare_identities);
    /* An input that has since been saved anew has left its inode to any other file. */
    const bool is_input = found && identify((*found)->path, &current) && compare_identities(&file, &current) == 0;
    if (is_input)
        sr_error_set(error, SR_BAD_INPUT, SR_NOWHERE, "the output \"%s\" would replace %s, \"%s\"; choose another name",
                     path, (*found)->role, (*found)->path);
    pthread_mutex_unlock(&mutex);
    return !is_input;
}
