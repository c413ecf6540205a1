/* A sprite sheet for game engines: NAME.png, and NAME.json in the "hash" layout of TexturePacker and Aseprite. Frames
 * lie untrimmed on an even grid, so an engine that reads no JSON can cut the sheet by columns and rows. */
#include "base/file.h"
#include "base/json.h"
#include "base/maths.h"
#include "base/sequence.h"
#include "media/encode/dilate.h"
#include "media/kind.h"
#include "media/output.h"
#include "media/sink.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_SIDE = 8192, MOST_FRAMES = 65536 };

typedef struct {
    sr_arena *arena;
    sr_output *json;
    sr_sink *image;
    const char *image_name, *stem;
    sr_clip clip, sheet;
    int columns, count;
    uint8_t *rgba;
} sprite_sink;

static const char *companion(sr_arena *arena, const char *path)
{
    return sr_arena_printf(arena, "%.*s.png", (int)(sr_path_extension(path) - path), path);
}

static int64_t rows_for(const sr_clip *clip, int columns)
{
    return (clip->frame_count + columns - 1) / columns;
}

/* The grid with the shortest long side, since that is what limits a texture. 0 if none fits. */
static int choose_columns(const sr_clip *clip)
{
    int best = 0;
    int64_t best_side = LONGEST_SIDE + 1;
    for (int columns = 1; columns <= clip->frame_count && columns * clip->width < best_side; columns++) {
        const int64_t width = (int64_t)columns * clip->width, height = rows_for(clip, columns) * clip->height;
        if (height < best_side) {
            best = columns;
            best_side = width > height ? width : height;
        }
    }
    return best;
}

static bool check(const char *path, const sr_clip *clip, sr_error *error)
{
    const sr_where where = {.file = path};
    if (sr_is_sequence(path))
        return sr_fail(error, SR_BAD_INPUT, where,
                       "a sprite sheet is one file; leave the frame number out of its name");
    return (clip->frame_count <= MOST_FRAMES && choose_columns(clip)) ||
           sr_fail(error, SR_BAD_INPUT, where,
                   "%" PRId64 " frames of %dx%d do not fit a sprite sheet, which is at most %d pixels a side and %d "
                   "frames; use a smaller --size, such as 256x256, or a lower --fps or --duration",
                   clip->frame_count, clip->width, clip->height, LONGEST_SIDE, MOST_FRAMES);
}

static void *open_sink(sr_arena *arena, const char *path, const sr_clip *clip, sr_pool *pool, sr_error *error)
{
    const char *image_path = companion(arena, path), *name = sr_path_last_name(image_path);
    const int columns = sr_max_int(choose_columns(clip), 1);
    const sr_clip sheet = {columns * clip->width,
                           (int)rows_for(clip, columns) * clip->height,
                           .frame_count = 1,
                           .transparent = clip->transparent,
                           .premultiplied = clip->premultiplied,
                           .provenance = clip->provenance};
    sprite_sink *self = sr_arena_alloc(arena, 1, sizeof *self);
    *self = (sprite_sink){arena,
                          sr_output_open(arena, path, error),
                          NULL,
                          name,
                          sr_arena_copy(arena, name, strlen(name) - strlen(".png")),
                          *clip,
                          sheet,
                          columns,
                          .rgba = sr_arena_alloc(arena, (size_t)sheet.width * sheet.height, 4)};
    self->image = self->json ? sr_sink_open_in(arena, image_path, &sheet, pool, error) : NULL;
    return self->image ? self : NULL;
}

static bool write_frame(void *state, const sr_frame *frame, sr_error *error)
{
    (void)error;
    sprite_sink *self = state;
    const size_t row_bytes = 4 * (size_t)self->clip.width, stride = row_bytes * self->columns;
    const div_t cell = div(self->count++, self->columns);
    uint8_t *corner = self->rgba + stride * self->clip.height * cell.quot + row_bytes * cell.rem;
    for (int y = 0; y < self->clip.height; y++)
        memcpy(corner + y * stride, frame->rgba + y * row_bytes, row_bytes);
    if (self->clip.transparent && !self->clip.premultiplied)
        sr_dilate_colors(corner, self->clip.width, self->clip.height, stride);
    return true;
}

static json_t *meta_json(const sprite_sink *self)
{
    const sr_clip *clip = &self->clip;
    json_t *meta = sr_json_pack("{ss so ss s{si si} ss si si so sb s[{so si si ss}]}", "app", "sparkreel", "image",
                                sr_json_text(self->image_name), "format", clip->transparent ? "RGBA8888" : "RGB888",
                                "size", "w", self->sheet.width, "h", self->sheet.height, "scale", "1", "columns",
                                self->columns, "rows", self->sheet.height / clip->height, "fps",
                                sr_json_rounded("%.9g", (double)clip->fps_numerator / clip->fps_denominator),
                                "premultipliedAlpha", clip->premultiplied, "frameTags", "name",
                                sr_json_text(self->stem), "from", 0, "to", self->count - 1, "direction", "forward");
    for (size_t i = 0; i < clip->provenance.tag_count; i++)
        sr_json_add(meta, clip->provenance.tags[i].key, sr_json_text(clip->provenance.tags[i].value));
    return meta;
}

static bool write_description(const sprite_sink *self, sr_error *error)
{
    const int width = self->clip.width, height = self->clip.height, digits = self->count > 10000 ? 5 : 4;
    const double milliseconds = 1000.0 * self->clip.fps_denominator / self->clip.fps_numerator;
    json_t *frames = sr_json_pack("{}"), *names = sr_json_pack("[]"), *animations = sr_json_pack("{}");
    json_t *untrimmed = sr_json_pack("{si si si si}", "x", 0, "y", 0, "w", width, "h", height);
    json_t *size = sr_json_pack("{si si}", "w", width, "h", height);
    for (int i = 0; i < self->count; i++) {
        const char *name = sr_arena_printf(self->arena, "%s_%0*d", self->stem, digits, i);
        const json_int_t duration = llround((i + 1) * milliseconds) - llround(i * milliseconds);
        sr_json_add(names, NULL, sr_json_text(name));
        sr_json_add(frames, name,
                    sr_json_pack("{s{si si si si} sb sb sO sO sI}", "frame", "x", i % self->columns * width, "y",
                                 i / self->columns * height, "w", width, "h", height, "rotated", false, "trimmed",
                                 false, "spriteSourceSize", untrimmed, "sourceSize", size, "duration", duration));
    }
    json_decref(untrimmed);
    json_decref(size);
    sr_json_add(animations, self->stem, names);
    json_t *description =
        sr_json_pack("{so so so}", "frames", frames, "animations", animations, "meta", meta_json(self));
    return sr_output_write_line(self->json, sr_json_dump(self->arena, description, SR_JSON_INDENTED), error);
}

static bool finish(void *state, sr_error *error)
{
    const sprite_sink *self = state;
    return sr_sink_write(self->image, &(sr_frame){0, self->rgba}, error) && sr_sink_finish(self->image, error) &&
           write_description(self, error) && sr_output_finish(self->json, error);
}

static bool commit(void *state, sr_error *error)
{
    const sprite_sink *self = state;
    return sr_sink_commit(self->image, error) && sr_output_commit(self->json, error);
}

const sr_sink_kind sr_sink_sprites = {".json", check, open_sink, write_frame, finish, commit, .companion = companion};
