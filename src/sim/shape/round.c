/* A disc and a ring are both the space between two circles. */
#include "sim/shape/shape.h"

typedef struct {
    sr_value radius, width, normal;
} round_shape;

#define FIELD(name) offsetof(round_shape, name)
#define RADIUS_KEY                                                                                        \
    "radius", SR_NUMBER, FIELD(radius), SR_AT_BIRTH, .unit = "m", .preset = "0.5", .pixel_preset = "100", \
                                                     .max = INFINITY, .help = "from the emitter to the circle"
#define NORMAL_KEY                                                                                       \
    "normal", SR_VECTOR, FIELD(normal), SR_AT_BIRTH, .preset = "[0, 1, 0]", .pixel_preset = "[0, 0, 1]", \
                                                     .help = "the way it faces"

static const sr_key disc_keys[] = {{RADIUS_KEY}, {NORMAL_KEY}, {0}};
static const sr_key ring_keys[] = {
    {RADIUS_KEY},
    {"width", SR_NUMBER, FIELD(width), SR_AT_BIRTH, .unit = "m", .preset = "0", .max = INFINITY,
     .help = "of the band, half of it on each side of the circle"},
    {NORMAL_KEY},
    {0},
};

SR_KERNEL(place, (const void *settings, const sr_block *block, sr_shape_points *points), (settings, block, points))
{
    const round_shape *self = settings;
    const int filled = self->width.width == 0;
    sr_lanes radius, width, normal[3];
    sr_eval(&self->radius, block, &radius);
    sr_eval(filled ? &self->radius : &self->width, block, &width);
    sr_eval(&self->normal, block, normal);
    for (int i = 0, lanes = block->lanes; i < lanes; i++) {
        const float inner = filled ? 0 : sr_max(radius[i] - width[i] / 2, 0);
        const float outer = filled ? radius[i] : radius[i] + width[i] / 2;
        const float around = filled ? points->random[1][i] : points->random[0][i];
        const float out = filled ? points->random[0][i] : points->random[1][i];
        const sr_vec outward = sr_rotate(sr_basis_around(sr_normalize(SR_LANE(normal, i))), sr_on_sphere(0, around));
        SR_SET_LANE(points->outward, i, outward);
        SR_SET_LANE(points->position, i, sr_scale(outward, sqrtf(sr_lerp(inner * inner, outer * outer, out))));
    }
}

const sr_shape_kind sr_shape_disc = {{"disc", "a filled circle", disc_keys, sizeof(round_shape)}, place};
const sr_shape_kind sr_shape_ring = {{"ring", "the rim of a circle", ring_keys, sizeof(round_shape)}, place};
