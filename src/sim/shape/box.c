#include "sim/shape/shape.h"

typedef struct {
    sr_value size;
    bool surface;
} box;

static const sr_key keys[] = {
    {"size", SR_EXTENT, offsetof(box, size), SR_AT_BIRTH, .unit = "m", .preset = "1", .pixel_preset = "[200, 200]",
     .help = "its full width, height and depth"},
    {"surface", SR_FLAG, offsetof(box, surface), .preset = "false", .help = "use only its faces"},
    {0},
};

/* Picks a face by its area with the third draw; the other two place the particle on it. */
SR_INLINE sr_vec on_surface(sr_vec size, sr_vec random, sr_vec *normal)
{
    const float x_area = fabsf(size.y * size.z), y_area = fabsf(size.x * size.z), z_area = fabsf(size.x * size.y);
    const float side = random.z < 0 ? -0.5f : 0.5f, pick = fabsf(random.z) * 2 * (x_area + y_area + z_area);
    const int on_x = pick < x_area, on_y = pick < x_area + y_area;
    *normal =
        sr_select_vec(on_x, (sr_vec){side, 0, 0}, sr_select_vec(on_y, (sr_vec){0, side, 0}, (sr_vec){0, 0, side}));
    return sr_select_vec(on_x, (sr_vec){side, random.x, random.y},
                         sr_select_vec(on_y, (sr_vec){random.x, side, random.y}, (sr_vec){random.x, random.y, side}));
}

SR_KERNEL(place, (const void *settings, const sr_block *block, sr_shape_points *points), (settings, block, points))
{
    const box *self = settings;
    sr_lanes size[3];
    sr_eval(&self->size, block, size);
    const int surface = self->surface;
    for (int i = 0, lanes = block->lanes; i < lanes; i++) {
        const sr_vec inside = sr_sub(SR_LANE(points->random, i), (sr_vec){0.5f, 0.5f, 0.5f});
        sr_vec normal;
        const sr_vec face = on_surface(SR_LANE(size, i), inside, &normal);
        const sr_vec position = sr_mul(sr_select_vec(surface, face, inside), SR_LANE(size, i));
        SR_SET_LANE(points->position, i, position);
        SR_SET_LANE(points->outward, i, sr_select_vec(surface, normal, position));
    }
}

const sr_shape_kind sr_shape_box = {{"box", "a box around the emitter", keys, sizeof(box)}, place};
