/* H.264 and AAC in MP4: the movie that plays everywhere. */
#include "base/text.h"
#include "media/kind.h"
#include "media/movie.h"
#include "media/yuv.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

enum { DEFAULT_CRF = 18, MAX_CRF = 51 };

static const char *const codecs[] = {"h264", "libx264", NULL};
static const char *const presets[] = {"ultrafast", "superfast", "veryfast", "faster",  "fast", "medium",
                                      "slow",      "slower",    "veryslow", "placebo", NULL};

static bool check_choice(const char *option, const char *chosen, const char *const *names, sr_error *error)
{
    if (!chosen)
        return true;
    sr_suggestion suggestion = {.typed = chosen};
    char known[128] = "";
    for (const char *const *name = names; *name; name++) {
        if (strcasecmp(chosen, *name) == 0)
            return true;
        sr_suggest(&suggestion, *name);
        const size_t used = strlen(known);
        snprintf(known + used, sizeof known - used, "%s%s", used ? ", " : "", *name);
    }
    return sr_fail(error, SR_BAD_INPUT, SR_NOWHERE, "unknown %s \"%s\" for MP4, which takes %s%s", option, chosen,
                   known, sr_suggestion_hint(&suggestion));
}

static bool check(const char *path, const sr_clip *clip, sr_error *error)
{
    const sr_where where = {.file = path};
    if (clip->transparent)
        return sr_fail(error, SR_BAD_INPUT, where,
                       "MP4 cannot hold a transparent background; write a PNG sequence, such as -o frames/%%04d.png, "
                       "or choose a --background colour");
    if (clip->width % 2 || clip->height % 2)
        return sr_fail(error, SR_BAD_INPUT, where,
                       "MP4 needs an even width and height, not %dx%d; use --size %dx%d, or write a PNG sequence",
                       clip->width, clip->height, FFMAX(clip->width & ~1, 2), FFMAX(clip->height & ~1, 2));
    struct stat file;
    if (stat(path, &file) == 0 && S_ISFIFO(file.st_mode))
        return sr_fail(error, SR_BAD_INPUT, where,
                       "MP4 cannot be written to a pipe; name an ordinary file, or use -o - for raw frames");
    if (clip->crf > MAX_CRF)
        return sr_fail(error, SR_BAD_INPUT, SR_NOWHERE, "--crf %d is out of range; H.264 takes 0 (best) to %d",
                       clip->crf, MAX_CRF);
    return check_choice("--codec", clip->codec, codecs, error) &&
           check_choice("--preset", clip->preset, presets, error);
}

static void *open_sink(const char *path, const sr_clip *clip, sr_pool *pool, sr_error *error)
{
    /* A constant rate factor and no bit-rate cap: with threads, a cap gives other bytes on every run. */
    char options[128];
    snprintf(options, sizeof options, "preset=%s,crf=%d,x264-params=cpu-independent=1",
             clip->preset ? clip->preset : "veryfast", clip->crf < 0 ? DEFAULT_CRF : clip->crf);
    const sr_movie_format format = {
        .muxer = "mp4",
        .muxer_options = "movflags=+faststart+write_colr",
        .encoder = "libx264",
        .encoder_options = options,
        .pixels = AV_PIX_FMT_YUV420P,
        .chroma_location = AVCHROMA_LOC_LEFT,
        .convert = sr_rgba_to_yuv420,
        .sound_encoder = "aac",
        .sound_options = "b=256k,aac_coder=fast",
    };
    return sr_movie_open(path, &format, clip, pool, error);
}

const sr_sink_kind sr_sink_mp4 = {
    ".mp4", check, open_sink, sr_movie_write, sr_movie_finish, sr_movie_commit, sr_movie_close, sr_movie_write_sound,
};
