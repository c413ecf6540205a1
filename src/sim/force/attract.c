#include "sim/force/force.h"

typedef struct {
    sr_value position, strength, core;
} attractor;

static const sr_key keys[] = {
    {"position", SR_VECTOR, offsetof(attractor, position), SR_EACH_TICK, .unit = "m", .preset = "[0, 0, 0]",
     .help = "the point; it may move"},
    {"strength", SR_NUMBER, offsetof(attractor, strength), SR_EACH_TICK, .unit = "m/s^2", .preset = "5",
     .pixel_preset = "500", .help = "the same at any distance, unless it has a falloff"},
    {"core", SR_NUMBER, offsetof(attractor, core), SR_EACH_TICK, .unit = "m", .preset = "0.1", .pixel_preset = "10",
     .min = 1e-6, .max = 1e12,
     .help = "within this distance it eases to nothing, like a spring, so that particles can settle"},
    {0},
};

SR_KERNEL(add, (const attractor *self, float sign, const sr_motion *motion, sr_force_sum *total),
          (self, sign, motion, total))
{
    const sr_block block = motion->block;
    sr_lanes position[3], strength, core;
    sr_eval(&self->position, &motion->block, position);
    sr_force_strength(&self->strength, motion, total, &strength);
    sr_eval(&self->core, &motion->block, &core);
    SR_INDEPENDENT
    for (int i = 0; i < block.lanes; i++) {
        const sr_vec toward = sr_sub(SR_LANE(position, i), SR_INPUT_LANE(&block, SR_IN_POSITION, i));
        SR_ACCELERATE(total, i, sr_scale(toward, sign * strength[i] / sr_max(sr_length(toward), core[i])));
    }
}

static void pull(const void *settings, const sr_motion *motion, sr_force_sum *total)
{
    add(settings, 1, motion, total);
}

static void repel(const void *settings, const sr_motion *motion, sr_force_sum *total)
{
    add(settings, -1, motion, total);
}

const sr_force_kind sr_force_attract = {
    {"attract", "a pull toward a point", keys, sizeof(attractor)}, pull, SR_READS_VECTOR(SR_IN_POSITION)};
const sr_force_kind sr_force_repel = {
    {"repel", "a push away from a point", keys, sizeof(attractor)}, repel, SR_READS_VECTOR(SR_IN_POSITION)};
