#include "media/output.h"

#include "base/confine.h"
#include "media/protect.h"
#include "media/temp_file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_LINKS = 40 };

struct sr_output {
    const char *path;
    const char *target;    /* the path with links followed */
    const char *temporary; /* NULL when there is nothing to rename or remove */
    int descriptor;
    int lock; /* a duplicate, which marks the temporary file as in use after the writing has ended */
};

bool sr_output_fail(const sr_output *output, const char *cause, sr_error *error)
{
    return sr_fail(error, SR_SYSTEM_FAILURE, SR_NOWHERE, "cannot write \"%s\": %s", output->path, cause);
}

/* The name ends in a slash, so a file that is in the way does not pass for the folder. */
static bool make_folder(const char *name)
{
    return (mkdir(name, 0777) == 0 || errno == EEXIST) && access(name, F_OK) == 0;
}

static bool check_confined(const char *path, sr_error *error)
{
    if (!sr_confining_folder())
        return true;
    sr_arena *scratch = sr_arena_new();
    const bool allowed = sr_confinement_allows_writing(sr_path_resolve(scratch, path));
    sr_arena_free(&scratch);
    return allowed || sr_fail(error, SR_BAD_INPUT, SR_NOWHERE,
                              "cannot write \"%s\": the composer writes only within %s", path, sr_confining_folder());
}

bool sr_make_folders(const char *path, sr_error *error)
{
    if (!check_confined(path, error))
        return false;
    char *folder = sr_alloc(strlen(path) + 1, 1);
    bool made = true;
    for (size_t end = 0; path[end] && made; end++) {
        folder[end] = path[end];
        if (path[end] == '/' && !make_folder(folder))
            made = sr_fail(error, SR_SYSTEM_FAILURE, SR_NOWHERE, "cannot make the folder \"%s\" for \"%s\": %s", folder,
                           path, strerror(errno));
    }
    free(folder);
    return made;
}

bool sr_write_all(int descriptor, sr_bytes bytes)
{
    for (size_t done = 0; done < bytes.size;) {
        const ssize_t written = write(descriptor, bytes.data + done, bytes.size - done);
        if (written >= 0)
            done += (size_t)written;
        else if (errno == EAGAIN) /* a parent process may hand down a pipe that does not block */
            poll(&(struct pollfd){.fd = descriptor, .events = POLLOUT}, 1, -1);
        else if (errno != EINTR)
            return false;
    }
    return true;
}

/* Unlike realpath, this also follows a link to a file that does not exist yet. */
static const char *follow_links(sr_arena *arena, const char *path)
{
    for (int i = 0; i < MAX_LINKS; i++) {
        char link[PATH_MAX] = "";
        if (readlink(path, link, sizeof link - 1) < 0)
            break;
        path = sr_path_beside(arena, path, link);
    }
    return path;
}

static void release(void *object)
{
    const sr_output *output = object;
    if (output->descriptor >= 0)
        close(output->descriptor);
    if (output->temporary)
        unlink(output->temporary);
    if (output->lock >= 0)
        close(output->lock);
}

sr_output *sr_output_open(sr_arena *arena, const char *path, sr_error *error)
{
    if (!sr_check_not_input(path, error) || !sr_make_folders(path, error))
        return NULL;
    sr_output *output = sr_arena_alloc(arena, 1, sizeof *output);
    *output = (sr_output){.path = sr_arena_text(arena, path), .descriptor = -1, .lock = -1};

    struct stat old;
    const bool exists = stat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode)) {
        output->descriptor = open(path, O_WRONLY | O_CLOEXEC | O_NOCTTY);
    } else if (exists || errno == ENOENT) {
        output->target = follow_links(arena, path);
        output->lock = sr_temp_file_create(arena, output->target, &output->temporary);
        output->descriptor = output->lock < 0 ? -1 : fcntl(output->lock, F_DUPFD_CLOEXEC, 0);
    }
    if (output->descriptor < 0)
        sr_output_fail(output, strerror(errno), error);
    else if (exists && output->temporary)
        fchmod(output->descriptor, (old.st_mode & ACCESSPERMS) | S_IRUSR | S_IWUSR);
    sr_arena_adopt(arena, output, release);
    return output->descriptor < 0 ? NULL : output;
}

bool sr_output_write(sr_output *output, sr_bytes bytes, sr_error *error)
{
    return sr_write_all(output->descriptor, bytes) || sr_output_fail(output, strerror(errno), error);
}

bool sr_output_write_line(sr_output *output, const char *text, sr_error *error)
{
    return sr_output_write(output, (sr_bytes){(const uint8_t *)text, strlen(text)}, error) &&
           sr_output_write(output, (sr_bytes){(const uint8_t *)"\n", 1}, error);
}

const char *sr_output_working_path(const sr_output *output)
{
    return output->temporary ? output->temporary : output->path;
}

bool sr_output_finish(sr_output *output, sr_error *error)
{
    /* Otherwise a power cut could keep the new name and lose the bytes. */
    if (output->temporary && fdatasync(output->descriptor) != 0 && errno != EINVAL)
        return sr_output_fail(output, strerror(errno), error);
    const int status = close(output->descriptor);
    output->descriptor = -1;
    return status == 0 || sr_output_fail(output, strerror(errno), error);
}

bool sr_output_commit(sr_output *output, sr_error *error)
{
    if (output->temporary && rename(output->temporary, output->target) != 0)
        return sr_output_fail(output, strerror(errno), error);
    output->temporary = NULL;
    return true;
}

bool sr_output_save(const sr_new_file *files, size_t count, sr_error *error)
{
    sr_arena *arena = sr_arena_new();
    sr_output **outputs = (sr_output **)sr_arena_alloc(arena, count, sizeof(sr_output *));
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        outputs[i] = sr_output_open(arena, files[i].path, error);
        ok = outputs[i] && sr_output_write(outputs[i], files[i].bytes, error) && sr_output_finish(outputs[i], error);
    }
    for (size_t i = 0; ok && i < count; i++)
        ok = sr_output_commit(outputs[i], error);
    sr_arena_free(&arena);
    return ok;
}
