#include "draw/matte/matte.h"

#include <stdlib.h>

static const char *const channels[] = {
    [SR_MATTE_AUTO] = "auto", [SR_MATTE_LUMA] = "luma", [SR_MATTE_ALPHA] = "alpha", NULL};

#define FIELD(name) offsetof(sr_matte, name)

const sr_key sr_matte_keys[] = {
    {"file", SR_RAW, FIELD(file), .required = true,
     .help = "a movie, an image sequence or a still, which lies over the frame as footage does"},
    {"distance", SR_NUMBER, FIELD(distance), SR_OVER_TIME, .unit = "m", .min = -1e9, .max = 1e9,
     .help = "it hides what is farther ahead of the camera than this; by default, everything. t is the clip's time"},
    {"by", SR_CHOICE, FIELD(by), .choices = channels, .preset = "auto",
     .help = "it hides where it is white, or where it is solid; `auto` is alpha unless its first frame is opaque"},
    {"invert", SR_FLAG, FIELD(invert), .preset = "false", .help = "it hides where it is black or clear instead"},
    {"feather", SR_REAL, FIELD(feather), .unit = "pixels", .preset = "0", .max = 1000,
     .help = "widens its edges to about so many of its file's pixels"},
    {"depth", SR_PAIR, FIELD(depth), SR_OVER_TIME, .unit = "m", .min = -1e9, .max = 1e9,
     .help = "makes it a depth map: the distances that white and black stand for"},
    {"disparity", SR_FLAG, FIELD(disparity), .preset = "false",
     .help = "a depth map's greys are even in 1 / distance, as from a phone or a depth estimator"},
    {0},
};

static bool check_depth(const sr_matte *self, sr_error *error)
{
    const sr_value *depth = &self->depth;
    if (depth->width && self->distance.width)
        return sr_fail(error, SR_BAD_INPUT, self->distance.where,
                       "a matte takes \"distance\" or \"depth\", but not both");
    if (depth->width == 1)
        return sr_fail(error, SR_BAD_INPUT, depth->where,
                       "\"depth\" takes the distances of white and of black, as in [2, 30]; for one, use \"distance\"");
    if (self->disparity && (!depth->width || (!depth->program && !(depth->low[0] > 0 && depth->low[1] > 0))))
        return sr_fail(error, SR_BAD_INPUT, depth->width ? depth->where : self->file.node->where,
                       "\"disparity\" needs a \"depth\" of two distances above 0");
    return true;
}

bool sr_matte_open(sr_matte *self, sr_error *error)
{
    const sr_node *node = self->file.node;
    if (node->kind != SR_SCALAR || !node->text[0])
        return sr_fail(error, SR_BAD_INPUT, node->where, "a matte's \"file\" takes the name of a movie or an image");
    sr_arena *arena = self->file.scope->arena;
    if (!check_depth(self, error) ||
        !(self->footage = sr_footage_open(arena, sr_node_path(arena, node), node->where, error)))
        return false;
    const sr_footage_facts *facts = sr_footage_describe(self->footage);
    if (self->by == SR_MATTE_ALPHA && !facts->has_alpha)
        return sr_fail(error, SR_BAD_INPUT, node->where, "\"%s\" has no alpha; use by: luma", facts->path);
    if (self->by != SR_MATTE_AUTO)
        return true;
    self->by = SR_MATTE_LUMA;
    if (!facts->has_alpha || self->depth.width)
        return true;
    sr_picture first = {facts->width, facts->height};
    const bool ok = sr_footage_read(self->footage, 0, &first, error);
    if (ok && !sr_picture_is_opaque(&first))
        self->by = SR_MATTE_ALPHA;
    free(first.rgba);
    return ok;
}
