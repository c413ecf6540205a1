#include "sim/shape/shape.h"

typedef struct {
    sr_value from, to;
} line;

static const sr_key keys[] = {
    {"from", SR_VECTOR, offsetof(line, from), SR_AT_BIRTH, .unit = "m", .preset = "[-1, 0, 0]",
     .pixel_preset = "[-100, 0]", .help = "one end"},
    {"to", SR_VECTOR, offsetof(line, to), SR_AT_BIRTH, .unit = "m", .preset = "[1, 0, 0]", .pixel_preset = "[100, 0]",
     .help = "the other end"},
    {0},
};

SR_KERNEL(place, (const void *settings, const sr_block *block, sr_places *places), (settings, block, places))
{
    const line *self = settings;
    sr_lanes from[3], to[3];
    sr_eval(&self->from, block, from);
    sr_eval(&self->to, block, to);
    for (int i = 0, lanes = block->lanes; i < lanes; i++) {
        const sr_vec span = sr_sub(SR_LANE(to, i), SR_LANE(from, i));
        SR_SET_LANE(places->position, i, sr_madd(SR_LANE(from, i), span, places->draw[0][i]));
        SR_SET_LANE(places->outward, i,
                    sr_rotate(sr_basis_around(sr_normalize(span)), sr_on_sphere(0, places->draw[1][i])));
    }
}

const sr_shape_kind sr_shape_line = {{"line", "a straight segment", keys, sizeof(line)}, place};
