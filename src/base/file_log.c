#include "base/file_log.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static _Thread_local sr_file_log *innermost;

static uint64_t nanoseconds(struct timespec time)
{
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

sr_file_stamp sr_file_stamp_of(const char *path)
{
    struct stat file;
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode))
        return (sr_file_stamp){0};
    return (sr_file_stamp){file.st_dev, file.st_ino, (uint64_t)file.st_size, nanoseconds(file.st_mtim),
                           nanoseconds(file.st_ctim)};
}

static bool same_stamp(sr_file_stamp a, sr_file_stamp b)
{
    return memcmp(&a, &b, sizeof a) == 0;
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(a, b);
}

static void release(void *log)
{
    tdestroy(((sr_file_log *)log)->paths, sr_leave_to_arena);
    free(((sr_file_log *)log)->files.items);
}

sr_file_log *sr_file_log_open(sr_arena *arena)
{
    sr_file_log *log = sr_arena_alloc(arena, 1, sizeof *log);
    *log = (sr_file_log){arena, .outer = innermost};
    sr_arena_adopt(arena, log, release);
    innermost = log;
    return log;
}

void sr_file_log_close(const sr_file_log *log)
{
    innermost = log->outer;
}

void sr_file_log_note(const char *path)
{
    for (sr_file_log *log = innermost; log; log = log->outer) {
        if (tfind(path, &log->paths, compare_paths))
            return;
        const char *copy = sr_arena_copy(log->arena, path, strlen(path));
        SR_PUSH(log->files, (sr_logged_file){copy, sr_file_stamp_of(path)});
        sr_required(tsearch(copy, &log->paths, compare_paths));
    }
}

const char *const *sr_file_log_found(const sr_file_log *log, size_t *count)
{
    const char **paths = sr_arena_alloc(log->arena, log->files.count, sizeof *paths);
    *count = 0;
    for (size_t i = 0; i < log->files.count; i++)
        if (!same_stamp(log->files.items[i].stamp, (sr_file_stamp){0}))
            paths[(*count)++] = log->files.items[i].path;
    return paths;
}

bool sr_file_log_is_stale(const sr_file_log *log)
{
    for (size_t i = 0; i < log->files.count; i++)
        if (!same_stamp(log->files.items[i].stamp, sr_file_stamp_of(log->files.items[i].path)))
            return true;
    return false;
}

void sr_file_log_restamp(sr_file_log *log)
{
    for (size_t i = 0; i < log->files.count; i++)
        log->files.items[i].stamp = sr_file_stamp_of(log->files.items[i].path);
}
