/* Each particle's step is swept against the objects, turned by the first that it meets, and swept again until it is
 * clear. A moving object is met in its pose at the end of the tick, by a move whose start it has carried along. */
#include "sim/world/collide.h"

#include <stdlib.h>
#include <string.h>

/* A particle with more impacts than this in a tick waits out the rest of it. */
enum { MOST_ROUNDS = 48 };

/* SR_CONTACT holds the normal of what a particle rests on, or 0; and then the friction there, or for one that is
 * stuck, -1 less the index of its obstacle. */
enum { SUPPORT = SR_CONTACT, HOLD, NORMAL_STEPS = 511 };

typedef struct {
    sr_batch *batch;
    const float *seconds;
    sr_impacts *impacts;
    const sr_obstacle *obstacles;
    int count;
    int32_t tick;
    float tick_rate;
    bool drags, moves, scatters, halts;
    bool steady; /* nothing but a change in its forces can disturb a particle at rest */
} collision_job;

SR_INLINE sr_lanes *column(const collision_job *job, const sr_collision_state *packet, int index)
{
    return (sr_lanes *)(*sr_batch_column(job->batch, index) + packet->first);
}

SR_INLINE uint32_t pack(sr_vec normal)
{
    const sr_vec steps = sr_madd(sr_vec_splat(1024.5f), normal, NORMAL_STEPS);
    return ((uint32_t)(int32_t)steps.x & 1023) | ((uint32_t)(int32_t)steps.y & 1023) << 10 |
           ((uint32_t)(int32_t)steps.z & 1023) << 20;
}

SR_INLINE sr_vec unpack(uint32_t word)
{
    const sr_vec steps = {(float)((int32_t)(word << 22) >> 22), (float)((int32_t)(word << 12) >> 22),
                          (float)((int32_t)(word << 2) >> 22)};
    return sr_vec_div(steps, sr_vec_splat(NORMAL_STEPS));
}

/* Puts back those that are stuck or that friction still holds; the rest become active. */
SR_INLINE void begin(const collision_job *job, sr_collision_state *packet)
{
    const sr_lanes *earlier = (const sr_lanes *)column(job, packet, SR_EARLIER_POSITION);
    const sr_lanes *earlier_velocity = (const sr_lanes *)column(job, packet, SR_EARLIER_VELOCITY);
    sr_lanes *position = column(job, packet, SR_IN_POSITION), *velocity = column(job, packet, SR_IN_VELOCITY);
    const sr_lane_int *birth_tick = (const sr_lane_int *)column(job, packet, SR_BIRTH_TICK);
    sr_lane_uint *support = (sr_lane_uint *)column(job, packet, SUPPORT);
    const float *hold = *column(job, packet, HOLD), *seconds = job->seconds + packet->first;
    float *bend = *column(job, packet, SR_BEND_SHARE), *impact = job->impacts->share + packet->first;
    const int steady = job->steady, tick = job->tick;
    const float tick_rate = job->tick_rate;
    SR_EACH_LANE
    {
        const sr_vec start = SR_LANE(earlier, i), before = SR_LANE(earlier_velocity, i), after = SR_LANE(velocity, i);
        const sr_vec normal = unpack(support[i]), rub = sr_cross(after, normal);
        const float held = -sr_dot(after, normal), grip = hold[i] * held;
        const int stepped = seconds[i] > 0, stuck = stepped & (hold[i] < 0);
        const int sleeps =
            steady & (sr_dot(before, before) == 0) & (held > 0) & (sr_dot(rub, rub) <= 0.98f * grip * grip);
        const int stays = stuck | (stepped & sleeps), active = stepped & !stays;
        const sr_vec end = sr_select_vec(stays, start, SR_LANE(position, i));
        SR_SET_LANE(position, i, end);
        SR_SET_LANE(velocity, i, sr_select_vec(stays, (sr_vec){0}, after));
        SR_SET_LANE(packet->start, i, start);
        SR_SET_LANE(packet->from, i, start);
        SR_SET_LANE(packet->path.end, i, end);
        SR_SET_LANE(packet->path.support, i, normal);
        support[i] &= (uint32_t)active - 1;
        packet->carried[i] = seconds[i] * tick_rate;
        packet->active[i] = active;
        packet->stuck[i] = stuck;
        packet->newborn[i] = birth_tick[i] >= tick - 1;
        bend[i] = impact[i] = SR_MISS;
    }
}

SR_INLINE void carry_stuck(const collision_job *job, const sr_collision_state *packet)
{
    sr_lanes *position = column(job, packet, SR_IN_POSITION), *velocity = column(job, packet, SR_IN_VELOCITY);
    for (int i = 0; i < SR_PACKET_SIZE; i++) {
        const int index = packet->stuck[i] ? sr_to_int(-1 - (*column(job, packet, HOLD))[i]) : job->count;
        if (index >= job->count || !job->obstacles[index].moves)
            continue;
        const sr_vec shift =
            sr_scale(sr_obstacle_shift(&job->obstacles[index], SR_LANE(packet->start, i)), packet->carried[i]);
        SR_SET_LANE(position, i, sr_add(SR_LANE(packet->start, i), shift));
        SR_SET_LANE(velocity, i, sr_scale(shift, 1 / job->seconds[packet->first + i]));
    }
}

/* The parabola that a step's two states imply. */
SR_INLINE void fit_parabola(const collision_job *job, sr_collision_state *packet)
{
    const sr_lanes *before = (const sr_lanes *)column(job, packet, SR_EARLIER_VELOCITY);
    const sr_lanes *after = (const sr_lanes *)column(job, packet, SR_IN_VELOCITY);
    const float *seconds = job->seconds + packet->first, two_ticks = 2 / job->tick_rate;
    sr_trajectory *path = &packet->path;
    SR_EACH_LANE
    {
        const sr_vec pull = sr_scale(sr_sub(SR_LANE(after, i), SR_LANE(before, i)), 1 / sr_max(seconds[i], 1e-9f));
        SR_SET_LANE(path->position, i, SR_LANE(packet->start, i));
        SR_SET_LANE(path->velocity, i, SR_LANE(before, i));
        SR_SET_LANE(path->acceleration, i, pull);
        path->seconds[i] = seconds[i];
        path->gentle[i] = sr_length(pull) * two_ticks;
        path->resting[i] = path->creases[i] = 0;
    }
}

SR_INLINE float random_for(uint32_t key, int32_t tick, int round, uint32_t which)
{
    return sr_random(key, sr_hash(sr_hash((uint32_t)tick, 0xb0117ceU), (uint32_t)round * 4 + which));
}

/* Moves those that hit up to the surface, and gives the batch where they now mean to end. */
SR_INLINE void move_to_contact(const collision_job *job, sr_collision_state *packet, const sr_packet *reached)
{
    sr_lanes *position = column(job, packet, SR_IN_POSITION), *velocity = column(job, packet, SR_IN_VELOCITY);
    sr_lane_uint *support = (sr_lane_uint *)column(job, packet, SUPPORT);
    float *hold = *column(job, packet, HOLD), *bend = *column(job, packet, SR_BEND_SHARE);
    sr_lanes *bend_position = column(job, packet, SR_BEND_POSITION);
    const float *impact = job->impacts->share + packet->first;
    const sr_trajectory *path = &packet->path;
    const int moves = job->moves;
    SR_EACH_LANE
    {
        const int hit = packet->contact.hit[i], smooth = hit & (impact[i] > 1);
        const sr_vec end = SR_LANE(path->end, i), start = SR_LANE(packet->start, i);
        SR_SET_LANE(position, i, sr_select_vec(hit, end, SR_LANE(position, i)));
        SR_SET_LANE(velocity, i, sr_select_vec(hit, SR_LANE(path->end_velocity, i), SR_LANE(velocity, i)));
        support[i] = (uint32_t)sr_select_int(hit, (int32_t)pack(SR_LANE(path->support, i)), (int32_t)support[i]);
        sr_store_if(hold, i, hit, path->grip[i]);
        /* A straight line, since a curve through the two states could dip into the surface. */
        sr_store_if(bend, i, smooth, 0.5f);
        SR_SET_LANE(bend_position, i,
                    sr_select_vec(smooth, sr_scale(sr_add(start, end), 0.5f), SR_LANE(bend_position, i)));
        sr_store_vec_if(packet->from, i, hit, SR_LANE(reached, i));
        sr_store_if(packet->carried, i, hit, packet->carried[i] * (1 - packet->share[i]));
        packet->active[i] = hit & (moves | (end.x != start.x) | (end.y != start.y) | (end.z != start.z));
    }
}

/* Ends a particle's step where it last touched, moving with that object. */
static void halt(const collision_job *job, sr_collision_state *packet, int i)
{
    const sr_obstacle *obstacle = &job->obstacles[packet->obstacle[i]];
    const sr_vec shift = obstacle->moves ? sr_obstacle_shift(obstacle, SR_LANE(packet->start, i)) : (sr_vec){0};
    SR_SET_LANE(column(job, packet, SR_IN_POSITION), i, sr_madd(SR_LANE(packet->from, i), shift, packet->carried[i]));
    if (packet->path.resting[i])
        SR_SET_LANE(column(job, packet, SR_IN_VELOCITY), i, SR_LANE(packet->contact.velocity, i));
    packet->active[i] = 0;
}

static bool passes_chance(float chance, const sr_collision_state *packet, int i, float drawn)
{
    return chance >= 1 || (packet->contact.arrives[i] && drawn < chance);
}

/* Records an impact, and lets the particle die or stick. */
static bool record_impact(const collision_job *job, sr_collision_state *packet, int i, int round)
{
    const sr_contact *contact = &packet->contact;
    const int lane = packet->first + i;
    const uint32_t key = ((const sr_lane_uint *)sr_batch_read(job->batch, SR_IN_KEY))[lane];
    const bool dies = job->halts && passes_chance(packet->die[i], packet, i, random_for(key, job->tick, round, 2));
    const bool sticks = job->halts && passes_chance(packet->stick[i], packet, i, random_for(key, job->tick, round, 3));
    if (!contact->impact[i] && !dies && !sticks)
        return false;
    sr_impacts *impacts = job->impacts;
    const float share = sr_clamp(1 - packet->path.seconds[i] / job->seconds[lane], 1e-6f, 1 - 1e-6f);
    const float old = sr_ticks_old(job->tick, 0, sr_batch_birth_ticks(job->batch)[lane],
                                   sr_batch_read(job->batch, SR_BIRTH_FRACTION)[lane]);
    const float age = sr_max(old / job->tick_rate, 0) + share * job->seconds[lane];
    float *end = *column(job, packet, SR_END) + i;
    if (impacts->share[lane] > 1 || dies) {
        (*column(job, packet, SR_BEND_SHARE))[i] = share;
        SR_SET_LANE(column(job, packet, SR_BEND_POSITION), i, SR_LANE(packet->from, i));
    }
    const bool is_first = impacts->share[lane] > 1 && age < *end;
    if (is_first) {
        impacts->share[lane] = share;
        impacts->speed[lane] = contact->speed[i];
        impacts->object[lane] = job->obstacles[packet->obstacle[i]].object;
        SR_SET_LANE(impacts->normal, lane, SR_LANE(contact->normal, i));
    }
    if (dies)
        *end = sr_min(*end, age);
    else if (sticks)
        (*column(job, packet, HOLD))[i] = (float)(-1 - packet->obstacle[i]);
    if (dies || sticks) {
        packet->path.resting[i] = !dies;
        halt(job, packet, i);
    }
    if (dies)
        SR_SET_LANE(column(job, packet, SR_IN_VELOCITY), i, SR_LANE(contact->incoming, i));
    return is_first;
}

SR_INLINE bool respond(const collision_job *job, sr_collision_state *packet, int round)
{
    sr_contact *contact = &packet->contact;
    const sr_lane_uint *key = (const sr_lane_uint *)column(job, packet, SR_IN_KEY);
    const int32_t tick = job->tick;
    if (round == 0)
        fit_parabola(job, packet);
    if (job->scatters) {
        SR_EACH_LANE
        {
            contact->random[0][i] = random_for(key[i], tick, round, 0);
            contact->random[1][i] = random_for(key[i], tick, round, 1);
        }
    }
    _Alignas(64) sr_packet reached[3];
    SR_EACH_LANE
    {
        const sr_vec from = SR_LANE(packet->from, i);
        SR_SET_LANE(reached, i, sr_madd(from, sr_sub(SR_LANE(packet->path.end, i), from), packet->share[i]));
    }
    sr_rebound(&packet->path, contact, (sr_rebound_options){1 / job->tick_rate, job->scatters, job->drags});
    move_to_contact(job, packet, (const sr_packet *)reached);
    bool any = false;
    const int32_t *notable = job->halts ? contact->hit : contact->impact;
    for (int i = sr_any(notable) ? 0 : SR_PACKET_SIZE; i < SR_PACKET_SIZE; i++)
        any |= notable[i] && record_impact(job, packet, i, round);
    return any;
}

SR_KERNEL(collide_packets, (const collision_job *job, bool *any), (job, any))
{
    sr_collision_state packet = {0};
    for (packet.first = 0; packet.first < job->batch->count; packet.first += SR_PACKET_SIZE) {
        begin(job, &packet);
        if (job->moves && sr_any(packet.stuck))
            carry_stuck(job, &packet);
        for (int round = 0; sr_any(packet.active); round++) {
            sr_find_hits(&(sr_obstacles){job->obstacles, job->count, job->tick_rate}, &packet, round);
            if (!sr_any(packet.contact.hit))
                break;
            *any |= respond(job, &packet, round);
            for (int i = 0; round == MOST_ROUNDS && i < SR_PACKET_SIZE; i++)
                if (packet.active[i])
                    halt(job, &packet, i);
        }
    }
}

/* Lists the particles that touch a surface or may reach one. With more than `most`, it gives only a count above that.
 */
SR_KERNEL(list_candidates, (const collision_job *job, int most, int *restrict list, int *count),
          (job, most, list, count))
{
    const sr_lane_uint *support = (const sr_lane_uint *)sr_batch_read(job->batch, SUPPORT);
    const float *hold = sr_batch_read(job->batch, HOLD), *seconds = job->seconds;
    float *bend = *sr_batch_column(job->batch, SR_BEND_SHARE), *impact = job->impacts->share;
    const int lanes = sr_lanes_for(job->batch->count);
    _Alignas(64) int32_t near[SR_BLOCK] = {0};
    int found = 0;
    SR_INDEPENDENT
    for (int i = 0; i < lanes; i++) {
        near[i] = (seconds[i] > 0) & ((support[i] != 0) | (hold[i] < 0));
        found += near[i];
        bend[i] = impact[i] = SR_MISS;
    }
    if (found <= most) {
        sr_mark_near(&(sr_obstacles){job->obstacles, job->count, job->tick_rate}, job->batch, seconds, near);
        found = 0;
        for (int first = 0; first < lanes && found <= most; first += SR_PACKET_SIZE)
            for (int i = sr_any(near + first) ? 0 : SR_PACKET_SIZE; i < SR_PACKET_SIZE; i++) {
                list[found] = first + i;
                found += near[first + i];
            }
    }
    *count = found;
}

/* The columns that collisions use. */
static const struct {
    int first, count;
    bool written;
} used_columns[] = {{SR_IN_POSITION, 3, true}, {SR_IN_VELOCITY, 3, true}, {SR_END, 1, true}, {SR_BEND_SHARE, 6, true},
                    {SR_EARLIER_POSITION, 6},  {SR_BIRTH_TICK, 2},        {SR_IN_KEY, 1}};

/* `to` may be `from`, since the list rises. Columns hold integers too, so these copy bits. */
static void gather(float *to, const float *from, const int *list, int count)
{
    for (int i = 0; i < count; i++)
        ((sr_lane_uint *)to)[i] = ((const sr_lane_uint *)from)[list[i]];
}

static void gather_padded(float *to, const float *from, const int *list, int count)
{
    memset(to + sr_lanes_for(count) - SR_PACKET_SIZE, 0, sizeof(sr_packet));
    gather(to, from, list, count);
}

static void scatter(float *to, const float *from, const int *list, int count)
{
    for (int i = 0; i < count; i++)
        ((sr_lane_uint *)to)[list[i]] = ((const sr_lane_uint *)from)[i];
}

/* A packet costs as much for one hit as for sixteen, so a few candidates are collided in a batch of their own. */
static bool collide_gathered(collision_job job, sr_collider_values *values, size_t collider_count, const int *list,
                             int count)
{
    sr_batch *whole = job.batch, *few = sr_batch_new(whole->layout);
    sr_impacts *impacts = job.impacts;
    _Alignas(64) sr_impacts own;
    _Alignas(64) sr_lanes seconds;
    few->count = count;
    gather_padded(seconds, job.seconds, list, count);
    for (size_t k = 0; k < SR_COUNT(used_columns); k++)
        for (int part = 0; part < used_columns[k].count; part++)
            gather_padded(sr_batch_column(few, used_columns[k].first)[part],
                          sr_batch_vector(whole, used_columns[k].first)[part], list, count);
    sr_lanes *rows = (sr_lanes *)values;
    for (size_t k = 0; k < collider_count * sizeof *values / sizeof *rows; k++)
        gather(rows[k], rows[k], list, count);

    job.batch = few, job.seconds = seconds, job.impacts = &own;
    bool any = false;
    collide_packets(&job, &any);

    for (size_t k = 0; k < SR_COUNT(used_columns); k++)
        for (int part = 0; used_columns[k].written && part < used_columns[k].count; part++)
            scatter(sr_batch_column(whole, used_columns[k].first)[part],
                    sr_batch_vector(few, used_columns[k].first)[part], list, count);
    for (int i = 0; any && i < count; i++)
        if (own.share[i] <= 1) {
            impacts->share[list[i]] = own.share[i];
            impacts->speed[list[i]] = own.speed[i];
            impacts->object[list[i]] = own.object[i];
            SR_SET_LANE(impacts->normal, list[i], SR_LANE(own.normal, i));
        }
    free(few);
    return any;
}

sr_obstacles sr_obstacles_place(const sr_collider *colliders, size_t count, const sr_source *source, int32_t tick,
                                const sr_block *block)
{
    size_t objects = 0;
    for (size_t i = 0; i < count; i++)
        objects += colliders[i].object_count;
    sr_collider_values *values = sr_alloc_aligned(count * sizeof *values + objects * sizeof(sr_obstacle));
    sr_obstacle *obstacles = (sr_obstacle *)(values + count), *next = obstacles;
    for (size_t i = 0; i < count; i++) {
        const sr_collider *collider = &colliders[i];
        sr_eval(&collider->bounce, block, &values[i].bounce);
        sr_eval(&collider->friction, block, &values[i].friction);
        sr_eval(&collider->scatter, block, &values[i].scatter);
        sr_eval(&collider->radius, block, &values[i].radius);
        sr_eval(&collider->stick, block, &values[i].stick);
        sr_eval(&collider->die, block, &values[i].die);
        for (size_t k = 0; k < collider->object_count; k++)
            *next++ = sr_obstacle_place(collider->objects[k], &values[i], source, tick);
    }
    return (sr_obstacles){obstacles, (int)objects, source->tick_rate, values};
}

bool sr_is_stuck(const sr_batch *batch, int lane)
{
    return sr_batch_read(batch, HOLD)[lane] < 0;
}

void sr_forget_support(sr_batch *batch, int lane)
{
    (*sr_batch_column(batch, SUPPORT))[lane] = 0;
}

bool sr_collide(const sr_source *source, sr_batch *batch, int32_t tick, const float *seconds, const sr_block *block,
                sr_impacts *impacts)
{
    const sr_collider *colliders = source->emitter->colliders.items;
    const size_t count = source->emitter->colliders.count;
    const sr_obstacles scene = sr_obstacles_place(colliders, count, source, tick, block);
    const bool drags = source->emitter->drags;
    collision_job job = {batch, seconds,           impacts, scene.obstacles, scene.count,
                         tick,  source->tick_rate, drags,   .steady = true};
    for (const sr_collider *collider = colliders; collider < colliders + count; collider++) {
        job.scatters |= !sr_value_is(&collider->scatter, 0);
        job.halts |= !sr_value_is(&collider->stick, 0) || !sr_value_is(&collider->die, 0);
        const sr_inputs reads =
            collider->friction.reads | collider->radius.reads | collider->stick.reads | collider->die.reads;
        job.steady &= !(reads & ~(SR_READS(SR_IN_KEY) | SR_READS(SR_IN_ID) | SR_READS(SR_IN_LIFE)));
    }
    for (const sr_obstacle *obstacle = scene.obstacles; obstacle < scene.obstacles + scene.count; obstacle++) {
        job.moves |= obstacle->moves;
        job.steady &= !obstacle->moves && obstacle->present;
    }
    bool any = false;
    const int most = batch->count / 4;
    int candidates[SR_BLOCK], candidate_count = 0;
    list_candidates(&job, most, candidates, &candidate_count);
    if (candidate_count > most)
        collide_packets(&job, &any);
    else if (candidate_count)
        any = collide_gathered(job, scene.values, count, candidates, candidate_count);
    free(scene.values);
    return any;
}
