#include "asset/image/decoders.h"

#include <inttypes.h>

bool sr_decoding_allocate(sr_decoding *job, int64_t width, int64_t height)
{
    if (!sr_image_size_fits(width, height))
        return sr_fail(job->error, SR_BAD_INPUT, job->where,
                       "\"%s\" is %" PRId64 "x%" PRId64 ", past the limit of %d pixels a side and %d megapixels; "
                       "scale it down",
                       job->name, width, height, SR_MAX_IMAGE_SIDE, SR_MAX_IMAGE_PIXELS >> 20);
    job->width = (int)width;
    job->height = (int)height;
    job->rgba = sr_alloc((size_t)(width * height), 4 * sizeof *job->rgba);
    return true;
}

bool sr_decoding_damaged(const sr_decoding *job, const char *format, const char *cause)
{
    return sr_fail(job->error, SR_BAD_INPUT, job->where, "\"%s\" is a damaged or unsupported %s image: %s", job->name,
                   format, cause);
}
