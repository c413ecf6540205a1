/* Each particle's step is swept against the objects, turned by the first that it meets, and swept again until it is
 * clear. A moving object is met in its pose at the end of the tick, by a move whose start it has carried along. */
#include "sim/world/collide.h"

#include "sim/world/hits.h"

#include <stdlib.h>

/* A particle with more impacts than this in a tick waits out the rest of it. */
enum { MOST_ROUNDS = 48 };

/* SR_CONTACT holds the normal of what a particle rests on, or 0; and then the friction there, or for one that is
 * stuck, -1 less the index of its obstacle. */
enum { SUPPORT = SR_CONTACT, HOLD, NORMAL_STEPS = 511 };

typedef struct {
    sr_batch *batch;
    const float *seconds;
    sr_impacts *impacts;
    sr_obstacle *obstacles;
    int count;
    int32_t tick;
    float tick_rate;
    bool drags, moves, scatters, halts;
    bool steady; /* nothing but a change in its forces can disturb a particle at rest */
} world;

SR_INLINE sr_lanes *column(const world *all, const sr_movers *some, int index)
{
    return (sr_lanes *)(*sr_batch_column(all->batch, index) + some->first);
}

SR_INLINE uint32_t pack(sr_vec normal)
{
    const sr_vec steps = sr_madd(sr_vec_all(1024.5f), normal, NORMAL_STEPS);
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
SR_INLINE void begin(const world *all, sr_movers *some)
{
    const sr_lanes *earlier = (const sr_lanes *)column(all, some, SR_EARLIER_POSITION);
    const sr_lanes *earlier_velocity = (const sr_lanes *)column(all, some, SR_EARLIER_VELOCITY);
    sr_lanes *position = column(all, some, SR_IN_POSITION), *velocity = column(all, some, SR_IN_VELOCITY);
    const sr_lane_int *birth_tick = (const sr_lane_int *)column(all, some, SR_BIRTH_TICK);
    sr_lane_uint *support = (sr_lane_uint *)column(all, some, SUPPORT);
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

SR_INLINE void carry_stuck(const world *all, const sr_movers *some)
{
    sr_lanes *position = column(all, some, SR_IN_POSITION), *velocity = column(all, some, SR_IN_VELOCITY);
    for (int i = 0; i < SR_GROUP_SIZE; i++) {
        const int index = some->stuck[i] ? sr_to_int(-1 - (*column(all, some, HOLD))[i]) : all->count;
        if (index >= all->count || !all->obstacles[index].moves)
            continue;
        const sr_vec shift =
            sr_scale(sr_obstacle_shift(&all->obstacles[index], SR_LANE(some->start, i)), some->carried[i]);
        SR_SET_LANE(position, i, sr_add(SR_LANE(some->start, i), shift));
        SR_SET_LANE(velocity, i, sr_scale(shift, 1 / all->seconds[some->first + i]));
    }
}

/* The parabola that a step's two states imply. */
SR_INLINE void take_flight(const world *all, sr_movers *some)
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
SR_INLINE void follow(const world *all, sr_movers *some, const sr_row *reached)
{
    sr_lanes *position = column(all, some, SR_IN_POSITION), *velocity = column(all, some, SR_IN_VELOCITY);
    sr_lane_uint *support = (sr_lane_uint *)column(all, some, SUPPORT);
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
        support[i] = (uint32_t)sr_select_int(hit, (int32_t)pack(SR_LANE(flight->support, i)), (int32_t)support[i]);
        sr_keep(hold, i, hit, flight->grip[i]);
        /* A straight line, since a curve through the two states could dip into the surface. */
        sr_keep(bend, i, smooth, 0.5f);
        SR_SET_LANE(bend_position, i,
                    sr_pick_vec(smooth, sr_scale(sr_add(start, end), 0.5f), SR_LANE(bend_position, i)));
        sr_keep_vector(some->from, i, hit, SR_LANE(reached, i));
        sr_keep(some->carried, i, hit, some->carried[i] * (1 - some->share[i]));
        some->active[i] = hit & (moves | (end.x != start.x) | (end.y != start.y) | (end.z != start.z));
    }
}

/* Ends a particle's step where it last touched, moving with that object. */
static void halt(const world *all, sr_movers *some, int i)
{
    const sr_obstacle *thing = &all->obstacles[some->obstacle[i]];
    const sr_vec shift = thing->moves ? sr_obstacle_shift(thing, SR_LANE(some->start, i)) : (sr_vec){0};
    SR_SET_LANE(column(all, some, SR_IN_POSITION), i, sr_madd(SR_LANE(some->from, i), shift, some->carried[i]));
    if (some->flight.leaning[i])
        SR_SET_LANE(column(all, some, SR_IN_VELOCITY), i, SR_LANE(some->contact.velocity, i));
    some->active[i] = 0;
}

static bool happens(float chance, const sr_movers *some, int i, float drawn)
{
    return chance >= 1 || (some->contact.arrives[i] && drawn < chance);
}

/* Records an impact, and lets the particle die or stick. */
static bool conclude(const world *all, sr_movers *some, int i, int round)
{
    const sr_contact *contact = &some->contact;
    const int lane = some->first + i;
    const uint32_t key = ((const sr_lane_uint *)sr_batch_read(all->batch, SR_IN_KEY))[lane];
    const bool dies = all->halts && happens(some->die[i], some, i, draw(key, all->tick, round, 2));
    const bool sticks = all->halts && happens(some->stick[i], some, i, draw(key, all->tick, round, 3));
    if (!contact->impact[i] && !dies && !sticks)
        return false;
    sr_impacts *impacts = all->impacts;
    const float share = sr_clamp(1 - some->flight.seconds[i] / all->seconds[lane], 1e-6f, 1 - 1e-6f);
    const float old = sr_ticks_old(all->tick, 0, sr_batch_birth_ticks(all->batch)[lane],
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

SR_INLINE bool respond(const world *all, sr_movers *some, int round)
{
    sr_contact *contact = &some->contact;
    const sr_lane_uint *key = (const sr_lane_uint *)column(all, some, SR_IN_KEY);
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
        SR_SET_LANE(reached, i, sr_madd(from, sr_sub(SR_LANE(some->flight.end, i), from), some->share[i]));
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
    sr_movers some = {0};
    for (some.first = 0; some.first < all->batch->count; some.first += SR_GROUP_SIZE) {
        begin(all, &some);
        if (all->moves && sr_any(some.stuck))
            carry_stuck(all, &some);
        for (int round = 0; sr_any(some.active); round++) {
            sr_find_hits(&(sr_course){all->obstacles, all->count, all->tick_rate}, &some, round);
            if (!sr_any(some.contact.hit))
                break;
            *any |= respond(all, &some, round);
            for (int i = 0; round == MOST_ROUNDS && i < SR_GROUP_SIZE; i++)
                if (some.active[i])
                    halt(all, &some, i);
        }
    }
}

bool sr_collide(const sr_source *source, sr_batch *batch, int32_t tick, const float *seconds, const sr_block *block,
                sr_impacts *impacts)
{
    const sr_collider *colliders = source->emitter->colliders.items;
    const size_t count = source->emitter->colliders.count;
    size_t objects = 0;
    for (size_t i = 0; i < count; i++)
        objects += colliders[i].object_count;
    sr_response *values = sr_alloc_aligned(count * sizeof *values + objects * sizeof(sr_obstacle));
    world all = {batch,
                 seconds,
                 impacts,
                 (sr_obstacle *)(values + count),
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
            const sr_obstacle thing = sr_obstacle_place(collider->objects[k], &values[i], source, tick);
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
