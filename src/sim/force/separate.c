#include "sim/force/force.h"

static const sr_key keys[] = {
    {"radius", SR_NUMBER, offsetof(sr_separate, radius), SR_EACH_TICK, .unit = "m", .preset = "0.05",
     .pixel_preset = "12", .max = 1e6, .help = "of the ball that a particle takes up; at 0 it passes through others"},
    {"friction", SR_NUMBER, offsetof(sr_separate, friction), SR_EACH_TICK, .preset = "0.6", .max = 100,
     .help = "between particles, and the least against objects: more piles steeper"},
    {"substeps", SR_INTEGER, offsetof(sr_separate, substeps), .preset = "8", .min = 1, .max = 64,
     .help = "in a tick; small, fast particles need more. The greatest among the emitters counts"},
    {0},
};

/* Contacts are solved for all particles at once, in sim/neighbour/pile.c, after the other forces have moved them. */
static void add(const void *settings, const sr_motion *motion, sr_force_sum *total)
{
    (void)settings, (void)motion, (void)total;
}

const sr_force_kind sr_force_separate = {
    {"separate", "particles push each other apart, and so pile up", keys, sizeof(sr_separate)}, add};
