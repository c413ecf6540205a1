#include "sim/force/flock.h"

#include "sim/force/force.h"

#define OTHER(name) offsetof(sr_flock_other, name)
#define OBSTACLE(name) offsetof(sr_flock_avoidance, name)
#define FIELD(name) offsetof(sr_flock, name)

static const sr_key other_keys[] = {
    {"emitter", SR_RAW, OTHER(name), .refers = "emitters", .required = true, .help = "its name"},
    {"follow", SR_NUMBER, OTHER(follow), SR_EACH_TICK, .max = 100,
     .help = "how hard to join its particles and fly with them. 1 if neither this nor `flee` is given"},
    {"flee", SR_NUMBER, OTHER(flee), SR_EACH_TICK, .max = 100, .help = "how hard to get away from them"},
    {"radius", SR_REAL, OTHER(radius), .unit = "m", .min = 1e-6, .max = 1e6,
     .help = "how far off they are seen; by default four times the flock's radius"},
    {0},
};

static const sr_key obstacle_keys[] = {
    {"objects", SR_RAW, OBSTACLE(collider.with), .refers = "objects", .help = "an object's name, a list, or `all`"},
    {"distance", SR_NUMBER, OBSTACLE(collider.radius), SR_EACH_TICK, .unit = "m", .max = 1e6,
     .help = "how far from them to stay; by default the flock's spacing"},
    {"ahead", SR_NUMBER, OBSTACLE(ahead), SR_EACH_TICK, .unit = "s", .preset = "0.8", .max = 100,
     .help = "how far along its way a particle looks"},
    {"strength", SR_NUMBER, OBSTACLE(strength), SR_EACH_TICK, .preset = "1", .max = 100, .help = "how hard it turns"},
    {0},
};

static const sr_key keys[] = {
    {"radius", SR_REAL, FIELD(radius), .unit = "m", .preset = "0.5", .pixel_preset = "80", .min = 1e-6, .max = 1e6,
     .help = "how far a particle sees its neighbours"},
    {"spacing", SR_REAL, FIELD(spacing), .unit = "m", .min = 1e-6, .max = 1e6,
     .help = "nearer neighbours are too close; by default half the radius, and never more than all of it"},
    {"separation", SR_NUMBER, FIELD(separation), SR_EACH_TICK, .preset = "1", .max = 100,
     .help = "how hard it steers away from those that are too close"},
    {"alignment", SR_NUMBER, FIELD(alignment), SR_EACH_TICK, .preset = "1", .max = 100,
     .help = "how hard it turns to its neighbours' heading"},
    {"cohesion", SR_NUMBER, FIELD(cohesion), SR_EACH_TICK, .preset = "1", .max = 100,
     .help = "how hard it steers toward their middle"},
    {"speed", SR_NUMBER, FIELD(speed), SR_EACH_TICK, .unit = "m/s", .max = 1e6,
     .help = "the speed that it cruises at; without one, flocking turns it and leaves its speed alone"},
    {"with", SR_ITEMS, FIELD(with), .keys = other_keys, .item_size = sizeof(sr_flock_other),
     .help = "other emitters, whose particles it follows or flees"},
    {"avoid", SR_GROUP, FIELD(avoid), .keys = obstacle_keys, .help = "objects that it steers round"},
    {0},
};

static void prepare(void *settings, bool dragged)
{
    (void)dragged;
    sr_flock *self = settings;
    self->spacing = self->spacing > 0 ? fmin(self->spacing, self->radius) : self->radius / 2;
    const sr_value zero = sr_constant_value(0);
    sr_flock_other *others = self->with.items;
    for (sr_flock_other *other = others; other < others + self->with.count; other++) {
        other->radius = other->radius > 0 ? other->radius : 4 * self->radius;
        if (!other->follow.width)
            other->follow = sr_constant_value(other->flee.width ? 0 : 1);
        if (!other->flee.width)
            other->flee = zero;
    }
    sr_collider *collider = &self->avoid.collider;
    collider->bounce = collider->friction = collider->scatter = collider->stick = collider->die = zero;
    if (!collider->radius.width)
        collider->radius = sr_constant_value((float)self->spacing);
}

SR_KERNEL(add, (const void *settings, const sr_motion *motion, sr_force_sum *total), (settings, motion, total))
{
    const sr_lanes *steering = motion->steering + (ptrdiff_t)3 * ((const sr_flock *)settings)->rank;
    const int lanes = motion->block.lanes, weighted = total->weighted;
    for (int i = 0; !weighted && i < lanes; i++)
        total->weight[i] = 1;
    SR_INDEPENDENT
    for (int i = 0; i < lanes; i++)
        SR_ACCELERATE(total, i, sr_scale(SR_LANE(steering, i), total->weight[i]));
}

const sr_force_kind sr_force_flock = {
    {"flock", "steering by neighbours, as birds and fish do", keys, sizeof(sr_flock)}, add, .prepare = prepare};
