#include "sim/shape/shape.h"

typedef struct {
    sr_value radius, height;
    bool surface;
} cone;

static const sr_key keys[] = {
    {"radius", SR_NUMBER, offsetof(cone, radius), SR_AT_BIRTH, .unit = "m", .preset = "0.5", .pixel_preset = "100",
     .max = INFINITY, .help = "of its wide end"},
    {"height", SR_NUMBER, offsetof(cone, height), SR_AT_BIRTH, .unit = "m", .preset = "1", .pixel_preset = "-200",
     .help = "from the tip to the wide end, along y"},
    {"surface", SR_FLAG, offsetof(cone, surface), .preset = "false", .help = "use only its sloping side"},
    {0},
};

SR_KERNEL(place, (const void *settings, const sr_block *block, sr_shape_points *points), (settings, block, points))
{
    const cone *self = settings;
    sr_lanes radius, height;
    sr_eval(&self->radius, block, &radius);
    sr_eval(&self->height, block, &height);
    const int surface = self->surface;
    for (int i = 0, lanes = block->lanes; i < lanes; i++) {
        /* Area grows with the square of the distance from the tip, and volume with its cube. */
        const float up = sr_pow(points->random[0][i], surface ? 0.5f : 1.0f / 3);
        const float out = radius[i] * (surface ? 1 : sqrtf(points->random[2][i]));
        const sr_vec around = sr_on_sphere(0, points->random[1][i]);
        const sr_vec ray = {around.x * out, height[i], around.y * out};
        SR_SET_LANE(points->outward, i, ray);
        SR_SET_LANE(points->position, i, sr_scale(ray, up));
    }
}

const sr_shape_kind sr_shape_cone = {{"cone", "a cone with its tip at the emitter", keys, sizeof(cone)}, place};
