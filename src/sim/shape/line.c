#include "sim/shape/shape.h"

typedef struct {
    sr_value from, to;
} line_shape;

static const sr_key keys[] = {
    {"from", SR_VECTOR, offsetof(line_shape, from), SR_AT_BIRTH, .unit = "m", .preset = "[-1, 0, 0]",
     .pixel_preset = "[-100, 0]", .help = "one end"},
    {"to", SR_VECTOR, offsetof(line_shape, to), SR_AT_BIRTH, .unit = "m", .preset = "[1, 0, 0]",
     .pixel_preset = "[100, 0]", .help = "the other end"},
    {0},
};

SR_KERNEL(place, (const void *settings, const sr_block *block, sr_shape_points *points), (settings, block, points))
{
    const line_shape *self = settings;
    sr_lanes from[3], to[3];
    sr_eval(&self->from, block, from);
    sr_eval(&self->to, block, to);
    for (int i = 0, lanes = block->lanes; i < lanes; i++) {
        const sr_vec span = sr_sub(SR_LANE(to, i), SR_LANE(from, i));
        SR_SET_LANE(points->position, i, sr_madd(SR_LANE(from, i), span, points->random[0][i]));
        SR_SET_LANE(points->outward, i,
                    sr_rotate(sr_basis_around(sr_normalize(span)), sr_on_sphere(0, points->random[1][i])));
    }
}

const sr_shape_kind sr_shape_line = {{"line", "a straight segment", keys, sizeof(line_shape)}, place};
