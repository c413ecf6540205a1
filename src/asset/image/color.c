#include "asset/image/color.h"

bool sr_color_transform_init(sr_color_transform *self, const sr_color_tags *tags, bool deep, const char *name,
                             sr_where where, sr_error *error)
{
    sr_error cause = {0};
    return (sr_cicp_transform_init(self, tags, deep, &cause) &&
            (self->apply || sr_icc_transform_init(self, tags, deep, &cause))) ||
           sr_fail(error, SR_SYSTEM_FAILURE, where, "cannot convert the colours of \"%s\": %.600s", name,
                   cause.message);
}

void sr_color_transform_release(sr_color_transform *self)
{
    if (self->release)
        self->release(self->state);
    *self = (sr_color_transform){0};
}
