/* ICC profiles, through Little CMS. */
#include "asset/image/color.h"

#include "base/lazy.h"

#include <lcms2.h>
#include <stdlib.h>

#define LCMS_FILE "liblcms2.so.2"
#define LCMS(name) SR_LAZY(LCMS_FILE, name)

static void apply(void *transform, void *pixels, size_t count)
{
    LCMS(cmsDoTransform)(transform, pixels, pixels, (cmsUInt32Number)count);
}

static void release(void *transform)
{
    LCMS(cmsDeleteTransform)(transform);
}

/* NULL if the profile is damaged or is for another model. */
static cmsHTRANSFORM make_transform(const sr_color_tags *tags, bool deep)
{
    cmsHPROFILE own = LCMS(cmsOpenProfileFromMem)(tags->icc.data, (cmsUInt32Number)tags->icc.size);
    if (!own)
        return NULL;
    const bool inks = tags->model == SR_MODEL_CMYK;
    const bool grey = tags->model == SR_MODEL_GREY && LCMS(cmsGetColorSpace)(own) == cmsSigGrayData;
    const cmsUInt32Number rgba = deep ? TYPE_RGBA_16 : TYPE_RGBA_8, depth = BYTES_SH(deep ? 2 : 1);
    const cmsUInt32Number from = inks   ? COLORSPACE_SH(PT_CMYK) | CHANNELS_SH(4) | depth
                                 : grey ? COLORSPACE_SH(PT_GRAY) | CHANNELS_SH(1) | EXTRA_SH(3) | depth
                                        : rgba;
    /* For these it would interpolate in a coarse table, which errs by 20 levels near black and the gamut's edge. */
    const cmsUInt32Number flags = grey || (deep && !inks) ? cmsFLAGS_NOOPTIMIZE : cmsFLAGS_HIGHRESPRECALC;
    cmsHPROFILE srgb = LCMS(cmsCreate_sRGBProfile)();
    cmsHTRANSFORM transform = srgb ? LCMS(cmsCreateTransform)(own, from, srgb, rgba, INTENT_PERCEPTUAL, flags) : NULL;
    LCMS(cmsCloseProfile)(own);
    if (srgb)
        LCMS(cmsCloseProfile)(srgb);
    return transform;
}

/* Most profiles are some maker's sRGB, and converting from those would only disturb the last bit. */
static bool is_srgb(const sr_color_tags *tags)
{
    enum { STEPS = 6, COLOURS = STEPS * STEPS * STEPS };
    static const uint8_t levels[STEPS] = {10, 30, 70, 128, 190, 255};
    uint8_t before[COLOURS][4] = {0}, after[COLOURS][4] = {0};
    for (int i = 0; i < COLOURS; i++)
        for (int channel = 0, rest = i; channel < 3; channel++, rest /= tags->model == SR_MODEL_GREY ? 1 : STEPS)
            before[i][channel] = levels[rest % STEPS];
    cmsHTRANSFORM transform = make_transform(tags, false);
    if (!transform)
        return true;
    LCMS(cmsDoTransform)(transform, before, after, COLOURS);
    release(transform);
    for (int i = 0; i < COLOURS; i++)
        for (int channel = 0; channel < 3; channel++)
            if (abs(before[i][channel] - after[i][channel]) > 2)
                return false;
    return true;
}

bool sr_icc_transform_init(sr_color_transform *self, const sr_color_tags *tags, bool deep, sr_error *error)
{
    if (!tags->icc.size)
        return true;
    if (!sr_lazy_load(LCMS_FILE, error))
        return false;
    cmsHTRANSFORM transform = tags->model == SR_MODEL_CMYK || !is_srgb(tags) ? make_transform(tags, deep) : NULL;
    if (transform)
        *self = (sr_color_transform){transform, apply, release};
    return true;
}
