/* A sprite sheet for game engines: its picture, a description of it, or both. */
#include "base/file.h"
#include "base/sequence.h"
#include "media/kind.h"
#include "media/output.h"
#include "media/sheet/canvas.h"
#include "media/sheet/description.h"
#include "media/sink.h"

typedef struct {
    sr_sheet_canvas canvas;
    int count;
    sr_sink *picture;       /* NULL if another output writes it */
    sr_output *description; /* NULL for a picture alone */
} sprite_sink;

static bool lay_out(const char *path, const sr_clip *clip, sr_sheet_layout *layout, sr_error *error)
{
    return sr_sheet_lay_out(&clip->sheet, clip->width, clip->height, clip->frame_count, path, layout, error);
}

static bool check(const char *path, const sr_clip *clip, sr_error *error)
{
    if (sr_is_sequence(path))
        return sr_fail(error, SR_BAD_INPUT, (sr_where){path},
                       "a sprite sheet is one file; leave the frame number out of its name");
    return lay_out(path, clip, &(sr_sheet_layout){0}, error);
}

static void *open_picture(sr_arena *arena, const char *path, const sr_clip *clip, sr_pool *pool, sr_error *error)
{
    sprite_sink *self = sr_arena_alloc(arena, 1, sizeof *self);
    sr_sheet_canvas *canvas = &self->canvas;
    if (!lay_out(path, clip, &canvas->layout, error))
        return NULL;
    sr_clip whole = *clip;
    whole.width = canvas->layout.width;
    whole.height = canvas->layout.height;
    whole.frame_count = 1;
    whole.depth_16 = clip->pixels == SR_SRGB16;
    whole.sheet = (sr_sprite_sheet){0};
    canvas->clip = clip;
    canvas->rgba = sr_arena_alloc(arena, (size_t)whole.width * whole.height, sr_pixel_bytes(clip->pixels));
    self->picture = sr_sink_open_in(arena, path, &whole, pool, error);
    return self->picture ? self : NULL;
}

static void *open_described(sr_sheet_describer *describe, sr_arena *arena, const char *path, const sr_clip *clip,
                            sr_pool *pool, sr_error *error)
{
    sr_output *description = sr_output_open(arena, path, error);
    sr_sheet_layout layout;
    if (!description || !lay_out(path, clip, &layout, error))
        return NULL;
    bool own = false;
    const char *picture = sr_sheet_picture(arena, &clip->sheet, path, &own), *name = sr_path_last_name(path);
    sprite_sink *self = own ? open_picture(arena, picture, clip, pool, error) : sr_arena_alloc(arena, 1, sizeof *self);
    if (!self)
        return NULL;
    self->description = description;
    const sr_sheet_facts facts = {clip, &layout, sr_arena_copy(arena, name, (size_t)(sr_path_extension(name) - name)),
                                  sr_path_last_name(picture)};
    return sr_output_write_line(description, describe(arena, &facts), error) ? self : NULL;
}

static void *open_json(sr_arena *arena, const char *path, const sr_clip *clip, sr_pool *pool, sr_error *error)
{
    return open_described(sr_sheet_json, arena, path, clip, pool, error);
}

static void *open_godot(sr_arena *arena, const char *path, const sr_clip *clip, sr_pool *pool, sr_error *error)
{
    return open_described(sr_sheet_godot, arena, path, clip, pool, error);
}

static bool write_frame(void *state, const sr_frame *frame, sr_error *error)
{
    (void)error;
    sprite_sink *self = state;
    if (self->picture)
        sr_sheet_canvas_put(&self->canvas, self->count++, frame->rgba);
    return true;
}

static bool finish(void *state, sr_error *error)
{
    const sprite_sink *self = state;
    return (!self->picture || (sr_sink_write(self->picture, &(sr_frame){0, self->canvas.rgba}, error) &&
                               sr_sink_finish(self->picture, error))) &&
           (!self->description || sr_output_finish(self->description, error));
}

static bool commit(void *state, sr_error *error)
{
    const sprite_sink *self = state;
    return (!self->picture || sr_sink_commit(self->picture, error)) &&
           (!self->description || sr_output_commit(self->description, error));
}

const sr_sink_kind sr_sink_sprites = {".json", check, open_json, write_frame, finish, commit};
const sr_sink_kind sr_sink_godot = {".tres", check, open_godot, write_frame, finish, commit};
const sr_sink_kind sr_sink_sheet = {NULL, check, open_picture, write_frame, finish, commit};
