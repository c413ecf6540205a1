#include "sim/shape/shape.h"

typedef struct {
    sr_value radius;
    bool surface;
} sphere_settings;

static const sr_key keys[] = {
    {"radius", SR_NUMBER, offsetof(sphere_settings, radius), SR_AT_BIRTH, .unit = "m", .preset = "0.5",
     .pixel_preset = "100", .max = INFINITY, .help = "from the emitter to the surface"},
    {"surface", SR_FLAG, offsetof(sphere_settings, surface), .preset = "false", .help = "use only its surface"},
    {0},
};

SR_KERNEL(place, (const void *settings, const sr_block *block, sr_shape_points *points), (settings, block, points))
{
    const sphere_settings *self = settings;
    sr_lanes radius;
    sr_eval(&self->radius, block, &radius);
    const int surface = self->surface;
    for (int i = 0, lanes = block->lanes; i < lanes; i++) {
        const sr_vec outward = sr_on_sphere(1 - 2 * points->random[0][i], points->random[1][i]);
        const float reach = surface ? 1 : sr_pow(points->random[2][i], 1.0f / 3);
        SR_SET_LANE(points->outward, i, outward);
        SR_SET_LANE(points->position, i, sr_scale(outward, radius[i] * reach));
    }
}

const sr_shape_kind sr_shape_sphere = {{"sphere", "a ball around the emitter", keys, sizeof(sphere_settings)}, place};
