/* librsvg gets the bytes and no address, so it follows no reference but a data: one. It runs in a child, since a few
 * lines of filters can take any amount of time and memory. */
#include "asset/image/svg.h"

#include "asset/child.h"
#include "asset/image/size_limits.h"
#include "base/lazy.h"
#include "base/utf8.h"

#include <librsvg/rsvg.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Cairo's functions are found through it. */
#define RSVG_FILE "librsvg-2.so.2"
#define RSVG(name) SR_LAZY(RSVG_FILE, name)

enum { FINE_PIXELS = 2160 * 2160, FINE_SIDE = 4096, CSS_DPI = 96, MOST_GIB = 4 };

/* The child sends this and then, unless it holds an error, Cairo's premultiplied pixels. */
typedef struct {
    sr_error error;
    double own_width, own_height;
    int width, height;
} svg_header;

typedef struct {
    sr_arena *arena;
    sr_bytes bytes;
    svg_header header;
    double pixels; /* for one with no size */
    sr_image *image;
} svg_job;

bool sr_svg_recognised(sr_bytes start, const char *name)
{
    if (start.size >= 2 && memcmp(start.data, "\x1f\x8b", 2) == 0)
        return name && sr_path_has_extension(name, ".svgz .svg");
    if (start.size >= 4 && (memcmp(start.data, "\xff\xfe<", 4) == 0 || memcmp(start.data, "\xfe\xff\0<", 4) == 0))
        return true;
    start = sr_without_bom(start);
    size_t at = 0;
    while (at < start.size && start.data[at] && strchr(" \t\r\n", start.data[at]))
        at++;
    return at + 1 < start.size && start.data[at] == '<' && start.data[at + 1] > ' ';
}

/* ---- The child, which ends without freeing anything ---- */

static bool refuse(svg_header *header, const char *cause)
{
    return sr_fail(&header->error, SR_BAD_INPUT, SR_NOWHERE, "is a damaged or unsupported SVG image: %.*s",
                   (int)strcspn(cause, "\n"), cause);
}

/* The size that it states, or else that of its view box, or else as far as its ink reaches. */
static bool measure(RsvgHandle *handle, svg_header *header)
{
    double *width = &header->own_width, *height = &header->own_height;
    if (!RSVG(rsvg_handle_get_intrinsic_size_in_pixels)(handle, width, height)) {
        gboolean boxed = FALSE;
        RsvgRectangle box = {0};
        RSVG(rsvg_handle_get_intrinsic_dimensions)(handle, NULL, NULL, NULL, NULL, &boxed, &box);
        if (!boxed)
            RSVG(rsvg_handle_get_geometry_for_layer)(handle, NULL, &(RsvgRectangle){0, 0, 300, 150}, &box, NULL, NULL);
        /* A view box's units may be of any size. */
        const double scale = boxed ? fmin(FINE_SIDE / fmax(box.width, box.height), 1) : 1;
        *width = (box.width + (boxed ? 0 : box.x)) * scale;
        *height = (box.height + (boxed ? 0 : box.y)) * scale;
    }
    if (!(*width > 0 && *height > 0))
        return refuse(header, "it has no size; give it a viewBox");
    return (fmax(*width, *height) <= SR_MAX_IMAGE_SIDE && *width * *height <= SR_MAX_IMAGE_PIXELS) ||
           sr_fail(&header->error, SR_BAD_INPUT, SR_NOWHERE,
                   "is %.9gx%.9g, past the limit of %d pixels a side and %d megapixels; give it a smaller width and "
                   "height",
                   *width, *height, SR_MAX_IMAGE_SIDE, SR_MAX_IMAGE_PIXELS >> 20);
}

static const uint8_t *paint(sr_bytes bytes, double fine_pixels, svg_header *header)
{
    GError *fault = NULL;
    RsvgHandle *handle = RSVG(rsvg_handle_new_from_data)(bytes.data, bytes.size, &fault);
    if (!handle) {
        refuse(header, fault ? fault->message : "it cannot be parsed");
        return NULL;
    }
    RSVG(rsvg_handle_set_dpi)(handle, CSS_DPI);
    if (!measure(handle, header))
        return NULL;
    const double width = header->own_width, height = header->own_height;
    if (!header->width) {
        const double scale = fmin(sqrt(fine_pixels / (width * height)), FINE_SIDE / fmax(width, height));
        header->width = (int)fmax(round(width * scale), 1);
        header->height = (int)fmax(round(height * scale), 1);
    }
    uint8_t *pixels = sr_alloc((size_t)header->width * (size_t)header->height, 4);
    cairo_t *cairo = RSVG(cairo_create)(RSVG(cairo_image_surface_create_for_data)(
        pixels, CAIRO_FORMAT_ARGB32, header->width, header->height, header->width * 4));
    RSVG(cairo_scale)(cairo, header->width / width, header->height / height);
    if (!RSVG(rsvg_handle_render_document)(handle, cairo, &(RsvgRectangle){0, 0, width, height}, &fault))
        refuse(header, fault ? fault->message : "it cannot be drawn");
    RSVG(cairo_surface_flush)(RSVG(cairo_get_target)(cairo));
    return pixels;
}

static void send_pixels(void *context, FILE *out)
{
    svg_job *job = context;
    const uint8_t *pixels = paint(job->bytes, job->pixels, &job->header);
    fwrite(&job->header, sizeof job->header, 1, out);
    if (pixels && job->header.error.status == SR_OK)
        fwrite(pixels, (size_t)job->header.width * 4, (size_t)job->header.height, out);
}

/* ---- The parent ---- */

static void receive_pixels(void *context, FILE *in)
{
    svg_job *job = context;
    svg_header header;
    if (fread(&header, sizeof header, 1, in) != 1)
        return;
    job->header.error = header.error;
    if (header.error.status != SR_OK)
        return;
    const size_t width = (size_t)header.width;
    uint32_t *row = sr_arena_alloc(job->arena, width, sizeof *row), solid = UINT8_MAX;
    uint16_t *rgba = sr_arena_alloc(job->arena, width * (size_t)header.height, 4 * sizeof *rgba), *pixel = rgba;
    for (int y = 0; y < header.height; y++) {
        if (fread(row, sizeof *row, width, in) != width)
            return;
        for (size_t x = 0; x < width; x++, pixel += 4) {
            const uint32_t alpha = row[x] >> 24;
            for (int channel = 0; channel < 3 && alpha; channel++) {
                const uint32_t value = row[x] >> (16 - 8 * channel) & UINT8_MAX;
                pixel[channel] = (uint16_t)(257 * (value >= alpha       ? UINT8_MAX
                                                   : alpha == UINT8_MAX ? value
                                                                        : (value * UINT8_MAX + alpha / 2) / alpha));
            }
            pixel[3] = (uint16_t)(257 * alpha);
            solid &= alpha;
        }
    }
    job->image = sr_arena_alloc(job->arena, 1, sizeof *job->image);
    *job->image = (sr_image){header.width,
                             header.height,
                             solid != UINT8_MAX,
                             rgba,
                             job->image,
                             .own_width = (float)header.own_width,
                             .own_height = (float)header.own_height};
}

const sr_image *sr_svg_draw(sr_arena *arena, sr_bytes bytes, sr_svg_size size, const char *name, sr_where where,
                            sr_error *error)
{
    if (bytes.size > SR_MAX_SVG_BYTES)
        return sr_fail_null(error, SR_BAD_INPUT, where, "\"%s\" is larger than the limit of %d MiB for an SVG", name,
                            SR_MAX_SVG_BYTES >> 20);
    sr_error missing = {0};
    if (!sr_lazy_load(RSVG_FILE, &missing))
        return sr_fail_null(error, SR_SYSTEM_FAILURE, where, "\"%s\" needs librsvg 2.52 or later: %.600s", name,
                            missing.message);
    svg_job job = {arena, bytes, {.width = size.width, .height = size.height}, FINE_PIXELS / fmax(size.one_of, 1)};
    const char *failure = sr_child_run(&(sr_child_job){send_pixels, receive_pixels, &job, (size_t)MOST_GIB << 30});
    if (failure)
        return sr_fail_null(error, SR_SYSTEM_FAILURE, where, "cannot draw \"%s\": %s", name, failure);
    if (job.image)
        return job.image;
    refuse(&job.header, "it is past the limits on memory and time");
    return sr_fail_null(error, job.header.error.status, where, "\"%s\" %.600s", name, job.header.error.message);
}
