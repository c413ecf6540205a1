#include "cli/commands/frames.h"

#include "base/number.h"
#include "cli/options.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    int64_t first, last, step;
} frame_range;

static bool skip(const char **text, char expected)
{
    const bool found = **text == expected;
    *text += found;
    return found;
}

/* A number too large to hold becomes the largest, which lies beyond any clip. */
static bool read_count(const char **text, int64_t *count)
{
    const char *start = *text;
    *text = sr_scan_whole(start, count);
    return *text != start;
}

static bool read_range(const char **text, frame_range *range)
{
    *text += strspn(*text, " ");
    if (!read_count(text, &range->first))
        return false;
    range->last = range->first;
    range->step = 1;
    if (skip(text, '-') && (!read_count(text, &range->last) || (skip(text, 'x') && !read_count(text, &range->step))))
        return false;
    return range->step > 0 && (**text == ',' || **text == '\0');
}

static bool mark_frames(const char *list, int64_t first, int64_t clip_frames, bool *wanted, sr_error *error)
{
    const char *text = list;
    do {
        const char *start = text;
        frame_range range;
        if (!read_range(&text, &range))
            return sr_usage_error(error, "--frames takes a list such as 60-89, 0,30,60 or 0-299x2, not \"%s\"", list);
        const int length = (int)(text - start);
        if (range.last < range.first)
            return sr_usage_error(error, "--frames %.*s runs backwards; put the lower number first", length, start);
        if (range.first < first)
            return sr_usage_error(error, "--frames %.*s comes before the clip, which --first-frame begins at %" PRId64,
                                  length, start, first);
        if (range.last - first >= clip_frames)
            return sr_usage_error(error,
                                  "--frames %.*s goes beyond the clip, whose frames are %" PRId64 "-%" PRId64
                                  "; --duration makes it longer",
                                  length, start, first, first + clip_frames - 1);
        for (int64_t i = 0; i <= (range.last - range.first) / range.step; i++)
            wanted[range.first - first + i * range.step] = true;
    } while (skip(&text, ','));
    return true;
}

bool sr_frames_choose(sr_arena *arena, const char *list, int64_t clip_frames, sr_job *job, sr_error *error)
{
    bool *wanted = sr_alloc((size_t)clip_frames, sizeof *wanted);
    const bool valid = !list || mark_frames(list, job->first_number, clip_frames, wanted, error);
    SR_ARRAY(int64_t) frames = {0};
    for (int64_t frame = 0; valid && frame < clip_frames; frame++)
        if (!list || wanted[frame])
            SR_PUSH(frames, frame);
    free(wanted);
    sr_arena_adopt(arena, frames.items, free);
    job->frames = frames.items;
    job->frame_count = frames.count;
    return valid;
}
