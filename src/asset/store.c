#include "asset/store.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* Room for the largest image, uncompressed at 16 bits. */
enum { MAX_FILE_BYTES = 640 << 20 };

typedef struct {
    uint64_t identity[3]; /* device, inode and decoder: however the path is spelled */
    const void *data;
} store_entry;

struct sr_store {
    sr_arena *arena;
    void *entries; /* a tsearch tree */
    SR_ARRAY(const char *) warnings;
};

static int compare_entries(const void *a, const void *b)
{
    const store_entry *first = a, *second = b;
    return memcmp(first->identity, second->identity, sizeof first->identity);
}

static void release(void *store)
{
    tdestroy(((sr_store *)store)->entries, sr_leave_to_arena);
    free((void *)((sr_store *)store)->warnings.items);
}

sr_store *sr_store_new(sr_arena *arena)
{
    sr_store *store = sr_arena_alloc(arena, 1, sizeof *store);
    store->arena = arena;
    sr_arena_adopt(arena, store, release);
    return store;
}

const void *sr_store_load(sr_store *store, sr_decoder *decode, const char *path, sr_where where, sr_error *error)
{
    struct stat file;
    if (!sr_file_examine(path, &file, where, error))
        return NULL;
    if (file.st_size > MAX_FILE_BYTES)
        return sr_fail_null(error, SR_BAD_INPUT, where, "\"%s\" is larger than the limit of %d MiB", path,
                            MAX_FILE_BYTES >> 20);
    store_entry wanted = {.identity = {file.st_dev, file.st_ino, (uintptr_t)decode}};
    store_entry *const *known = tfind(&wanted, &store->entries, compare_entries);
    if (known)
        return (*known)->data;

    sr_bytes bytes;
    if (sr_file_read(store->arena, path, MAX_FILE_BYTES, where, &bytes, error))
        wanted.data = decode(store->arena, bytes, path, where, error);
    if (wanted.data)
        tsearch(sr_arena_copy(store->arena, &wanted, sizeof wanted), &store->entries, compare_entries);
    return wanted.data;
}

static const void *decode_image(sr_arena *arena, sr_bytes bytes, const char *path, sr_where where, sr_error *error)
{
    return sr_image_decode(arena, bytes, path, where, error);
}

const sr_image *sr_store_image(sr_store *store, const char *path, sr_where where, sr_error *error)
{
    return sr_store_load(store, decode_image, path, where, error);
}

void sr_store_warn(sr_store *store, const char *warning)
{
    SR_PUSH(store->warnings, warning);
}

const char *const *sr_store_warnings(const sr_store *store, size_t *count)
{
    *count = store->warnings.count;
    return store->warnings.items;
}
