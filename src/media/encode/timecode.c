#include "media/encode/timecode.h"

#include "base/number.h"

#include <libavutil/timecode.h>
#include <string.h>

enum { HOURS, MINUTES, SECONDS, FRAMES, FIELDS };
enum { MOST_FPS = 255 }; /* QuickTime keeps it in a byte */

static bool split(const char *text, int64_t fields[FIELDS], bool *drops)
{
    for (int i = 0; i < FIELDS; i++) {
        const char *end = sr_scan_whole(text, &fields[i]);
        if (end == text || (i == FRAMES ? *end != '\0' : *end != ':' && *end != ';'))
            return false;
        *drops |= *end == ';';
        text = end + 1;
    }
    return fields[HOURS] < 24 && fields[MINUTES] < 60 && fields[SECONDS] < 60;
}

/* libavutil's own parser takes 00:99:99:99. */
static bool parse(const sr_clip *clip, AVTimecode *timecode, sr_error *error)
{
    const char *text = clip->timecode;
    const double fps = (double)clip->fps_numerator / clip->fps_denominator;
    const int counted = (int)(fps + 0.5);
    int64_t fields[FIELDS] = {0};
    bool drops = false;
    const sr_where where = {"--timecode"};
    if (!split(text, fields, &drops))
        return sr_fail(error, SR_BAD_INPUT, where,
                       "\"%s\" is not a timecode; write 01:00:00:00, or '01:00:00;00' for drop-frame", text);
    if (counted < 1 || counted > MOST_FPS)
        return sr_fail(error, SR_BAD_INPUT, where, "a timecode counts 1 to %d frames a second, not %g", MOST_FPS, fps);
    if (fields[FRAMES] >= counted)
        return sr_fail(error, SR_BAD_INPUT, where, "at %g fps a second's frames are 00 to %02d, so there is no %s", fps,
                       counted - 1, text);
    if (drops && (clip->fps_denominator != 1001 || counted % 30))
        return sr_fail(error, SR_BAD_INPUT, where, "drop-frame is for 29.97 and 59.94 fps; at %g write : in place of ;",
                       fps);
    if (drops && fields[MINUTES] % 10 && !fields[SECONDS] && fields[FRAMES] < counted / 15)
        return sr_fail(error, SR_BAD_INPUT, where, "drop-frame skips %s; that minute begins at frame %02d", text,
                       counted / 15);
    return av_timecode_init_from_components(timecode, (AVRational){clip->fps_numerator, clip->fps_denominator},
                                            AV_TIMECODE_FLAG_24HOURSMAX | (drops ? AV_TIMECODE_FLAG_DROPFRAME : 0),
                                            (int)fields[HOURS], (int)fields[MINUTES], (int)fields[SECONDS],
                                            (int)fields[FRAMES], NULL) == 0 ||
           sr_fail(error, SR_BAD_INPUT, where, "this system's FFmpeg has no timecode for %g fps", fps);
}

bool sr_timecode_check(const sr_clip *clip, sr_error *error)
{
    return !clip->timecode || parse(clip, &(AVTimecode){0}, error);
}

const char *sr_timecode_start(sr_arena *arena, const sr_clip *clip)
{
    AVTimecode timecode;
    if (!clip->timecode || !parse(clip, &timecode, &(sr_error){0}))
        return NULL;
    return av_timecode_make_string(&timecode, sr_arena_alloc(arena, AV_TIMECODE_STR_SIZE, 1), (int)clip->first_frame);
}
