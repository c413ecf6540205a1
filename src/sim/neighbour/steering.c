/* Every urge is a rate times the particle's pace, so a flock turns in the same time at any scale and speed. */
#include "sim/neighbour/steering.h"

#include "sim/force/flock.h"
#include "sim/neighbour/survey.h"
#include "sim/step.h"

#include <stdlib.h>
#include <string.h>

/* In 1/s, for a weight of 1. */
#define SEPARATION_RATE 6.0f
#define ALIGNMENT_RATE 12.0f
#define COHESION_RATE 40.0f
#define FOLLOW_RATE 4.0f
#define FLEE_RATE 16.0f
#define SWERVE_RATE 24.0f
#define CRUISE_RATE 3.0f
/* In radii a second: one that is slower steers as if it went at this pace. */
#define LEAST_PACE 0.5f

enum { BATCHES_A_JOB = 4 };

typedef SR_ARRAY(size_t) batch_starts;

struct sr_steering {
    sr_population own, other;
    batch_starts own_starts, other_starts; /* of each batch's particles in the population */
    SR_ARRAY(sr_neighbourhood) found;
};

typedef struct steering_pass steering_pass;
struct steering_pass {
    const sr_emitter_state *state;
    int32_t tick;
    void (*visit)(const steering_pass *pass, size_t index, const sr_step_start *start);
    size_t *starts;
    sr_population *population;
    const sr_flock *flock;
    const sr_flock_other *other; /* NULL while it looks at its own kind */
    const sr_neighbourhood *found;
};

static void visit_batches(void *context, size_t job, int worker)
{
    (void)worker;
    const steering_pass *pass = context;
    sr_step_start start;
    for (size_t i = job * BATCHES_A_JOB; i < (job + 1) * BATCHES_A_JOB && i < pass->state->batches.count; i++) {
        sr_step_look(&pass->state->schedule.source, pass->state->batches.items[i], pass->tick, &start);
        pass->visit(pass, i, &start);
    }
}

static void run_pass(steering_pass pass, sr_pool *pool)
{
    sr_pool_for(pool, (pass.state->batches.count + BATCHES_A_JOB - 1) / BATCHES_A_JOB, visit_batches, &pass);
}

static void count_batch(const steering_pass *pass, size_t index, const sr_step_start *start)
{
    pass->starts[index + 1] = (size_t)start->living;
}

/* One that has left the floats would spoil the sums of all that share its bucket. */
SR_INLINE sr_vec bounded(sr_vec a)
{
    return sr_vec_min(sr_vec_max(a, sr_vec_splat(-1e15f)), sr_vec_splat(1e15f));
}

static void copy_batch(const steering_pass *pass, size_t index, const sr_step_start *start)
{
    const sr_batch *batch = pass->state->batches.items[index];
    const sr_lanes *position = sr_batch_vector(batch, SR_IN_POSITION);
    const sr_lanes *velocity = sr_batch_vector(batch, SR_IN_VELOCITY);
    const sr_population *to = pass->population;
    float *const places[3] = {to->position[0].items, to->position[1].items, to->position[2].items};
    size_t next = pass->starts[index];
    for (int i = 0; i < batch->count; i++)
        if (start->seconds[i] > 0) {
            SR_SET_LANE(places, next, bounded(SR_LANE(position, i)));
            to->velocity.items[next++] = bounded(SR_LANE(velocity, i));
        }
}

static void gather(const sr_emitter_state *state, int32_t tick, batch_starts *starts, sr_population *population,
                   sr_pool *pool)
{
    SR_RESERVE(*starts, state->batches.count + 1);
    starts->items[0] = 0;
    run_pass((steering_pass){state, tick, count_batch, starts->items}, pool);
    for (size_t i = 0; i < state->batches.count; i++)
        starts->items[i + 1] += starts->items[i];
    sr_population_resize(population, starts->items[state->batches.count]);
    run_pass((steering_pass){state, tick, copy_batch, starts->items, population}, pool);
}

/* A batch as its steering sees it. */
typedef struct {
    _Alignas(64) sr_lanes weight, offset[3], velocity[3], crowding[3]; /* its neighbourhoods */
    sr_lanes pace;
    const sr_block *block;
    sr_lanes *steering;
} boid_batch;

SR_INLINE sr_vec at_most(sr_vec a, float length)
{
    return sr_scale(a, sr_min(length / sr_length(a), 1));
}

SR_INLINE void view_boids(const steering_pass *pass, size_t index, const sr_step_start *start, boid_batch *boids)
{
    const sr_flock *flock = pass->flock;
    boids->block = &start->block;
    boids->steering = sr_batch_column(pass->state->batches.items[index], SR_STEERING + 3 * flock->rank);
    const int lanes = start->block.lanes;
    if (flock->speed.width)
        sr_eval(&flock->speed, &start->block, &boids->pace);
    for (int i = 0; !flock->speed.width && i < lanes; i++)
        boids->pace[i] = sr_length(SR_INPUT_LANE(&start->block, SR_IN_VELOCITY, i));
    const float least = LEAST_PACE * (float)flock->radius;
    for (int i = 0; i < lanes; i++)
        boids->pace[i] = sr_max(boids->pace[i], least);
    const sr_neighbourhood *next = pass->found ? pass->found + pass->starts[index] : NULL;
    for (int i = 0; next && i < lanes; i++) {
        const sr_neighbourhood found = start->seconds[i] > 0 ? *next++ : (sr_neighbourhood){0};
        boids->weight[i] = found.weight;
        SR_SET_LANE(boids->offset, i, found.offset);
        SR_SET_LANE(boids->velocity, i, found.velocity);
        SR_SET_LANE(boids->crowding, i, found.crowding);
    }
}

/* The share of a gap that closes in a tick, as a rate: however strong the urge, it never overshoots. */
SR_INLINE float implicit_rate(float rate, float tick_seconds)
{
    return rate / (1 + rate * tick_seconds);
}

SR_KERNEL(steer_by_own, (const steering_pass *pass, size_t index, const sr_step_start *start), (pass, index, start))
{
    const sr_flock *flock = pass->flock;
    boid_batch boids;
    view_boids(pass, index, start, &boids);
    sr_lanes separation, alignment, cohesion;
    sr_eval(&flock->separation, boids.block, &separation);
    sr_eval(&flock->alignment, boids.block, &alignment);
    sr_eval(&flock->cohesion, boids.block, &cohesion);
    const sr_block block = start->block;
    const float radius = (float)flock->radius, tick_seconds = 1 / pass->state->schedule.source.tick_rate;
    SR_INDEPENDENT
    for (int i = 0; i < block.lanes; i++) {
        const sr_vec velocity = SR_INPUT_LANE(&block, SR_IN_VELOCITY, i);
        /* Vicsek's rule: the neighbours' heading at its own speed, since a mean velocity would slow a flock that has
         * yet to agree. */
        const sr_vec heading = sr_normalize(SR_LANE(boids.velocity, i));
        const sr_vec turn = sr_sub(sr_scale(heading, sr_length(velocity)), velocity);
        const sr_vec inward = sr_scale(SR_LANE(boids.offset, i), 1 / (sr_max(boids.weight[i], 1) * radius));
        const sr_vec urge = sr_madd(sr_scale(inward, COHESION_RATE * cohesion[i]),
                                    at_most(SR_LANE(boids.crowding, i), 3), SEPARATION_RATE * separation[i]);
        SR_SET_LANE(
            boids.steering, i,
            sr_madd(sr_scale(urge, boids.pace[i]), turn, implicit_rate(ALIGNMENT_RATE * alignment[i], tick_seconds)));
    }
}

SR_KERNEL(steer_by_other, (const steering_pass *pass, size_t index, const sr_step_start *start), (pass, index, start))
{
    boid_batch boids;
    view_boids(pass, index, start, &boids);
    sr_lanes follow, flee;
    sr_eval(&pass->other->follow, boids.block, &follow);
    sr_eval(&pass->other->flee, boids.block, &flee);
    const sr_block block = start->block;
    const float per_radius = 1 / (float)pass->flock->radius;
    SR_INDEPENDENT
    for (int i = 0; i < block.lanes; i++) {
        const float near = sr_min(boids.weight[i], 1), per_weight = 1 / sr_max(boids.weight[i], 1e-12f);
        const sr_vec offset = sr_scale(SR_LANE(boids.offset, i), per_weight), toward = sr_normalize(offset);
        const sr_vec gaining =
            sr_sub(sr_scale(SR_LANE(boids.velocity, i), per_weight), SR_INPUT_LANE(&block, SR_IN_VELOCITY, i));
        const sr_vec place = sr_add(at_most(sr_scale(offset, per_radius), 2), at_most(SR_LANE(boids.crowding, i), 3));
        const sr_vec join =
            sr_scale(sr_madd(gaining, place, boids.pace[i]), FOLLOW_RATE * follow[i] * sr_min(4 * near, 1));
        SR_SET_LANE(
            boids.steering, i,
            sr_madd(sr_add(SR_LANE(boids.steering, i), join), toward, -FLEE_RATE * flee[i] * near * boids.pace[i]));
    }
}

/* A particle that is headed for a surface turns along it, and the nearer the harder. */
SR_INLINE void steer_round_objects(const steering_pass *pass, const sr_step_start *start, const boid_batch *boids)
{
    const sr_flock_avoidance *avoid = &pass->flock->avoid;
    const sr_source *source = &pass->state->schedule.source;
    sr_lanes ahead, strength;
    sr_eval(&avoid->ahead, boids->block, &ahead);
    sr_eval(&avoid->strength, boids->block, &strength);
    const sr_obstacles scene = sr_obstacles_place(&avoid->collider, 1, source, pass->tick, boids->block);
    sr_collision_state packet = {0};
    for (packet.first = 0; packet.first < start->block.lanes; packet.first += SR_PACKET_SIZE) {
        for (int i = 0, lane = packet.first; i < SR_PACKET_SIZE; i++, lane++)
            sr_aim_probe(&packet, i, start->seconds[lane] > 0, SR_INPUT_LANE(boids->block, SR_IN_POSITION, lane),
                         sr_scale(SR_INPUT_LANE(boids->block, SR_IN_VELOCITY, lane), ahead[lane]));
        sr_find_hits(&scene, &packet, 0);
        for (int i = 0, lane = packet.first; i < SR_PACKET_SIZE; i++, lane++) {
            if (!packet.contact.hit[i])
                continue;
            const sr_vec normal = SR_LANE(packet.contact.normal, i);
            const sr_vec heading = sr_normalize(SR_INPUT_LANE(boids->block, SR_IN_VELOCITY, lane));
            const float head_on = -sr_dot(heading, normal), urgency = 1 - packet.share[i];
            /* Dead ahead, neither side is nearer; this picks one, and keeps a flat flock flat. */
            const sr_vec side = sr_normalize(
                sr_madd(sr_madd(heading, normal, head_on), (sr_vec){-normal.y, normal.x + normal.z, 0}, 1e-3f));
            const float push = SWERVE_RATE * strength[lane] * urgency * urgency * boids->pace[lane];
            SR_SET_LANE(boids->steering, lane,
                        sr_madd(SR_LANE(boids->steering, lane), sr_madd(normal, side, head_on), push));
        }
    }
    free(scene.values);
}

SR_KERNEL(finish_steering, (const steering_pass *pass, size_t index, const sr_step_start *start), (pass, index, start))
{
    boid_batch boids;
    view_boids(pass, index, start, &boids);
    if (pass->flock->avoid.collider.object_count)
        steer_round_objects(pass, start, &boids);
    const sr_block block = start->block;
    const sr_source *source = &pass->state->schedule.source;
    const float tick_rate = source->tick_rate, depth = source->emitter->flat ? 0 : 1;
    const float least = LEAST_PACE * (float)pass->flock->radius, regained = implicit_rate(CRUISE_RATE, 1 / tick_rate);
    const int cruises = pass->flock->speed.width > 0;
    sr_lanes cruise;
    if (cruises)
        sr_eval(&pass->flock->speed, &block, &cruise);
    else
        memset(cruise, 0, sizeof cruise);
    const sr_lane_uint *key = (const sr_lane_uint *)block.input[SR_IN_KEY];
    SR_INDEPENDENT
    for (int i = 0; i < block.lanes; i++) {
        const sr_vec velocity = SR_INPUT_LANE(&block, SR_IN_VELOCITY, i);
        const float speed = sr_length(velocity);
        const sr_vec steered =
            sr_add(velocity, at_most(sr_scale(SR_LANE(boids.steering, i), 1 / tick_rate), boids.pace[i] / 2));
        const float reached = sr_length(steered);
        /* One that stands still has no heading to cruise along, so it takes one of its own. */
        const sr_vec whim = {sr_random(key[i], 0xb01d1U) - 0.5f, sr_random(key[i], 0xb01d2U) - 0.5f,
                             (sr_random(key[i], 0xb01d3U) - 0.5f) * depth};
        const sr_vec heading = sr_normalize(sr_select_vec(reached > 0, steered, whim));
        const float eased = sr_lerp(speed, reached, 0.5f);
        const float wanted = sr_select(cruises, eased + (cruise[i] - eased) * regained / tick_rate,
                                       sr_select(speed < least, sr_min(reached, least), speed));
        SR_SET_LANE(boids.steering, i, sr_scale(sr_sub(sr_scale(heading, wanted), velocity), tick_rate));
    }
}

void sr_steer(sr_steering **scratch, const sr_emitter_state *emitters, size_t index, int32_t tick, sr_pool *pool)
{
    const sr_emitter_state *state = &emitters[index];
    const sr_source *source = &state->schedule.source;
    if (!state->held)
        return;
    sr_steering *self = *scratch = *scratch ? *scratch : sr_alloc(1, sizeof **scratch);
    gather(state, tick, &self->own_starts, &self->own, pool);
    SR_RESERVE(self->found, self->own.velocity.count + 1);
    const uint32_t salt = sr_hash(source->key, (uint32_t)tick);
    for (int rank = 0; rank < source->emitter->flock_count; rank++) {
        const sr_flock *flock = source->emitter->flocks[rank]->settings;
        steering_pass pass = {
            state, tick, steer_by_own, self->own_starts.items, .flock = flock, .found = self->found.items};
        sr_population_sort(&self->own, (float)flock->radius, pool);
        sr_survey(&self->own, &self->own, (float)flock->spacing, salt, self->found.items, pool);
        run_pass(pass, pool);
        pass.visit = steer_by_other;
        for (size_t i = 0; i < flock->with.count; i++) {
            pass.other = (const sr_flock_other *)flock->with.items + i;
            gather(&emitters[pass.other->emitter->index], tick, &self->other_starts, &self->other, pool);
            sr_population_sort(&self->other, (float)pass.other->radius, pool);
            sr_survey(&self->own, &self->other, (float)fmin(flock->spacing, pass.other->radius), salt,
                      self->found.items, pool);
            run_pass(pass, pool);
        }
        run_pass((steering_pass){state, tick, finish_steering, .flock = flock}, pool);
    }
}

void sr_steering_free(sr_steering **scratch)
{
    sr_steering *self = *scratch;
    if (!self)
        return;
    sr_population_release(&self->own);
    sr_population_release(&self->other);
    free(self->own_starts.items);
    free(self->other_starts.items);
    free(self->found.items);
    free(self);
    *scratch = NULL;
}
