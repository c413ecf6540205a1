#include "asset/av/stills.h"

#include "asset/av/frame_converter.h"
#include "asset/av/libav.h"
#include "asset/av/linear_picture.h"
#include "asset/image/image.h"
#include "asset/image/png_decoder.h"
#include "asset/image/svg.h"
#include "base/sequence.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Room for the largest picture, as uncompressed floats. */
enum { MAX_FILE_BYTES = 1100 << 20 };

struct sr_stills {
    const sr_footage_facts *facts;
    sr_where where;
    const char **files; /* of each frame; one that is missing has that of the frame before */
    const char *held;   /* the one that was decoded last, or NULL */
    sr_arena *scratch;  /* of that one */
    sr_bytes svg;       /* it is drawn again for each size */
    sr_png_frame png;
    sr_exr exr;
    AVFrame *frame; /* the pixels of any but an EXR */
    sr_frame_converter converter;
};

static void release(void *stills)
{
    sr_stills *self = stills;
    sr_frame_converter_release(&self->converter);
    SR_AVUTIL(av_frame_free)(&self->frame);
    sr_png_frame_release(&self->png);
    free(self->exr.rgba.items);
    sr_arena_free(&self->scratch);
}

bool sr_stills_numbered(const char *path)
{
    return sr_is_sequence(path) && access(path, F_OK) != 0;
}

/* ---- One file ---- */

static bool make_frame(sr_stills *self, int width, int height, bool deep, sr_error *error)
{
    const enum AVPixelFormat format = deep ? AV_PIX_FMT_RGBA64 : AV_PIX_FMT_RGBA;
    AVFrame *frame = self->frame;
    if (frame && frame->width == width && frame->height == height && frame->format == format)
        return true;
    SR_AVUTIL(av_frame_free)(&self->frame);
    if ((frame = self->frame = SR_AVUTIL(av_frame_alloc)())) {
        frame->format = format;
        frame->width = width;
        frame->height = height;
    }
    if (frame && SR_AVUTIL(av_frame_get_buffer)(frame, 0) >= 0)
        return true;
    SR_AVUTIL(av_frame_free)(&self->frame);
    return sr_fail(error, SR_SYSTEM_FAILURE, self->where, "out of memory");
}

static bool keep_image(sr_stills *self, const sr_image *image, sr_error *error)
{
    if (!image || !make_frame(self, image->width, image->height, image->deep, error))
        return false;
    const size_t values = (size_t)image->width * 4;
    for (int y = 0; y < image->height; y++) {
        const uint16_t *from = image->rgba + y * values;
        uint8_t *row = self->frame->data[0] + (ptrdiff_t)y * self->frame->linesize[0];
        if (image->deep)
            memcpy(row, from, values * sizeof *from);
        for (size_t i = 0; !image->deep && i < values; i++)
            row[i] = (uint8_t)(from[i] >> 8);
    }
    return true;
}

static bool keep_png(sr_stills *self, sr_footage_facts *found, sr_error *error)
{
    const sr_png_frame *png = &self->png;
    *found = (sr_footage_facts){.width = png->width, .height = png->height};
    if (!make_frame(self, png->width, png->height, false, error))
        return false;
    const size_t values = (size_t)png->width * 4;
    for (int y = 0; y < png->height; y++)
        memcpy(self->frame->data[0] + (ptrdiff_t)y * self->frame->linesize[0], png->rgba.items + y * values, values);
    return true;
}

static bool decode_exr(sr_stills *self, sr_bytes bytes, const char *path, sr_footage_facts *found, sr_error *error)
{
    sr_exr *exr = &self->exr;
    sr_error cause = {0};
    if (!sr_exr_decode(exr, bytes, path, &cause))
        return sr_fail(error, cause.status, self->where, "%.900s", cause.message);
    *found = (sr_footage_facts){.width = exr->width, .height = exr->height, .deep = true, .linear = true};
    for (size_t i = 0; !self->facts->width && !found->has_alpha && i < (size_t)exr->width * (size_t)exr->height; i++)
        found->has_alpha = exr->rgba.items[4 * i + 3] < 1;
    return sr_image_size_fits(exr->width, exr->height) ||
           sr_fail(error, SR_BAD_INPUT, self->where, "\"%s\" is %dx%d, past the limit of %d pixels a side", path,
                   exr->width, exr->height, SR_MAX_IMAGE_SIDE);
}

static bool decode_bytes(sr_stills *self, sr_bytes bytes, const char *path, sr_footage_facts *found, sr_error *error)
{
    enum { GLANCE = 64 }; /* enough to tell whether an SVG covers its whole area */
    if (sr_exr_recognised(bytes))
        return decode_exr(self, bytes, path, found, error);
    /* The quick way does not tell whether there is alpha, which only the first is asked. */
    if (self->facts->width && sr_png_frame_decode(&self->png, bytes))
        return keep_png(self, found, error);
    const bool vector = sr_svg_recognised(bytes, path);
    const sr_image *image =
        vector ? sr_svg_draw(self->scratch, bytes, (sr_svg_size){GLANCE, GLANCE}, path, self->where, error)
               : sr_image_decode(self->scratch, bytes, path, self->where, error);
    if (!keep_image(self, image, error))
        return false;
    self->svg = vector ? bytes : (sr_bytes){0};
    *found = (sr_footage_facts){.width = vector ? (int)fmaxf(roundf(image->own_width), 1) : image->width,
                                .height = vector ? (int)fmaxf(roundf(image->own_height), 1) : image->height,
                                .has_alpha = image->has_alpha,
                                .deep = image->deep};
    return true;
}

static bool decode(sr_stills *self, const char *path, sr_footage_facts *found, sr_error *error)
{
    self->held = NULL;
    self->svg = (sr_bytes){0};
    sr_arena_free(&self->scratch);
    self->scratch = sr_arena_new();
    struct stat file;
    sr_bytes bytes;
    if (!sr_file_examine(path, &file, self->where, error))
        return false;
    if (file.st_size > MAX_FILE_BYTES)
        return sr_fail(error, SR_BAD_INPUT, self->where, "\"%s\" is larger than the limit of %d MiB", path,
                       MAX_FILE_BYTES >> 20);
    const bool ok = sr_file_read(self->scratch, path, MAX_FILE_BYTES, self->where, &bytes, error) &&
                    decode_bytes(self, bytes, path, found, error);
    if (!self->svg.data)
        sr_arena_free(&self->scratch);
    return ok;
}

/* ---- All of them ---- */

static bool list_files(sr_stills *self, sr_arena *arena, sr_footage_facts *facts, sr_error *error)
{
    size_t count = 0;
    const int64_t *numbers = sr_sequence_list(arena, facts->path, &count);
    if (!count)
        return sr_fail(error, SR_BAD_INPUT, self->where, "no file matches \"%s\"", facts->path);
    const int64_t first = numbers[0], last = numbers[count - 1];
    if (last - first >= SR_MAX_SEQUENCE_FRAMES)
        return sr_fail(error, SR_BAD_INPUT, self->where,
                       "\"%s\" runs from %" PRId64 " to %" PRId64 ", past the limit of %d frames", facts->path, first,
                       last, SR_MAX_SEQUENCE_FRAMES);
    facts->frames = last - first + 1;
    self->files = (const char **)sr_arena_alloc(arena, (size_t)facts->frames, sizeof *self->files);
    for (int64_t i = 0; i < facts->frames; i++) {
        const char *path = sr_sequence_path(arena, facts->path, first + i);
        const bool there = *numbers == first + i;
        numbers += there;
        self->files[i] = there ? path : self->files[i - 1];
        /* This also counts it among the scene's inputs. */
        if (there && !sr_file_examine(path, &(struct stat){0}, self->where, error))
            return false;
        if (!there && !facts->warning)
            facts->warning = sr_arena_printf(
                arena, "\"%s\" lacks %" PRId64 " of its frames, first \"%s\"; the frame before a gap holds",
                facts->path, facts->frames - (int64_t)count, sr_path_last_name(path));
    }
    return true;
}

sr_stills *sr_stills_open(sr_arena *arena, sr_footage_facts *facts, sr_where where, sr_error *error)
{
    sr_stills *self = sr_arena_alloc(arena, 1, sizeof *self);
    *self = (sr_stills){facts, where, &facts->path, .converter = {.name = facts->path, .where = where}};
    sr_arena_adopt(arena, self, release);
    facts->frames = 1;
    facts->numbered = sr_stills_numbered(facts->path);
    sr_footage_facts first = {0};
    if ((facts->numbered && !list_files(self, arena, facts, error)) || !decode(self, self->files[0], &first, error))
        return NULL;
    self->held = self->files[0];
    facts->width = first.width;
    facts->height = first.height;
    facts->has_alpha = first.has_alpha;
    facts->deep = first.deep;
    facts->linear = first.linear;
    return self;
}

static bool hold(sr_stills *self, const char *path, sr_error *error)
{
    const sr_footage_facts *facts = self->facts;
    sr_footage_facts found = {0};
    if (!decode(self, path, &found, error))
        return false;
    if (found.linear != facts->linear)
        return sr_fail(error, SR_BAD_INPUT, self->where, "of \"%s\" and \"%s\", only one is an EXR", self->files[0],
                       path);
    if (found.width != facts->width || found.height != facts->height)
        return sr_fail(error, SR_BAD_INPUT, self->where, "\"%s\" is %dx%d, but \"%s\" is %dx%d", path, found.width,
                       found.height, self->files[0], facts->width, facts->height);
    self->held = path;
    return true;
}

static bool redraw(sr_stills *self, const sr_picture *picture, sr_error *error)
{
    sr_arena *arena = sr_arena_new();
    const bool ok = keep_image(
        self,
        sr_svg_draw(arena, self->svg, (sr_svg_size){picture->width, picture->height}, self->held, self->where, error),
        error);
    sr_arena_free(&arena);
    return ok;
}

bool sr_stills_read(sr_stills *self, int64_t number, const sr_picture *picture, sr_error *error)
{
    if (self->held != self->files[number] && !hold(self, self->files[number], error))
        return false;
    if (self->facts->linear) {
        sr_linear_picture_fill(&self->exr, picture);
        return true;
    }
    const bool drawn = self->frame && self->frame->width == picture->width && self->frame->height == picture->height;
    return (!self->svg.data || drawn || redraw(self, picture, error)) &&
           sr_frame_convert(&self->converter, self->frame, picture, error);
}
