#include "media/encode/jpeg_encoder.h"

#include "base/lazy.h"

#include <stdlib.h>
#include <turbojpeg.h>

#define TURBO_FILE "libturbojpeg.so.0"
#define TURBO(name) SR_LAZY(TURBO_FILE, name)

bool sr_jpeg_encode(sr_arena *arena, const uint8_t *rgba, int width, int height, int quality, sr_bytes *file,
                    sr_error *error)
{
    if (!sr_lazy_load(TURBO_FILE, error))
        return false;
    /* Sparks are a pixel wide, and would lose their colour to subsampling. */
    unsigned long size = TURBO(tjBufSize)(width, height, TJSAMP_444);
    unsigned char *bytes = sr_alloc_aligned(size);
    sr_arena_adopt(arena, bytes, free);
    tjhandle encoder = sr_required(TURBO(tjInitCompress)());
    const bool encoded =
        TURBO(tjCompress2)(encoder, rgba, width, 0, height, TJPF_RGBX, &bytes, &size, TJSAMP_444, quality,
                           TJFLAG_NOREALLOC) == 0 ||
        sr_fail(error, SR_SYSTEM_FAILURE, SR_NOWHERE, "cannot encode a JPEG: %s", TURBO(tjGetErrorStr2)(encoder));
    TURBO(tjDestroy)(encoder);
    *file = (sr_bytes){bytes, size};
    return encoded;
}
