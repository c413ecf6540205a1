/* Each particle's step is swept against the objects, turned by the first that it meets, and swept again until it is
 * clear. A moving object is met in its pose at the end of the tick, by a move whose start it has carried along. */
#include "sim/world/collide.h"

#include "sim/world/kind.h"
#include "sim/world/rebound.h"
#include "sim/world/triangles.h"

#include <stdlib.h>

/* A particle with more impacts than this in a tick waits out the rest of it. */
enum { MOST_ROUNDS = 48 };
#define LEAST_SCALE 1e-6f

/* SR_CONTACT holds the normal of what a particle rests on, or 0; and then the friction there, or for one that is
 * stuck, -1 less the index of its obstacle. */
enum { SUPPORT = SR_CONTACT, HOLD, NORMAL_STEPS = 511 };

typedef struct {
    _Alignas(64) sr_lanes bounce, friction, scatter, radius, stick, die;
} response;

/* An object during this tick. */
typedef struct {
    const sr_object *object;
    const response *response;
    sr_pose pose, earlier;
    sr_vec low, high; /* scaled */
    sr_vec growth;
    float remoteness; /* the size of the numbers that place its surface, and so of their rounding */
    bool moves, present;
} obstacle;

typedef struct {
    sr_batch *batch;
    const float *seconds;
    sr_impacts *impacts;
    obstacle *obstacles;
    int count;
    int32_t tick;
    float tick_rate;
    bool drags, moves, scatters, halts;
    bool steady; /* nothing but a change in its forces can disturb a particle at rest */
} world;

typedef struct {
    sr_flight flight;
    sr_contact contact;
    sr_row start[3];
    sr_row from[3]; /* as far as it is known to be clear */
    sr_row carried; /* the share of each object's motion that is still to come there */
    sr_row share;   /* of the way from `from` to the end, at which it hits */
    sr_row stick, die;
    sr_flags obstacle, active, newborn, stuck;
    int first; /* its first lane in the batch */
} group;

SR_INLINE sr_lanes *column(const world *all, const group *some, int index)
{
    return (sr_lanes *)(*sr_batch_column(all->batch, index) + some->first);
}

/* How far an object's motion in this tick takes a point that moves with it. */
SR_INLINE sr_vec shift_of(const obstacle *thing, sr_vec point)
{
    const sr_vec before = sr_sub(point, thing->earlier.position);
    const sr_vec own = sr_turn_back(thing->earlier.rotation, before);
    const sr_vec turned =
        sr_sub(sr_turn(thing->pose.rotation, sr_times(own, thing->growth)), sr_turn(thing->earlier.rotation, own));
    return sr_add(turned, sr_sub(thing->pose.position, thing->earlier.position));
}

SR_INLINE uint32_t pack(sr_vec normal)
{
    const sr_vec steps = sr_along(sr_vec_all(1024.5f), normal, NORMAL_STEPS);
    return ((uint32_t)(int32_t)steps.x & 1023) | ((uint32_t)(int32_t)steps.y & 1023) << 10 |
           ((uint32_t)(int32_t)steps.z & 1023) << 20;
}

SR_INLINE sr_vec unpack(uint32_t word)
{
    const sr_vec steps = {(float)((int32_t)(word << 22) >> 22), (float)((int32_t)(word << 12) >> 22),
                          (float)((int32_t)(word << 2) >> 22)};
    return sr_vec_over(steps, sr_vec_all(NORMAL_STEPS));
}

/* Puts back those that are stuck or that friction still holds; the rest become active. */
SR_INLINE void begin(const world *all, group *some)
{
    const sr_lanes *earlier = (const sr_lanes *)column(all, some, SR_EARLIER_POSITION);
    const sr_lanes *earlier_velocity = (const sr_lanes *)column(all, some, SR_EARLIER_VELOCITY);
    sr_lanes *position = column(all, some, SR_IN_POSITION), *velocity = column(all, some, SR_IN_VELOCITY);
    const sr_whole *birth_tick = (const sr_whole *)column(all, some, SR_BIRTH_TICK);
    sr_word *support = (sr_word *)column(all, some, SUPPORT);
    const float *hold = *column(all, some, HOLD), *seconds = all->seconds + some->first;
    float *bend = *column(all, some, SR_BEND_SHARE), *impact = all->impacts->share + some->first;
    const int steady = all->steady, tick = all->tick;
    const float tick_rate = all->tick_rate;
    SR_EACH_LANE
    {
        const sr_vec start = SR_LANE(earlier, i), before = SR_LANE(earlier_velocity, i), after = SR_LANE(velocity, i);
        const sr_vec normal = unpack(support[i]), rub = sr_cross(after, normal);
        const float held = -sr_dot(after, normal), grip = hold[i] * held;
        const int stepped = seconds[i] > 0, stuck = stepped & (hold[i] < 0);
        const int sleeps =
            steady & (sr_dot(before, before) == 0) & (held > 0) & (sr_dot(rub, rub) <= 0.98f * grip * grip);
        const int stays = stuck | (stepped & sleeps), active = stepped & !stays;
        const sr_vec end = sr_pick_vec(stays, start, SR_LANE(position, i));
        SR_SET_LANE(position, i, end);
        SR_SET_LANE(velocity, i, sr_pick_vec(stays, (sr_vec){0}, after));
        SR_SET_LANE(some->start, i, start);
        SR_SET_LANE(some->from, i, start);
        SR_SET_LANE(some->flight.end, i, end);
        SR_SET_LANE(some->flight.support, i, normal);
        support[i] &= (uint32_t)active - 1;
        some->carried[i] = seconds[i] * tick_rate;
        some->active[i] = active;
        some->stuck[i] = stuck;
        some->newborn[i] = birth_tick[i] >= tick - 1;
        bend[i] = impact[i] = SR_MISS;
    }
}

SR_INLINE void carry_stuck(const world *all, const group *some)
{
    sr_lanes *position = column(all, some, SR_IN_POSITION), *velocity = column(all, some, SR_IN_VELOCITY);
    for (int i = 0; i < SR_GROUP_SIZE; i++) {
        const int index = some->stuck[i] ? sr_to_int(-1 - (*column(all, some, HOLD))[i]) : all->count;
        if (index >= all->count || !all->obstacles[index].moves)
            continue;
        const sr_vec shift = sr_scale(shift_of(&all->obstacles[index], SR_LANE(some->start, i)), some->carried[i]);
        SR_SET_LANE(position, i, sr_add(SR_LANE(some->start, i), shift));
        SR_SET_LANE(velocity, i, sr_scale(shift, 1 / all->seconds[some->first + i]));
    }
}

/* The broad phase: takes the moves into the object's frame, and finds those that meet its bounds. */
SR_INLINE void approach(const obstacle *thing, const group *some, bool moves, sr_sweep *sweep)
{
    const float *radius = thing->response->radius + some->first;
    const obstacle own = *thing;
    SR_EACH_LANE
    {
        sr_vec start = SR_LANE(some->from, i);
        if (moves)
            start = sr_along(start, shift_of(&own, SR_LANE(some->start, i)), some->carried[i]);
        const sr_vec from = sr_turn_back(own.pose.rotation, sr_sub(start, own.pose.position));
        const sr_vec to = sr_turn_back(own.pose.rotation, sr_sub(SR_LANE(some->flight.end, i), own.pose.position));
        const float rounding = 2e-6f * (4 + own.remoteness + sr_vec_extent(from));
        const float skin = sr_max(rounding, 2e-6f * sr_vec_extent(to)), reach = skin + radius[i];
        const sr_vec apart =
            sr_vec_most(sr_sub(sr_vec_least(from, to), own.high), sr_sub(own.low, sr_vec_most(from, to)));
        SR_SET_LANE(sweep->from, i, from);
        SR_SET_LANE(sweep->to, i, to);
        sweep->skin[i] = skin;
        sweep->reach[i] = reach;
        sweep->grace[i] = rounding / 4 * (float)some->newborn[i];
        sweep->near[i] =
            some->active[i] & (sr_max(sr_max(apart.x, apart.y), apart.z) <= 2 * reach) & (sr_dot(to, to) < 1e24f);
    }
}

SR_INLINE void keep(float *row, int i, int taken, float value)
{
    row[i] = sr_pick(taken, value, row[i]);
}

SR_INLINE void keep_vector(sr_row *rows, int i, int taken, sr_vec value)
{
    SR_SET_LANE(rows, i, sr_pick_vec(taken, value, SR_LANE(rows, i)));
}

/* Keeps the hits that come sooner than those on the objects before. */
SR_INLINE void keep_nearest(const world *all, int index, bool moves, const sr_sweep *sweep, group *some)
{
    const obstacle own = all->obstacles[index];
    const response *values = own.response;
    sr_contact *contact = &some->contact;
    const float tick_rate = all->tick_rate;
    const int first = some->first;
    SR_EACH_LANE
    {
        const float share = sweep->share[i];
        const int taken = sweep->near[i] & (share < some->share[i]);
        const sr_vec from = SR_LANE(some->from, i), end = SR_LANE(some->flight.end, i);
        const sr_vec normal = sr_turn(own.pose.rotation, SR_LANE(sweep->normal, i));
        const sr_vec reached = sr_along(from, sr_sub(end, from), share);
        sr_vec point = sr_along(reached, normal, sweep->sunk[i]), velocity = {0};
        if (moves) {
            const sr_vec shift = shift_of(&own, SR_LANE(some->start, i));
            const float carried = some->carried[i] * (1 - share);
            point = sr_along(point, shift, carried);
            velocity = sr_scale(shift_of(&own, sr_along(reached, shift, carried - 1)), tick_rate);
        }
        keep(some->share, i, taken, share);
        keep_vector(contact->point, i, taken, point);
        keep_vector(contact->normal, i, taken, normal);
        keep_vector(contact->velocity, i, taken, velocity);
        keep(contact->skin, i, taken, sweep->skin[i]);
        keep(contact->bounce, i, taken, values->bounce[first + i]);
        keep(contact->friction, i, taken, values->friction[first + i]);
        keep(contact->scatter, i, taken, values->scatter[first + i]);
        keep(some->stick, i, taken, values->stick[first + i]);
        keep(some->die, i, taken, values->die[first + i]);
        some->obstacle[i] = sr_pick_int(taken, index, some->obstacle[i]);
        contact->hit[i] |= taken;
    }
}

SR_KERNEL(find_hits, (const world *all, group *restrict some, int round), (all, some, round))
{
    SR_EACH_LANE
    {
        some->share[i] = SR_MISS;
        some->contact.hit[i] = 0;
    }
    sr_sweep sweep;
    sweep.slack = round ? 0.25f : 0;
    for (int index = 0; index < all->count; index++) {
        const obstacle *thing = &all->obstacles[index];
        if (!thing->present)
            continue;
        if (thing->moves)
            approach(thing, some, true, &sweep);
        else
            approach(thing, some, false, &sweep);
        if (!sr_any(sweep.near))
            continue;
        sweep.scale = thing->pose.scale;
        if (thing->object->triangles)
            sr_triangles_sweep(thing->object->triangles, &sweep);
        else
            thing->object->kind->sweep(thing->object, &sweep);
        SR_EACH_LANE
        {
            sweep.near[i] &= sweep.share[i] <= 1;
        }
        if (!sr_any(sweep.near))
            continue;
        if (thing->moves)
            keep_nearest(all, index, true, &sweep, some);
        else
            keep_nearest(all, index, false, &sweep, some);
    }
}

/* The parabola that a step's two states imply. */
SR_INLINE void take_flight(const world *all, group *some)
{
    const sr_lanes *before = (const sr_lanes *)column(all, some, SR_EARLIER_VELOCITY);
    const sr_lanes *after = (const sr_lanes *)column(all, some, SR_IN_VELOCITY);
    const float *seconds = all->seconds + some->first, two_ticks = 2 / all->tick_rate;
    sr_flight *flight = &some->flight;
    SR_EACH_LANE
    {
        const sr_vec pull = sr_scale(sr_sub(SR_LANE(after, i), SR_LANE(before, i)), 1 / sr_max(seconds[i], 1e-9f));
        SR_SET_LANE(flight->position, i, SR_LANE(some->start, i));
        SR_SET_LANE(flight->velocity, i, SR_LANE(before, i));
        SR_SET_LANE(flight->acceleration, i, pull);
        flight->seconds[i] = seconds[i];
        flight->gentle[i] = sr_length(pull) * two_ticks;
        flight->leaning[i] = flight->creases[i] = 0;
    }
}

SR_INLINE float draw(uint32_t key, int32_t tick, int round, uint32_t which)
{
    return sr_random(key, sr_hash(sr_hash((uint32_t)tick, 0xb0117ceU), (uint32_t)round * 4 + which));
}

/* Moves those that hit up to the surface, and gives the batch where they now mean to end. */
SR_INLINE void follow(const world *all, group *some, const sr_row *reached)
{
    sr_lanes *position = column(all, some, SR_IN_POSITION), *velocity = column(all, some, SR_IN_VELOCITY);
    sr_word *support = (sr_word *)column(all, some, SUPPORT);
    float *hold = *column(all, some, HOLD), *bend = *column(all, some, SR_BEND_SHARE);
    sr_lanes *bend_position = column(all, some, SR_BEND_POSITION);
    const float *impact = all->impacts->share + some->first;
    const sr_flight *flight = &some->flight;
    const int moves = all->moves;
    SR_EACH_LANE
    {
        const int hit = some->contact.hit[i], smooth = hit & (impact[i] > 1);
        const sr_vec end = SR_LANE(flight->end, i), start = SR_LANE(some->start, i);

        SR_SET_LANE(position, i, sr_pick_vec(hit, end, SR_LANE(position, i)));
        SR_SET_LANE(velocity, i, sr_pick_vec(hit, SR_LANE(flight->end_velocity, i), SR_LANE(velocity, i)));
        support[i] = (uint32_t)sr_pick_int(hit, (int32_t)pack(SR_LANE(flight->support, i)), (int32_t)support[i]);
        keep(hold, i, hit, flight->grip[i]);
        /* A straight line, since a curve through the two states could dip into the surface. */
        keep(bend, i, smooth, 0.5f);
        SR_SET_LANE(bend_position, i,
                    sr_pick_vec(smooth, sr_scale(sr_add(start, end), 0.5f), SR_LANE(bend_position, i)));
        keep_vector(some->from, i, hit, SR_LANE(reached, i));
        keep(some->carried, i, hit, some->carried[i] * (1 - some->share[i]));
        some->active[i] = hit & (moves | (end.x != start.x) | (end.y != start.y) | (end.z != start.z));
    }
}

/* Ends a particle's step where it last touched, moving with that object. */
static void halt(const world *all, group *some, int i)
{
    const obstacle *thing = &all->obstacles[some->obstacle[i]];
    const sr_vec shift = thing->moves ? shift_of(thing, SR_LANE(some->start, i)) : (sr_vec){0};
    SR_SET_LANE(column(all, some, SR_IN_POSITION), i, sr_along(SR_LANE(some->from, i), shift, some->carried[i]));
    if (some->flight.leaning[i])
        SR_SET_LANE(column(all, some, SR_IN_VELOCITY), i, SR_LANE(some->contact.velocity, i));
    some->active[i] = 0;
}

static bool happens(float chance, const group *some, int i, float drawn)
{
    return chance >= 1 || (some->contact.arrives[i] && drawn < chance);
}

/* Records an impact, and lets the particle die or stick. */
static bool conclude(const world *all, group *some, int i, int round)
{
    const sr_contact *contact = &some->contact;
    const int lane = some->first + i;
    const uint32_t key = ((const sr_word *)sr_batch_read(all->batch, SR_IN_KEY))[lane];
    const bool dies = all->halts && happens(some->die[i], some, i, draw(key, all->tick, round, 2));
    const bool sticks = all->halts && happens(some->stick[i], some, i, draw(key, all->tick, round, 3));
    if (!contact->impact[i] && !dies && !sticks)
        return false;
    sr_impacts *impacts = all->impacts;
    const float share = sr_clamp(1 - some->flight.seconds[i] / all->seconds[lane], 1e-6f, 1 - 1e-6f);
    const float old = sr_ticks_old(all->tick, 0, ((const sr_whole *)sr_batch_read(all->batch, SR_BIRTH_TICK))[lane],
                                   sr_batch_read(all->batch, SR_BIRTH_FRACTION)[lane]);
    const float age = sr_max(old / all->tick_rate, 0) + share * all->seconds[lane];
    float *end = *column(all, some, SR_END) + i;
    if (impacts->share[lane] > 1 || dies) {
        (*column(all, some, SR_BEND_SHARE))[i] = share;
        SR_SET_LANE(column(all, some, SR_BEND_POSITION), i, SR_LANE(some->from, i));
    }
    const bool is_first = impacts->share[lane] > 1 && age < *end;
    if (is_first) {
        impacts->share[lane] = share;
        impacts->speed[lane] = contact->speed[i];
        impacts->object[lane] = all->obstacles[some->obstacle[i]].object;
        SR_SET_LANE(impacts->normal, lane, SR_LANE(contact->normal, i));
        SR_SET_LANE(impacts->position, lane, SR_LANE(some->from, i));
        SR_SET_LANE(impacts->velocity, lane, SR_LANE(contact->incoming, i));
    }
    if (dies)
        *end = sr_min(*end, age);
    else if (sticks)
        (*column(all, some, HOLD))[i] = (float)(-1 - some->obstacle[i]);
    if (dies || sticks) {
        some->flight.leaning[i] = !dies;
        halt(all, some, i);
    }
    if (dies)
        SR_SET_LANE(column(all, some, SR_IN_VELOCITY), i, SR_LANE(contact->incoming, i));
    return is_first;
}

SR_INLINE bool respond(const world *all, group *some, int round)
{
    sr_contact *contact = &some->contact;
    const sr_word *key = (const sr_word *)column(all, some, SR_IN_KEY);
    const int32_t tick = all->tick;
    if (round == 0)
        take_flight(all, some);
    if (all->scatters) {
        SR_EACH_LANE
        {
            contact->random[0][i] = draw(key[i], tick, round, 0);
            contact->random[1][i] = draw(key[i], tick, round, 1);
        }
    }
    _Alignas(64) sr_row reached[3];
    SR_EACH_LANE
    {
        const sr_vec from = SR_LANE(some->from, i);
        SR_SET_LANE(reached, i, sr_along(from, sr_sub(SR_LANE(some->flight.end, i), from), some->share[i]));
    }
    sr_rebound(&some->flight, contact, (sr_medium){1 / all->tick_rate, all->scatters, all->drags});
    follow(all, some, (const sr_row *)reached);
    bool any = false;
    const int32_t *notable = all->halts ? contact->hit : contact->impact;
    for (int i = sr_any(notable) ? 0 : SR_GROUP_SIZE; i < SR_GROUP_SIZE; i++)
        any |= notable[i] && conclude(all, some, i, round);
    return any;
}

SR_KERNEL(collide_groups, (const world *all, bool *any), (all, any))
{
    group some = {0};
    for (some.first = 0; some.first < all->batch->count; some.first += SR_GROUP_SIZE) {
        begin(all, &some);
        if (all->moves && sr_any(some.stuck))
            carry_stuck(all, &some);
        for (int round = 0; sr_any(some.active); round++) {
            find_hits(all, &some, round);
            if (!sr_any(some.contact.hit))
                break;
            *any |= respond(all, &some, round);
            for (int i = 0; round == MOST_ROUNDS && i < SR_GROUP_SIZE; i++)
                if (some.active[i])
                    halt(all, &some, i);
        }
    }
}

static bool has_bulk(sr_vec scale)
{
    return scale.x > LEAST_SCALE && scale.y > LEAST_SCALE && scale.z > LEAST_SCALE;
}

static bool is_same(sr_vec a, sr_vec b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static obstacle place(const sr_object *object, const response *values, const sr_source *source, int32_t tick)
{
    const uint32_t seed = source->performance->seed;
    const sr_pose pose = sr_object_pose(object, ((double)tick + 1) / source->tick_rate, seed);
    const sr_pose earlier = object->moves ? sr_object_pose(object, (double)tick / source->tick_rate, seed) : pose;
    obstacle thing = {
        object, values, pose, earlier, sr_times(object->low, pose.scale), sr_times(object->high, pose.scale)};
    thing.growth = has_bulk(earlier.scale) ? sr_vec_over(pose.scale, earlier.scale) : sr_vec_all(1);
    thing.remoteness = sr_vec_extent(pose.position);
    if (object->endless) {
        thing.low = (sr_vec){-INFINITY, 0, -INFINITY};
        thing.high = (sr_vec){INFINITY, 0, INFINITY};
    } else {
        thing.remoteness += sr_max(sr_vec_extent(thing.low), sr_vec_extent(thing.high)) / 2;
    }
    thing.present = has_bulk(pose.scale) && sr_dot(pose.position, pose.position) < 1e24f;
    thing.moves = thing.present &&
                  !(is_same(pose.position, earlier.position) && is_same(pose.scale, earlier.scale) &&
                    is_same(pose.rotation.x, earlier.rotation.x) && is_same(pose.rotation.y, earlier.rotation.y));
    return thing;
}

bool sr_collide(const sr_source *source, sr_batch *batch, int32_t tick, const float *seconds, const sr_block *block,
                sr_impacts *impacts)
{
    const sr_collider *colliders = source->emitter->colliders.items;
    const size_t count = source->emitter->colliders.count;
    size_t objects = 0;
    for (size_t i = 0; i < count; i++)
        objects += colliders[i].object_count;
    response *values = sr_alloc_aligned(count * sizeof *values + objects * sizeof(obstacle));
    world all = {batch,
                 seconds,
                 impacts,
                 (obstacle *)(values + count),
                 0,
                 tick,
                 source->tick_rate,
                 source->emitter->drags,
                 .steady = true};
    for (size_t i = 0; i < count; i++) {
        const sr_collider *collider = &colliders[i];
        sr_eval(&collider->bounce, block, &values[i].bounce);
        sr_eval(&collider->friction, block, &values[i].friction);
        sr_eval(&collider->scatter, block, &values[i].scatter);
        sr_eval(&collider->radius, block, &values[i].radius);
        sr_eval(&collider->stick, block, &values[i].stick);
        sr_eval(&collider->die, block, &values[i].die);
        all.scatters |= !sr_value_is(&collider->scatter, 0);
        all.halts |= !sr_value_is(&collider->stick, 0) || !sr_value_is(&collider->die, 0);
        const sr_inputs reads =
            collider->friction.reads | collider->radius.reads | collider->stick.reads | collider->die.reads;
        all.steady &= !(reads & ~(SR_READS(SR_IN_KEY) | SR_READS(SR_IN_ID) | SR_READS(SR_IN_LIFE)));
        for (size_t k = 0; k < collider->object_count; k++) {
            const obstacle thing = place(collider->objects[k], &values[i], source, tick);
            all.obstacles[all.count++] = thing;
            all.moves |= thing.moves;
            all.steady &= !thing.moves && thing.present;
        }
    }
    bool any = false;
    collide_groups(&all, &any);
    free(values);
    return any;
}
