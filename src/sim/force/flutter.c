#include "sim/force/force.h"

#include "base/hash.h"

typedef struct {
    sr_value distance, frequency, up;
    double lift;
    bool flat;
} flutter;

static const sr_key keys[] = {
    {"distance", SR_NUMBER, offsetof(flutter, distance), SR_EACH_TICK, .unit = "m", .preset = "0.25",
     .pixel_preset = "40", .help = "how far a particle swings to each side"},
    {"frequency", SR_NUMBER, offsetof(flutter, frequency), SR_EACH_TICK, .unit = "1/s", .preset = "0.5..0.9",
     .max = 100, .help = "swings there and back"},
    {"lift", SR_REAL, offsetof(flutter, lift), .preset = "0.4",
     .help = "how high it rises at the ends, as a share of the distance"},
    {"up", SR_VECTOR, offsetof(flutter, up), SR_AT_LOAD, .preset = "[0, 1, 0]", .pixel_preset = "[0, -1]",
     .help = "against the fall"},
    {"flat", SR_FLAG, offsetof(flutter, flat), .preset = "false", .pixel_preset = "true",
     .help = "swing in the xy plane only"},
    {0},
};

/* A swing is added as both its acceleration and a motion of the air, so its size is the same under any drag. */
SR_KERNEL(add, (const void *settings, const sr_motion *motion, sr_force_sum *total), (settings, motion, total))
{
    const flutter *self = settings;
    const sr_block block = motion->block;
    const sr_lane_uint *key = (const sr_lane_uint *)block.input[SR_IN_KEY];
    sr_lanes distance, frequency, air[3];
    sr_force_strength(&self->distance, motion, total, &distance);
    sr_eval(&self->frequency, &motion->block, &frequency);
    const sr_vec up = sr_normalize(sr_vec_of(self->up.low));
    const sr_basis level = sr_basis_around(up);
    const sr_vec east = self->flat ? sr_cross(up, (sr_vec){0, 0, 1}) : level.x,
                 north = self->flat ? (sr_vec){0, 0, 0} : level.y;
    const float lift = (float)self->lift, any_way = self->flat ? 0 : 1;
    const uint32_t phase_salt = sr_hash_text(0, "flutter.phase"), way_salt = sr_hash_text(0, "flutter.way");
    SR_INDEPENDENT
    for (int i = 0; i < block.lanes; i++) {
        const float way = sr_random(key[i], way_salt) * any_way;
        const sr_vec side = sr_madd(sr_scale(east, sr_cos_turns(way)), north, sr_sin_turns(way));
        const float swings = block.input[SR_IN_AGE][i] * frequency[i], turns = swings + sr_random(key[i], phase_salt);
        const float sine = sr_sin_turns(turns), cosine = sr_cos_turns(turns), rate = 2 * SR_PI * frequency[i];
        /* The first and second derivatives of side * sin + up * lift * sin^2. */
        const sr_vec velocity = sr_scale(sr_madd(side, up, 2 * lift * sine), distance[i] * rate * cosine);
        const sr_vec change = sr_scale(sr_madd(sr_scale(side, -sine), up, 2 * lift * (cosine * cosine - sine * sine)),
                                       distance[i] * rate * rate);
        /* It grows over the first swing. Starting at full speed would need a kick at birth. */
        const float early = sr_min(swings, 1), grown = sr_smoothstep(early),
                    growth = 6 * early * (1 - early) * frequency[i];
        SR_SET_LANE(air, i, sr_scale(velocity, grown));
        SR_ACCELERATE(total, i, sr_madd(sr_scale(change, grown), velocity, growth));
    }
    sr_add_air((const sr_lanes *)air, block.lanes, total);
}

const sr_force_kind sr_force_flutter = {
    {"flutter", "the swing of a falling leaf", keys, sizeof(flutter)}, add, SR_READS(SR_IN_AGE) | SR_READS(SR_IN_KEY)};
