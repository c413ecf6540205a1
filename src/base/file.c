#include "base/file.h"

#include "base/confine.h"
#include "base/file_log.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { CHUNK_BYTES = 64 * 1024, MOST_LINKS = 40 };

static bool admit(const char *path, sr_where where, sr_error *error)
{
    sr_file_log_note(path);
    if (!sr_confining_folder())
        return true;
    sr_arena *scratch = sr_arena_new();
    const bool allowed = sr_confinement_allows(sr_path_resolve(scratch, path));
    sr_arena_free(&scratch);
    return allowed || sr_fail(error, SR_BAD_INPUT, where,
                              "cannot read \"%s\": the composer reads only within %s; copy the file there", path,
                              sr_confining_folder());
}

bool sr_file_read(sr_arena *arena, const char *path, size_t limit, sr_where where, sr_bytes *bytes, sr_error *error)
{
    const char *name = path ? path : "standard input";
    if (path && !admit(path, where, error))
        return false;
    FILE *file = path ? fopen(path, "rbe") : stdin;
    if (!file)
        return sr_fail(error, SR_BAD_INPUT, where, "cannot read \"%s\": %s", name, strerror(errno));

    SR_ARRAY(uint8_t) content = {0};
    size_t got = 0;
    do {
        SR_RESERVE(content, content.count + CHUNK_BYTES + 1);
        got = fread(content.items + content.count, 1, CHUNK_BYTES, file);
        content.count += got;
    } while (got == CHUNK_BYTES && content.count <= limit);
    const int failure = ferror(file) ? errno : 0;
    if (path)
        fclose(file);

    content.items[content.count] = '\0';
    sr_arena_adopt(arena, content.items, free);
    *bytes = (sr_bytes){content.items, content.count};
    if (failure)
        return sr_fail(error, SR_BAD_INPUT, where, "cannot read \"%s\": %s", name, strerror(failure));
    if (content.count > limit)
        return sr_fail(error, SR_BAD_INPUT, where, "\"%s\" is larger than the limit of %zu MiB", name, limit >> 20);
    return true;
}

bool sr_file_examine(const char *path, struct stat *file, sr_where where, sr_error *error)
{
    if (!admit(path, where, error))
        return false;
    if (stat(path, file) != 0)
        return sr_fail(error, SR_BAD_INPUT, where, "cannot read \"%s\": %s", path, strerror(errno));
    if (!S_ISREG(file->st_mode))
        return sr_fail(error, SR_BAD_INPUT, where, "cannot read \"%s\": it is %s", path,
                       S_ISDIR(file->st_mode) ? "a folder" : "not a regular file");
    return true;
}

FILE *sr_file_open(const char *path, sr_where where, sr_error *error)
{
    struct stat facts;
    if (!sr_file_examine(path, &facts, where, error))
        return NULL;
    FILE *file = fopen(path, "rbe");
    if (!file)
        sr_error_set(error, SR_BAD_INPUT, where, "cannot read \"%s\": %s", path, strerror(errno));
    return file;
}

const char *sr_path_beside(sr_arena *arena, const char *file, const char *name)
{
    const char *slash = file && name[0] != '/' ? strrchr(file, '/') : NULL;
    return sr_arena_printf(arena, "%.*s%s", slash ? (int)(slash + 1 - file) : 0, slash ? file : "", name);
}

const char *sr_path_resolve(sr_arena *arena, const char *path)
{
    char text[PATH_MAX];
    if (strlen(path) >= PATH_MAX || (*path != '/' && !getcwd(text, sizeof text)))
        return path;
    /* `done` holds no link and ends in no slash, so the root is empty. */
    const char *done = *path == '/' || !text[1] ? "" : sr_arena_printf(arena, "%s", text);
    char *rest = sr_arena_printf(arena, "%s", path);
    int links = 0;
    for (const char *name; (name = strsep(&rest, "/"));) {
        if (strcmp(name, "..") == 0 && *done)
            done = sr_arena_copy(arena, done, (size_t)(sr_path_last_name(done) - 1 - done));
        if (!*name || strcmp(name, ".") == 0 || strcmp(name, "..") == 0)
            continue;
        const char *next = sr_arena_printf(arena, "%s/%s", done, name);
        if (strlen(next) >= PATH_MAX) /* whether it is a link cannot be told, so neither can what ".." means after it */
            return next;
        const ssize_t length = links < MOST_LINKS ? readlink(next, text, sizeof text) : -1;
        if (length > 0) {
            links++;
            rest = sr_arena_printf(arena, "%.*s/%s", (int)length, text, rest ? rest : "");
        }
        done = length <= 0 ? next : *text == '/' ? "" : done;
    }
    return *done ? done : "/";
}

const char *sr_path_last_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *sr_path_extension(const char *path)
{
    const char *dot = strrchr(sr_path_last_name(path), '.');
    return dot ? dot : path + strlen(path);
}

bool sr_path_has_extension(const char *path, const char *extensions)
{
    const char *own = sr_path_extension(path);
    for (const char *next = extensions; *next; next += *next == ' ') {
        const size_t length = strcspn(next, " ");
        if (strncasecmp(own, next, length) == 0 && !own[length])
            return true;
        next += length;
    }
    return false;
}
