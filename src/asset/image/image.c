#include "asset/image/image.h"

#include "asset/image/decoders.h"
#include "asset/image/png_decoder.h"
#include "asset/image/svg.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static bool is_png(sr_bytes bytes)
{
    return bytes.size >= 4 && memcmp(bytes.data, "\x89PNG", 4) == 0;
}

bool sr_image_recognised(sr_bytes start)
{
    return is_png(start) || sr_svg_recognised(start, NULL) || sr_libav_format(start);
}

const char *sr_image_extension(sr_arena *arena, sr_bytes start)
{
    char *name = sr_arena_printf(arena, "%s",
                                 is_png(start)                    ? "png"
                                 : sr_svg_recognised(start, NULL) ? "svg"
                                                                  : sr_libav_format(start));
    for (char *letter = name; *letter; letter++)
        *letter = (char)tolower(*letter);
    return name;
}

/* Little CMS is exact and many times as fast on 8 bits. */
static void convert_as_bytes(const sr_color_transform *transform, uint16_t *values, size_t count)
{
    uint8_t bytes[4096];
    for (size_t first = 0; first < count; first += sizeof bytes) {
        const size_t length = count - first < sizeof bytes ? count - first : sizeof bytes;
        for (size_t i = 0; i < length; i++)
            bytes[i] = (uint8_t)(values[first + i] >> 8);
        transform->apply(transform->state, bytes, length / 4);
        for (size_t i = 0; i < length; i++)
            values[first + i] = (uint16_t)(bytes[i] * 257);
    }
}

/* What viewers show of CMYK that has no profile. libavcodec does this at 8 bits, but at 16 only in one byte order. */
static bool multiply_inks(const sr_decoding *job)
{
    if (!sr_decode_inks(job, job->rgba))
        return false;
    for (uint16_t *pixel = job->rgba; pixel < job->rgba + (size_t)job->width * job->height * 4; pixel += 4) {
        for (int ink = 0; ink < 3; ink++)
            pixel[ink] =
                (uint16_t)((uint32_t)(UINT16_MAX - pixel[ink]) * (uint32_t)(UINT16_MAX - pixel[3]) / UINT16_MAX);
        pixel[3] = UINT16_MAX;
    }
    return true;
}

/* Leaves `srgb` NULL if the stored values are sRGB already. */
static bool convert(const sr_decoding *job, uint16_t **srgb)
{
    sr_color_transform transform = {0};
    if ((job->tags.model == SR_MODEL_CMYK && job->deep && !multiply_inks(job)) ||
        !sr_color_transform_init(&transform, &job->tags, job->deep, job->name, job->where, job->error))
        return false;
    if (!transform.apply)
        return true;
    const size_t count = (size_t)job->width * job->height * 4;
    uint16_t *values = *srgb = memcpy(sr_alloc(count, sizeof *values), job->rgba, count * sizeof *values);
    const bool read = job->tags.model != SR_MODEL_CMYK || sr_decode_inks(job, values);
    if (read && job->deep)
        transform.apply(transform.state, values, count / 4);
    else if (read)
        convert_as_bytes(&transform, values, count);
    for (size_t i = 3; i < count; i += 4)
        values[i] = job->rgba[i];
    sr_color_transform_release(&transform);
    return read;
}

/* Takes over the pixels, and gives them to the arena. */
static const uint16_t *keep_upright(const sr_decoding *job, uint16_t *pixels, const sr_image *image)
{
    if (!sr_is_upright(job->orientation)) {
        uint16_t *upright = sr_alloc((size_t)image->width * image->height, 8);
        sr_copy_upright(job->orientation, pixels, (ptrdiff_t)job->width * 8, 8, upright, image->width, image->height);
        free(pixels);
        pixels = upright;
    }
    sr_arena_adopt(job->arena, pixels, free);
    return pixels;
}

const sr_image *sr_image_decode(sr_arena *arena, sr_bytes bytes, const char *name, sr_where where, sr_error *error)
{
    if (sr_svg_recognised(bytes, name))
        return sr_svg_draw(arena, bytes, (sr_svg_size){0}, name, where, error);
    sr_decoding job = {.arena = arena, .bytes = bytes, .name = name, .where = where, .error = error};
    uint16_t *srgb = NULL;
    if (!(is_png(bytes) ? sr_decode_png(&job) : sr_decode_libav(&job)) || !convert(&job, &srgb)) {
        free(job.rgba);
        free(srgb);
        return NULL;
    }
    sr_image *image = sr_arena_alloc(arena, 1, sizeof *image);
    *image = (sr_image){job.orientation.swaps ? job.height : job.width, job.orientation.swaps ? job.width : job.height,
                        .deep = job.deep};
    image->rgba = keep_upright(&job, job.rgba, image);
    image->stored = image;
    for (size_t i = 0; i < (size_t)job.width * job.height && !image->has_alpha; i++)
        image->has_alpha = image->rgba[4 * i + 3] != UINT16_MAX;
    if (srgb) {
        image = sr_arena_copy(arena, image, sizeof *image);
        image->rgba = keep_upright(&job, srgb, image);
    }
    return image;
}
