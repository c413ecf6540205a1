#include "cli/batch/shard.h"

#include "base/file.h"
#include "base/number.h"
#include "media/output.h"
#include "media/sink.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { MOST_SHARDS = 999999999, LONGEST_CLAIM = sizeof "999999999" };

typedef struct {
    int64_t index, count; /* the index counts from 1 */
    sr_part_place place;
} shard;

static bool parse(const char *text, shard *self, sr_error *error)
{
    const char *slash = sr_scan_whole(text, &self->index);
    return (*slash == '/' && !*sr_scan_whole(slash + 1, &self->count) && self->index >= 1 &&
            self->index <= self->count && self->count <= MOST_SHARDS) ||
           sr_usage_error(error, "--shard takes I/N, such as 2/7, with I from 1 to N, not \"%s\"", text);
}

static int64_t first_frame(const shard *self, int64_t index)
{
    return self->place.total * (index - 1) / self->count;
}

/* Which of this render's shards the file is, or 0 if it is none of them. */
static int64_t shard_in(const shard *self, const char *path)
{
    sr_part part;
    if (!sr_part_read(path, &part, &(sr_error){0}) || !sr_digest_equal(part.place.render, self->place.render))
        return 0;
    const int64_t first = part.place.first,
                  index = (first * self->count + self->place.total - 1) / self->place.total + 1;
    return first == first_frame(self, index) && first + part.frames == first_frame(self, index + 1) ? index : 0;
}

static void give_up(void *claim)
{
    unlink(claim);
}

/* No shard sees the others' commands, so one that wants a name makes a hidden file, which only the first can do. It
 * holds the shard's number, so that the claim outlives a kill and passes to the same shard's next run. */
static bool claim_name(sr_arena *arena, const shard *self, const char *path)
{

    const sr_digest key =
        sr_digest_text(self->place.render, sr_arena_printf(arena, "%d %s", (int)self->count, sr_path_last_name(path)));
    char *claim = sr_arena_text(arena, sr_path_beside(arena, path, sr_arena_printf(arena, ".%s.shard", key.hex)));
    const char *number = sr_arena_printf(arena, "%d\n", (int)self->index);
    const int descriptor = open(claim, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    sr_bytes holder;
    if (descriptor >= 0) {
        sr_write_all(descriptor, (sr_bytes){(const uint8_t *)number, strlen(number)});
        close(descriptor);
    } else if (errno != EEXIST) {
        return true; /* the movie cannot be written either, and that says why */
    } else if (!sr_file_read(arena, claim, LONGEST_CLAIM, SR_NOWHERE, &holder, &(sr_error){0}) ||
               strcmp((const char *)holder.data, number) != 0) {
        return false;
    }
    sr_arena_adopt(arena, claim, give_up);
    return true;
}

static const char *name_movie(sr_arena *arena, const shard *self, const char *path, bool given)
{
    const char *extension = sr_path_extension(path);
    const int digits = snprintf(NULL, 0, "%d", (int)self->count);
    const char *numbered = sr_arena_printf(arena, "%.*s.%0*d-of-%d%s", (int)(extension - path), path, digits,
                                           (int)self->index, (int)self->count, extension);
    if (!given || access(numbered, F_OK) == 0)
        return numbered;
    /* Asked after the claim, which another shard may have just given up on finishing. */
    const bool claimed = claim_name(arena, self, path);
    const int64_t holder = shard_in(self, path);
    return holder == self->index || (claimed && !holder) ? path : numbered;
}

static bool check_divisible(const char *path, sr_error *error)
{
    struct stat file;
    if (sr_sink_is_joinable(path))
        return stat(path, &file) != 0 || S_ISREG(file.st_mode) ||
               sr_usage_error(error, "a shard of a movie must be an ordinary file, and \"%s\" is not", path);
    return strcmp(path, "-") == 0 || sr_sink_is_sequence(path) ||
           sr_usage_error(error,
                          "\"%s\" cannot be made in shards; write a sequence such as f/%%04d.png, or a .mp4, .mov, "
                          ".mkv or .webm",
                          path);
}

bool sr_shard_cut(sr_arena *arena, const sr_arguments *arguments, const sr_render_digest *render_digest, sr_job *job,
                  sr_error *error)
{
    shard self = {.place = {render_digest->movie, .total = (int64_t)job->frame_count}};
    if (!parse(arguments->shard, &self, error))
        return false;
    if (!job->frames)
        return sr_usage_error(error, "--at makes one still, which --shard cannot divide; give one of them");
    if (self.count > self.place.total)
        return sr_usage_error(error, "--shard %s asks for more shards than the %zu frames; use fewer", arguments->shard,
                              job->frame_count);
    for (size_t i = 0; i < job->output_count; i++)
        if (!check_divisible(job->outputs[i], error))
            return false;
    self.place.first = first_frame(&self, self.index);
    job->part = self.place;
    job->frames += self.place.first;
    job->frame_count = (size_t)(first_frame(&self, self.index + 1) - self.place.first);

    const char **outputs = sr_arena_copy(arena, job->outputs, job->output_count * sizeof *outputs);
    job->outputs = outputs;
    for (size_t i = 0; i < job->output_count; i++) {
        if (!sr_sink_is_joinable(outputs[i]))
            continue;
        if (!sr_make_folders(outputs[i], error))
            return false;
        outputs[i] = name_movie(arena, &self, outputs[i], arguments->outputs.count > 0);
    }
    return true;
}
