/* A sprite sheet for game engines: NAME.png, and NAME.json in the "hash" layout of TexturePacker and Aseprite. Frames
 * lie untrimmed on an even grid, so an engine that reads no JSON can cut the sheet by columns and rows. */
#include "base/file.h"
#include "base/json.h"
#include "base/maths.h"
#include "base/printout.h"
#include "media/encode/bleed.h"
#include "media/kind.h"
#include "media/output.h"
#include "media/sequence.h"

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

static void close_sink(void *state)
{
    sprite_sink *self = state;
    sr_sink_close(&self->image);
    sr_output_close(&self->json);
    sr_arena *arena = self->arena;
    sr_arena_free(&arena);
}

static void *open_sink(const char *path, const sr_clip *clip, sr_pool *pool, sr_error *error)
{
    sr_arena *arena = sr_arena_new();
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
                          sr_output_open(path, error),
                          NULL,
                          name,
                          sr_arena_copy(arena, name, strlen(name) - strlen(".png")),
                          *clip,
                          sheet,
                          columns,
                          .rgba = sr_arena_alloc(arena, (size_t)sheet.width * sheet.height, 4)};
    if (self->json)
        self->image = sr_sink_open(image_path, &sheet, pool, error);
    if (self->image)
        return self;
    close_sink(self);
    return NULL;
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

static void print_name(FILE *file, const sprite_sink *self, int index)
{
    const int digits = self->count > 10000 ? 5 : 4;
    sr_print_json_string(file, sr_arena_printf(self->arena, "%s_%0*d", self->stem, digits, index));
}

static void print_frame(FILE *file, const sprite_sink *self, int index)
{
    const int width = self->clip.width, height = self->clip.height;
    const double milliseconds = 1000.0 * self->clip.fps_denominator / self->clip.fps_numerator;
    fputs(index ? ",\n    " : "\n    ", file);
    print_name(file, self, index);
    fprintf(file,
            ": {\"frame\": {\"x\": %d, \"y\": %d, \"w\": %d, \"h\": %d}, \"rotated\": false, \"trimmed\": false, "
            "\"spriteSourceSize\": {\"x\": 0, \"y\": 0, \"w\": %d, \"h\": %d}, \"sourceSize\": {\"w\": %d, \"h\": %d}, "
            "\"duration\": %lld}",
            index % self->columns * width, index / self->columns * height, width, height, width, height, width, height,
            llround((index + 1) * milliseconds) - llround(index * milliseconds));
}

static void print_meta(FILE *file, const sprite_sink *self)
{
    const sr_clip *clip = &self->clip;
    fputs("    \"app\": \"sparkreel\",\n    \"image\": ", file);
    sr_print_json_string(file, self->image_name);
    fprintf(file,
            ",\n    \"format\": \"%s\",\n    \"size\": {\"w\": %d, \"h\": %d},\n    \"scale\": \"1\",\n"
            "    \"columns\": %d,\n    \"rows\": %d,\n    \"fps\": %.9g,\n    \"premultipliedAlpha\": %s,\n"
            "    \"frameTags\": [{\"name\": ",
            clip->transparent ? "RGBA8888" : "RGB888", self->sheet.width, self->sheet.height, self->columns,
            self->sheet.height / clip->height, (double)clip->fps_numerator / clip->fps_denominator,
            clip->premultiplied ? "true" : "false");
    sr_print_json_string(file, self->stem);
    fprintf(file, ", \"from\": 0, \"to\": %d, \"direction\": \"forward\"}]", self->count - 1);
    for (size_t i = 0; i < clip->provenance.tag_count; i++) {
        fputs(",\n    ", file);
        sr_print_json_string(file, clip->provenance.tags[i].key);
        fputs(": ", file);
        sr_print_json_string(file, clip->provenance.tags[i].value);
    }
}

static void print_description(FILE *file, const sprite_sink *self)
{
    fputs("{\n  \"frames\": {", file);
    for (int i = 0; i < self->count; i++)
        print_frame(file, self, i);
    fputs("\n  },\n  \"animations\": {", file);
    sr_print_json_string(file, self->stem);
    fputs(": [", file);
    for (int i = 0; i < self->count; i++) {
        fputs(i ? ", " : "", file);
        print_name(file, self, i);
    }
    fputs("]},\n  \"meta\": {\n", file);
    print_meta(file, self);
    fputs("\n  }\n}\n", file);
}

static bool write_description(const sprite_sink *self, sr_error *error)
{
    sr_printout json;
    print_description(sr_printout_open(&json), self);
    return sr_output_write(self->json, sr_printout_close(&json, self->arena), error);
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

const sr_sink_kind sr_sink_sprites = {".json", check,  open_sink,  write_frame,
                                      finish,  commit, close_sink, .companion = companion};
