#include "cli/batch/segments.h"

#include "base/file.h"
#include "cli/signals.h"
#include "media/parts/join.h"
#include "media/protect.h"
#include "media/sink.h"

#include <dirent.h>
#include <fcntl.h>
#include <libavutil/common.h>
#include <unistd.h>

/* Each segment costs a seek and a key frame, so a long movie has longer ones. */
enum { SEGMENT_SECONDS = 2, MOST_SEGMENTS = 200 };

sr_segments sr_segments_plan(const char *folder, const char *movie, const sr_scene_facts *facts, const sr_job *job,
                             sr_digest render)
{
    const size_t usual = SEGMENT_SECONDS * (size_t)ceil(1 / sr_frame_seconds(facts, 1) - 1e-6);
    const size_t least = (job->frame_count + MOST_SEGMENTS - 1) / MOST_SEGMENTS;
    const sr_part_place whole = {render, .total = (int64_t)job->frame_count};
    return (sr_segments){folder, movie, job, job->part.total ? job->part : whole, FFMAX(usual, least)};
}

const char *sr_segment_path(sr_arena *arena, const sr_segments *segments, size_t first)
{
    return sr_arena_printf(arena, "%s/%zu%s", segments->folder, first / segments->length,
                           sr_path_extension(segments->movie));
}

sr_part_place sr_segment_place(const sr_segments *segments, size_t first)
{
    sr_part_place place = segments->place;
    place.first += (int64_t)first;
    return place;
}

static bool holds_segment(const char *path, const sr_segments *segments, size_t first)
{
    sr_part part;
    return sr_part_read(path, &part, &(sr_error){0}) && sr_digest_equal(part.place.render, segments->place.render) &&
           part.place.first == sr_segment_place(segments, first).first &&
           part.frames == (int64_t)FFMIN(segments->length, segments->job->frame_count - first) &&
           sr_part_verify(path, &(sr_error){0});
}

bool sr_segment_is_finished(sr_arena *arena, const sr_segments *segments, size_t first)
{
    const char *path = sr_segment_path(arena, segments, first);
    const char *matte = sr_sink_companion(arena, path, segments->job->matte, &segments->job->sheet);
    return holds_segment(path, segments, first) && (!matte || holds_segment(matte, segments, first));
}

bool sr_segments_join(sr_arena *arena, const sr_segments *segments, sr_error *error)
{
    const sr_job *job = segments->job;
    const size_t count = (job->frame_count + segments->length - 1) / segments->length;
    const char **parts = sr_arena_alloc(arena, count, sizeof *parts);
    for (size_t i = 0; i < count; i++)
        parts[i] = sr_segment_path(arena, segments, i * segments->length);
    sr_joining joining = {parts, count, segments->movie, job->part.total > 0, sr_signals_caught};
    if (!sr_join(arena, &joining, error))
        return false;
    joining.output = sr_sink_companion(arena, segments->movie, job->matte, &job->sheet);
    for (size_t i = 0; i < count; i++)
        parts[i] = sr_sink_companion(arena, parts[i], job->matte, &job->sheet);
    return !joining.output || sr_join(arena, &joining, error);
}

void sr_segments_remove(sr_arena *arena, const sr_segments *segments)
{
    /* A link in the folder's place must not lead to someone's other files. */
    const int descriptor = open(segments->folder, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    DIR *folder = descriptor < 0 ? NULL : fdopendir(descriptor);
    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (sr_check_not_input(sr_arena_printf(arena, "%s/%s", segments->folder, entry->d_name), &(sr_error){0}))
            unlinkat(descriptor, entry->d_name, 0);
    closedir(folder);
    rmdir(segments->folder);
}
