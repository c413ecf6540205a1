#include "asset/image.h"

#include "asset/decoders.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

bool sr_decoding_allocate(sr_decoding *job, int64_t width, int64_t height)
{
    if (width > SR_MAX_IMAGE_SIDE || height > SR_MAX_IMAGE_SIDE || width * height > SR_MAX_IMAGE_PIXELS)
        return sr_fail(job->error, SR_BAD_INPUT, job->where,
                       "\"%s\" is %" PRId64 "x%" PRId64 ", past the limit of %d pixels a side and %d megapixels; "
                       "scale it down",
                       job->name, width, height, SR_MAX_IMAGE_SIDE, SR_MAX_IMAGE_PIXELS >> 20);
    job->width = (int)width;
    job->height = (int)height;
    job->rgba = sr_arena_alloc(job->arena, (size_t)(width * height), 4 * sizeof *job->rgba);
    return true;
}

bool sr_decoding_damaged(const sr_decoding *job, const char *format, const char *cause)
{
    return sr_fail(job->error, SR_BAD_INPUT, job->where, "\"%s\" is a damaged or unsupported %s image: %s", job->name,
                   format, cause);
}

static bool is_png(sr_bytes bytes)
{
    return bytes.size >= 4 && memcmp(bytes.data, "\x89PNG", 4) == 0;
}

bool sr_image_recognised(sr_bytes start)
{
    return is_png(start) || sr_libav_format(start);
}

const char *sr_image_extension(sr_arena *arena, sr_bytes start)
{
    char *name = sr_arena_printf(arena, "%s", is_png(start) ? "png" : sr_libav_format(start));
    for (char *letter = name; *letter; letter++)
        *letter = (char)tolower(*letter);
    return name;
}

const sr_image *sr_image_decode(sr_arena *arena, sr_bytes bytes, const char *name, sr_where where, sr_error *error)
{
    sr_decoding job = {.arena = arena, .bytes = bytes, .name = name, .where = where, .error = error};
    if (!(is_png(bytes) ? sr_decode_png(&job) : sr_decode_libav(&job)))
        return NULL;

    sr_image *image = sr_arena_alloc(arena, 1, sizeof *image);
    *image = (sr_image){.width = job.width, .height = job.height, .rgba = job.rgba};
    for (size_t i = 0; i < (size_t)job.width * job.height && !image->has_alpha; i++)
        image->has_alpha = job.rgba[4 * i + 3] != UINT16_MAX;
    return image;
}
