#include "media/sink.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/sequence.h"
#include "media/encode/image_file.h"
#include "media/encode/timecode.h"
#include "media/kind.h"

#include <libavutil/avstring.h>
#include <string.h>

static const sr_sink_kind *const file_kinds[] = {&sr_sink_mp4,  &sr_sink_mov, &sr_sink_mkv,     &sr_sink_exr,
                                                 &sr_sink_png,  &sr_sink_wav, &sr_sink_webm,    &sr_sink_gif,
                                                 &sr_sink_apng, &sr_sink_tga, &sr_sink_sprites, &sr_sink_godot};

const char *sr_sink_extension(size_t index)
{
    return index < SR_COUNT(file_kinds) ? file_kinds[index]->extension : NULL;
}

struct sr_sink {
    sr_arena *arena;
    const sr_sink_kind *kind;
    void *state;
    bool takes_sound;
    sr_clip clip;
};

static bool refuse_unknown(const char *path, const sr_clip *clip, sr_error *error)
{
    (void)clip;
    char known[128] = "";
    for (size_t i = 0; i < SR_COUNT(file_kinds); i++) {
        const char *separator = i + 1 < SR_COUNT(file_kinds) ? ", " : " or ";
        av_strlcatf(known, sizeof known, "%s%s", i ? separator : "", file_kinds[i]->extension);
    }
    return sr_fail(error, SR_BAD_INPUT, SR_NOWHERE,
                   "unknown output format for \"%s\"; end the name in %s, or use - for raw RGBA on standard output",
                   path, known);
}

/* An unknown format is a kind that takes nothing, and fails its check. */
static const sr_sink_kind *find_kind(const char *path)
{
    static const sr_sink_kind unknown = {.check = refuse_unknown};
    for (size_t i = 0; i < SR_COUNT(file_kinds); i++)
        if (sr_path_has_extension(path, file_kinds[i]->extension))
            return file_kinds[i];
    return strcmp(path, "-") == 0 ? &sr_sink_raw : &unknown;
}

bool sr_sink_takes_matte(const char *path)
{
    return find_kind(path) == &sr_sink_mp4;
}

static bool is_still(const sr_sink_kind *kind)
{
    return kind->image && !kind->image->animated;
}

static bool is_description(const sr_sink_kind *kind)
{
    return kind == &sr_sink_sprites || kind == &sr_sink_godot;
}

static const sr_sink_kind *choose_kind(const char *path, bool matte, const sr_sprite_sheet *sheet)
{
    if (sheet->columns && is_still(find_kind(path)) && !sr_is_sequence(path))
        return &sr_sink_sheet;
    return matte && sr_sink_takes_matte(path) ? &sr_sink_matte : find_kind(path);
}

bool sr_sink_takes_codec(const char *path)
{
    return find_kind(path)->takes_codec;
}

bool sr_sink_drops_alpha(const char *path, const sr_clip *clip)
{
    const sr_sink_kind *kind = choose_kind(path, clip->matte, &clip->sheet);
    return kind->drops_alpha && kind->drops_alpha(clip);
}

bool sr_sink_is_joinable(const char *path)
{
    const sr_sink_kind *kind = find_kind(path);
    return kind->write && kind->write_sound;
}

bool sr_sink_is_sequence(const char *path)
{
    return is_still(find_kind(path)) && sr_is_sequence(path);
}

bool sr_sink_is_sheet(const char *path, const sr_sprite_sheet *sheet)
{
    const sr_sink_kind *kind = choose_kind(path, false, sheet);
    return kind == &sr_sink_sheet || is_description(kind);
}

const char *sr_sink_companion(sr_arena *arena, const char *path, bool matte, const sr_sprite_sheet *sheet)
{
    const sr_sink_kind *kind = choose_kind(path, matte, sheet);
    if (is_description(kind)) {
        bool own = false;
        const char *picture = sr_sheet_picture(arena, sheet, path, &own);
        return own ? picture : NULL;
    }
    return kind->companion ? kind->companion(arena, path) : NULL;
}

bool sr_sink_check(const char *path, const sr_clip *clip, sr_error *error)
{
    const sr_sink_kind *kind = choose_kind(path, clip->matte, &clip->sheet);
    return (!kind->check || kind->check(path, clip, error)) &&
           (!sr_sink_is_joinable(path) || sr_timecode_check(clip, error));
}

bool sr_sink_takes_frames(const char *path)
{
    return find_kind(path)->write;
}

bool sr_sink_takes_sound(const char *path, const sr_clip *clip)
{
    const sr_sink_kind *kind = find_kind(path);
    return kind->write_sound && (clip->has_sound || !kind->write);
}

sr_pixels sr_sink_pixels_for(const char *path, const sr_clip *clip)
{
    const sr_sink_kind *kind = is_description(find_kind(path)) && clip->sheet.columns ? &sr_sink_png : find_kind(path);
    if (kind->takes_codec && clip->depth_10)
        return SR_SRGB16;
    if (clip->data && kind->pixels == SR_LINEAR_HALF)
        return SR_LINEAR_FLOAT;
    return clip->depth_16 ? kind->pixels_at_depth_16 : kind->pixels;
}

sr_sink *sr_sink_open_in(sr_arena *arena, const char *path, const sr_clip *clip, sr_pool *pool, sr_error *error)
{
    if (!sr_sink_check(path, clip, error))
        return NULL;
    const sr_sink_kind *kind = choose_kind(path, clip->matte, &clip->sheet);
    sr_sink *sink = sr_arena_alloc(arena, 1, sizeof *sink);
    *sink = (sr_sink){arena, kind, NULL, sr_sink_takes_sound(path, clip), *clip};
    sink->clip.pixels = sr_sink_pixels_for(path, clip);
    sink->state = kind->image ? sr_image_file_open(arena, path, *kind->image, &sink->clip, pool, error)
                              : kind->open(arena, path, &sink->clip, pool, error);
    return sink->state ? sink : NULL;
}

sr_sink *sr_sink_open(const char *path, const sr_clip *clip, sr_pool *pool, sr_error *error)
{
    sr_arena *arena = sr_arena_new();
    sr_sink *sink = sr_sink_open_in(arena, path, clip, pool, error);
    if (!sink)
        sr_arena_free(&arena);
    return sink;
}

sr_pixels sr_sink_pixels(const sr_sink *sink)
{
    return sink->clip.pixels;
}

bool sr_sink_write(sr_sink *sink, const sr_frame *frame, sr_error *error)
{
    return !sink->kind->write || sink->kind->write(sink->state, frame, error);
}

bool sr_sink_write_sound(sr_sink *sink, const float *stereo, size_t count, sr_error *error)
{
    return !sink->takes_sound || sink->kind->write_sound(sink->state, stereo, count, error);
}

bool sr_sink_finish(sr_sink *sink, sr_error *error)
{
    return !sink->kind->finish || sink->kind->finish(sink->state, error);
}

bool sr_sink_commit(sr_sink *sink, sr_error *error)
{
    return !sink->kind->commit || sink->kind->commit(sink->state, error);
}

void sr_sink_close(sr_sink **sink)
{
    sr_arena *arena = *sink ? (*sink)->arena : NULL;
    sr_arena_free(&arena);
    *sink = NULL;
}

bool sr_sink_save(const char *path, const sr_clip *clip, const sr_frame *frame, sr_pool *pool, sr_error *error)
{
    sr_sink *sink = sr_sink_open(path, clip, pool, error);
    const bool saved =
        sink && sr_sink_write(sink, frame, error) && sr_sink_finish(sink, error) && sr_sink_commit(sink, error);
    sr_sink_close(&sink);
    return saved;
}
