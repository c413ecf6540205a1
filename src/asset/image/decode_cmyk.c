/* The inks of a CMYK image, which its profile needs and libavcodec does not hand over. */
#include "asset/image/decoders.h"

#include "base/lazy.h"

#include <stdlib.h>
#include <string.h>
#include <tiffio.h>
#include <turbojpeg.h>

#define JPEG_FILE "libturbojpeg.so.0"
#define JPEG(name) SR_LAZY(JPEG_FILE, name)
#if TIFFLIB_VERSION >= 20221213
#define TIFF_FILE "libtiff.so.6"
#else
#define TIFF_FILE "libtiff.so.5"
#endif
#define LIBTIFF(name) SR_LAZY(TIFF_FILE, name)

static bool read_jpeg(const sr_decoding *job, uint16_t *inks)
{
    const size_t count = (size_t)job->width * job->height * 4;
    uint8_t *values = sr_alloc(count, 1);
    tjhandle decoder = JPEG(tjInitDecompress)();
    const bool read = decoder && (JPEG(tjDecompress2)(decoder, job->bytes.data, job->bytes.size, values, job->width, 0,
                                                      job->height, TJPF_CMYK, 0) == 0 ||
                                  JPEG(tjGetErrorCode)(decoder) == TJERR_WARNING);
    /* Adobe stores full ink as 0, and every other program has followed. */
    for (size_t i = 0; read && i < count; i++)
        inks[i] = (uint16_t)((UINT8_MAX - values[i]) * 257);
    if (decoder)
        JPEG(tjDestroy)(decoder);
    free(values);
    return read;
}

static tmsize_t read_bytes(thandle_t file, void *to, tmsize_t count)
{
    return (tmsize_t)fread(to, 1, (size_t)count, file);
}

static toff_t seek(thandle_t file, toff_t offset, int whence)
{
    return (toff_t)(fseeko(file, (off_t)offset, whence) == 0 ? ftello(file) : -1);
}

static toff_t measure(thandle_t file)
{
    const toff_t at = seek(file, 0, SEEK_CUR), size = seek(file, 0, SEEK_END);
    seek(file, at, SEEK_SET);
    return size;
}

static int leave_open(thandle_t file)
{
    (void)file;
    return 0;
}

static bool read_rows(const sr_decoding *job, TIFF *tiff, uint16_t *inks)
{
    uint16_t bits = 0, samples = 0, layout = 0;
    LIBTIFF(TIFFGetFieldDefaulted)(tiff, TIFFTAG_BITSPERSAMPLE, &bits);
    LIBTIFF(TIFFGetFieldDefaulted)(tiff, TIFFTAG_SAMPLESPERPIXEL, &samples);
    LIBTIFF(TIFFGetFieldDefaulted)(tiff, TIFFTAG_PLANARCONFIG, &layout);
    const int planes = layout == PLANARCONFIG_SEPARATE ? 4 : 1, step = planes == 1 ? samples : 1;
    const tmsize_t row_bytes = (tmsize_t)job->width * step * bits / 8;
    if ((bits != 8 && bits != 16) || samples < 4 || LIBTIFF(TIFFScanlineSize)(tiff) != row_bytes)
        return false;
    uint16_t *row = sr_alloc((size_t)row_bytes, 1);
    bool read = true;
    for (int plane = 0; plane < planes; plane++)
        for (int y = 0; read && y < job->height; y++) {
            read = LIBTIFF(TIFFReadScanline)(tiff, row, (uint32_t)y, (uint16_t)plane) == 1;
            uint16_t *out = inks + (size_t)y * job->width * 4 + plane;
            for (int x = 0; x < job->width; x++)
                for (int ink = 0; ink < 4 / planes; ink++)
                    out[4 * x + ink] = bits == 16 ? row[x * step + ink] : ((uint8_t *)row)[x * step + ink] * 257;
        }
    free(row);
    return read;
}

static bool read_tiff(const sr_decoding *job, uint16_t *inks)
{
    /* It would print its complaints. A handler that the process set for itself is put back. */
    const TIFFErrorHandler warn = LIBTIFF(TIFFSetWarningHandler)(NULL), fail = LIBTIFF(TIFFSetErrorHandler)(NULL);
    FILE *file = fmemopen((void *)job->bytes.data, job->bytes.size, "r");
    TIFF *tiff =
        file ? LIBTIFF(TIFFClientOpen)("", "rm", file, read_bytes, read_bytes, seek, leave_open, measure, NULL, NULL)
             : NULL;
    const bool read = tiff && read_rows(job, tiff, inks);
    if (tiff)
        LIBTIFF(TIFFClose)(tiff);
    if (file)
        fclose(file);
    LIBTIFF(TIFFSetWarningHandler)(warn);
    LIBTIFF(TIFFSetErrorHandler)(fail);
    return read;
}

bool sr_decode_inks(const sr_decoding *job, uint16_t *inks)
{
    const bool jpeg = strcmp(sr_libav_format(job->bytes), "JPEG") == 0;
    sr_error cause = {0};
    if (!sr_lazy_load(jpeg ? JPEG_FILE : TIFF_FILE, &cause))
        return sr_fail(job->error, SR_SYSTEM_FAILURE, job->where, "cannot convert the colours of \"%s\": %.600s",
                       job->name, cause.message);
    return (jpeg ? read_jpeg(job, inks) : read_tiff(job, inks)) ||
           sr_decoding_damaged(job, jpeg ? "JPEG" : "TIFF", "its CMYK is laid out in a way that cannot be read");
}
