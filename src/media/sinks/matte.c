/* A transparent clip as two opaque MP4s, for editors that read no alpha: the colour, and a matte that is white where
 * the clip is solid. */
#include "base/file.h"
#include "media/encode/alpha_bleed.h"
#include "media/kind.h"
#include "media/sink.h"

#include <string.h>

typedef struct {
    sr_sink *color, *matte;
    sr_alpha_bleed *bleed;
    size_t pixels;
    uint8_t grey[];
} matte_sink;

static const char *companion(sr_arena *arena, const char *path)
{
    const char *extension = sr_path_extension(path);
    return sr_arena_printf(arena, "%.*s-matte%s", (int)(extension - path), path, extension);
}

static sr_clip as_opaque(sr_clip clip)
{
    clip.transparent = clip.matte = false;
    return clip;
}

static bool check(const char *path, const sr_clip *clip, sr_error *error)
{
    if (!clip->transparent)
        return sr_fail(error, SR_BAD_INPUT, SR_NOWHERE,
                       "the matte of an opaque clip would be plain white; add --background transparent to --matte");
    if (clip->depth_10)
        return sr_fail(error, SR_BAD_INPUT, SR_NOWHERE,
                       "a --matte pair has 8 bits; leave out --depth 10, or write a .mov, which has 10 and alpha");
    const sr_clip opaque = as_opaque(*clip);
    sr_arena *scratch = sr_arena_new();
    const bool fits = sr_sink_check(path, &opaque, error) && sr_sink_check(companion(scratch, path), &opaque, error);
    sr_arena_free(&scratch);
    return fits;
}

static void *open_sink(sr_arena *arena, const char *path, const sr_clip *clip, sr_pool *pool, sr_error *error)
{
    const size_t pixels = (size_t)clip->width * clip->height;
    sr_clip opaque = as_opaque(*clip);
    matte_sink *self = sr_arena_alloc(arena, 1, sizeof *self + 4 * pixels);
    *self = (matte_sink){sr_sink_open_in(arena, path, &opaque, pool, error), NULL,
                         sr_alpha_bleed_new(arena, clip, pool), pixels};
    opaque.has_sound = false;
    opaque.part.matte = true;
    self->matte = self->color ? sr_sink_open_in(arena, companion(arena, path), &opaque, pool, error) : NULL;
    return self->matte ? self : NULL;
}

static void alpha_as_grey(uint8_t *restrict grey, const uint8_t *restrict rgba, size_t pixels)
{
    for (size_t i = 0; i < pixels; i++) {
        const uint32_t all_four = rgba[4 * i + 3] * 0x01010101u;
        memcpy(grey + 4 * i, &all_four, sizeof all_four);
    }
}

static bool write_frame(void *state, const sr_frame *frame, sr_error *error)
{
    matte_sink *self = state;
    alpha_as_grey(self->grey, frame->rgba, self->pixels);
    const sr_frame color = sr_alpha_bleed_apply(self->bleed, frame);
    const sr_frame matte = {frame->number, self->grey, .unpredicted = sr_is_clear(frame->rgba, self->pixels)};
    return sr_sink_write(self->color, &color, error) && sr_sink_write(self->matte, &matte, error);
}

static bool write_sound(void *state, const float *stereo, size_t count, sr_error *error)
{
    const matte_sink *self = state;
    return sr_sink_write_sound(self->color, stereo, count, error);
}

static bool finish(void *state, sr_error *error)
{
    const matte_sink *self = state;
    return sr_sink_finish(self->color, error) && sr_sink_finish(self->matte, error);
}

static bool commit(void *state, sr_error *error)
{
    const matte_sink *self = state;
    return sr_sink_commit(self->matte, error) && sr_sink_commit(self->color, error);
}

const sr_sink_kind sr_sink_matte = {
    ".mp4", check, open_sink, write_frame, finish, commit, write_sound, .takes_codec = true, .companion = companion,
};
