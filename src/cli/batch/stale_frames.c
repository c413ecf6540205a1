#include "cli/batch/stale_frames.h"

#include "base/file.h"
#include "base/sequence.h"
#include "media/output.h"
#include "media/protect.h"
#include "media/sink.h"

#include <errno.h>
#include <string.h>

/* The tags come early in the header of a PNG and an EXR, as plain text with a NUL after the key. */
enum { HEADER_BYTES = 1024 };

static bool header_holds(const char *path, const char *text, size_t size)
{
    FILE *file = sr_file_open(path, SR_NOWHERE, &(sr_error){0});
    if (!file)
        return false;
    char header[HEADER_BYTES];
    const size_t count = fread(header, 1, sizeof header, file);
    fclose(file);
    return memmem(header, count, text, size) != NULL;
}

static bool is_own_frame(const char *path)
{
    struct stat file;
    return lstat(path, &file) == 0 && S_ISREG(file.st_mode) &&
           header_holds(path, SR_TAG_VERSION, sizeof SR_TAG_VERSION) && sr_check_not_input(path, &(sr_error){0});
}

static bool is_complete(sr_arena *arena, const char *pattern, int64_t frames, const sr_job *job)
{
    const sr_provenance *provenance = &job->provenance;
    bool complete = true;
    for (const sr_tag *tag = provenance->tags; tag < provenance->tags + provenance->tag_count; tag++)
        for (int64_t frame = frames; complete && strcmp(tag->key, SR_TAG_SCENE) == 0 && frame-- > 0;)
            complete = header_holds(sr_sequence_path(arena, pattern, job->first_number + frame), tag->value,
                                    strlen(tag->value));
    return complete;
}

/* A longer number counts only if the tail runs into it: fire20000.png is more likely fire2's frame than fire's. */
static size_t find_tail(sr_arena *arena, const char *pattern, int64_t frames, const char ***tail)
{
    size_t count = 0, found = 0;
    const int64_t *numbers = sr_sequence_list(arena, pattern, &count);
    *tail = sr_arena_alloc(arena, count, sizeof **tail);
    for (size_t i = 0; i < count && (numbers[i] == frames || numbers[i] < sr_sequence_capacity(pattern, frames)); i++) {
        const char *path = numbers[i] >= frames ? sr_sequence_path(arena, pattern, numbers[i]) : NULL;
        if (path && is_own_frame(path)) {
            (*tail)[found++] = path;
            frames = numbers[i] + 1;
        }
    }
    return found;
}

static const char *moved_path(sr_arena *arena, const char *folder, const char *file)
{
    return sr_arena_printf(arena, "%s/%s", folder, sr_path_last_name(file));
}

/* The first in which none of the names is taken. */
static const char *choose_folder(sr_arena *arena, const char *const *files, size_t count)
{
    for (int number = 1;; number++) {
        const char *name = number == 1 ? "stale-frames" : sr_arena_printf(arena, "stale-frames-%d", number);
        const char *folder = sr_path_beside(arena, files[0], name);
        struct stat status;
        bool vacant = lstat(folder, &status) != 0 || S_ISDIR(status.st_mode);
        for (size_t i = 0; vacant && i < count; i++)
            vacant = lstat(moved_path(arena, folder, files[i]), &status) != 0;
        if (vacant)
            return folder;
    }
}

static bool move_tail(sr_arena *arena, const char *const *files, size_t count, sr_error *error)
{
    const char *folder = choose_folder(arena, files, count);
    if (!sr_make_folders(moved_path(arena, folder, files[0]), error))
        return false;
    size_t moved = 0;
    for (size_t i = 0; i < count; i++)
        if (rename(files[i], moved_path(arena, folder, files[i])) == 0)
            moved++;
        else if (errno != ENOENT) /* or another shard, which finished at the same moment, has moved it */
            return sr_fail(error, SR_SYSTEM_FAILURE, SR_NOWHERE,
                           "cannot move \"%s\", an older frame past the clip's end, to \"%s\": %s", files[i], folder,
                           strerror(errno));
    if (moved)
        fprintf(stderr, "sparkreel: moved %zu older frame%s past the clip's end, from \"%s\" on, to \"%s\"\n", moved,
                moved == 1 ? "" : "s", files[0], folder);
    return true;
}

bool sr_stale_frames_move(sr_arena *arena, const sr_job *job, int64_t clip_frames, sr_error *error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < job->output_count; i++) {
        const char *pattern = job->outputs[i], **tail = NULL;
        const size_t count =
            sr_sink_is_sequence(pattern) ? find_tail(arena, pattern, job->first_number + clip_frames, &tail) : 0;
        if (count && (!job->part.total || is_complete(arena, pattern, clip_frames, job)))
            ok = move_tail(arena, tail, count, error);
    }
    return ok;
}
