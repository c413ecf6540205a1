#include "sim/neighbour/pile.h"

#include "sim/force/force.h"
#include "sim/neighbour/contact.h"
#include "sim/step.h"

#include <float.h>
#include <stdlib.h>

/* The columns from SR_REST on. CALM is the seconds for which it has stayed near ANCHOR, or ASLEEP. A sleeper keeps its
 * acceleration in ANCHOR, and notes its radius and planes, since a change in any of them wakes it. */
enum { CALM = SR_REST, ANCHOR, GROUNDED = ANCHOR + 3, SLEEP_RADIUS, SLEEP_PLANES, PAST_REST };
_Static_assert(PAST_REST == SR_REST + SR_REST_COLUMNS, "columns.h has room for these");
#define ASLEEP (-1.0f)

/* The seconds of calm after which one that is bedded falls asleep, and one that is only wedged. */
#define BEDDED_SECONDS 0.15f
#define WEDGED_SECONDS 0.8f
#define RESTLESS_SECONDS 0.05f

enum { BATCHES_A_JOB = 2, AXIS_PROBES = 6 };

typedef struct {
    const sr_source *source;
    sr_batch *batch;
    size_t first; /* of its grains */
} pile_batch;

struct sr_pile {
    SR_ARRAY(pile_batch) batches;
    SR_ARRAY(sr_grain) grains;
    sr_contact_solver *solver;
    int32_t tick;
    int substeps;
    void (*visit)(const struct sr_pile *pile, const pile_batch *entry);
};

static void add_plane(sr_grain *grain, const sr_collision_state *packet, int i, bool along_path)
{
    const sr_contact *contact = &packet->contact;
    /* It has to reach what would kill or hold it. */
    if (packet->die[i] >= 1 || packet->stick[i] >= 1)
        return;
    const sr_vec normal = SR_LANE(contact->normal, i);
    /* A skin farther off than collisions hold it, so that they leave it alone. */
    const sr_vec point = sr_madd(SR_LANE(contact->point, i), normal, contact->skin[i]);
    for (int k = 0; k < grain->plane_count; k++)
        if (sr_dot(grain->planes[k].normal, normal) > 0.98f)
            return;
    const bool ahead = along_path && sr_dot(normal, sr_sub(grain->position, point)) > contact->skin[i];
    if (grain->plane_count < SR_GRAIN_PLANES)
        grain->planes[grain->plane_count++] =
            (sr_grain_plane){point, normal, SR_LANE(contact->velocity, i), contact->friction[i], ahead};
}

/* Sweeps each grain along its free path, and then half its radius along each axis. */
static void find_planes(const sr_pile *self, const pile_batch *entry, const sr_step_start *start, sr_grain *grains)
{
    static const sr_vec axes[AXIS_PROBES] = {{0, -1, 0}, {0, 1, 0}, {-1, 0, 0}, {1, 0, 0}, {0, 0, -1}, {0, 0, 1}};
    const sr_items *colliders = &entry->source->emitter->colliders;
    const sr_obstacles scene =
        sr_obstacles_place(colliders->items, colliders->count, entry->source, self->tick, &start->block);
    bool animated = false;
    for (int i = 0; i < scene.count; i++)
        animated |= scene.obstacles[i].object->moves;
    const sr_lanes *free_end = sr_batch_vector(entry->batch, SR_IN_POSITION);
    const float *planes_before = sr_batch_read(entry->batch, SLEEP_PLANES);
    sr_collision_state packet = {0};
    for (; packet.first < entry->batch->count; packet.first += SR_PACKET_SIZE) {
        sr_grain *some = grains + packet.first;
        const int count = sr_min_int(entry->batch->count - packet.first, SR_PACKET_SIZE);
        sr_packet_int probed = {0};
        for (int i = 0; i < count; i++)
            probed[i] = some[i].radius > 0 && start->seconds[packet.first + i] > 0 && (!some[i].asleep || animated);
        for (int probe = -1; probe < AXIS_PROBES && sr_any(probed); probe++) {
            for (int i = 0; i < SR_PACKET_SIZE; i++) {
                const sr_grain *grain = &some[sr_min_int(i, count - 1)];
                sr_aim_probe(&packet, i, probed[i], grain->position,
                             probe < 0 ? sr_sub(SR_LANE(free_end, packet.first + i), grain->position)
                                       : sr_scale(axes[probe], grain->radius / 2));
            }
            sr_find_hits(&scene, &packet, 0);
            for (int i = 0; i < count; i++)
                if (packet.contact.hit[i])
                    add_plane(&some[i], &packet, i, probe < 0);
        }
        for (int i = 0; animated && i < count; i++) {
            bool changed = (float)some[i].plane_count < planes_before[packet.first + i];
            for (int k = 0; k < some[i].plane_count; k++)
                changed |= sr_length(some[i].planes[k].velocity) > 0;
            if (probed[i] && some[i].asleep && changed) {
                some[i].asleep = sr_is_stuck(entry->batch, packet.first + i);
                some[i].disturbed = true;
            }
        }
    }
    free(scene.values);
}

/* Whether it died in the tick before. Batches keep those, however they are compacted. */
static bool has_just_died(const pile_batch *entry, int i, int32_t tick)
{
    const sr_batch *batch = entry->batch;
    const float old =
        sr_ticks_old(tick - 1, 0, sr_batch_birth_ticks(batch)[i], sr_batch_read(batch, SR_BIRTH_FRACTION)[i]);
    return old / entry->source->tick_rate < sr_batch_read(batch, SR_END)[i];
}

static void find_radii(const sr_chosen *force, const sr_block *block, sr_lanes *radius)
{
    const sr_force_mask *mask = force->common;
    sr_eval(&((const sr_separate *)force->settings)->radius, block, radius);
    if (!mask->limited)
        return;
    sr_lanes weight;
    sr_force_mask_eval(mask, block, weight);
    for (int i = 0; i < block->lanes; i++)
        (*radius)[i] *= weight[i];
}

static void load_batch(const sr_pile *self, const pile_batch *entry)
{
    const sr_emitter *emitter = entry->source->emitter;
    sr_batch *batch = entry->batch;
    sr_step_start start;
    sr_step_look(entry->source, batch, self->tick, &start);
    sr_lanes radius, friction;
    find_radii(emitter->separate, &start.block, &radius);
    sr_eval(&((const sr_separate *)emitter->separate->settings)->friction, &start.block, &friction);
    sr_step_move(entry->source, batch, self->tick);

    const sr_lanes *before = sr_batch_vector(batch, SR_EARLIER_POSITION), *anchor = sr_batch_vector(batch, ANCHOR);
    const sr_lanes *free_velocity = sr_batch_vector(batch, SR_IN_VELOCITY);
    const float *calm = sr_batch_read(batch, CALM), *radius_before = sr_batch_read(batch, SLEEP_RADIUS);
    sr_grain *grains = self->grains.items + entry->first;
    for (int i = 0; i < batch->count; i++) {
        sr_grain *grain = &grains[i];
        const bool alive = start.seconds[i] > 0, slept = calm[i] == ASLEEP;
        const bool stuck = emitter->colliders.count && sr_is_stuck(batch, i);
        grain->position = SR_LANE(before, i);
        grain->velocity = SR_LANE(before + 3, i);
        grain->acceleration = sr_scale(sr_sub(SR_LANE(free_velocity, i), grain->velocity), entry->source->tick_rate);
        grain->up = sr_normalize(sr_scale(grain->acceleration, -1));
        const sr_vec held = SR_LANE(anchor, i), gust = sr_sub(grain->acceleration, held);
        /* Friction holds it against small changes in its forces, such as a breeze. */
        const bool changed = !alive || sr_length(gust) > sr_clamp(1.3f * friction[i], 0.3f, 0.9f) * sr_length(held) ||
                             fabsf(radius[i] - radius_before[i]) > 0.03f * radius_before[i];
        const bool finite = sr_length(grain->position) + sr_length(grain->acceleration) <= FLT_MAX;
        grain->radius = alive && finite ? radius[i] : 0;
        /* One that is gone stays for this tick, to wake those that lay on it. */
        if (slept && (alive ? !(grain->radius > 0) : has_just_died(entry, i, self->tick)))
            grain->radius = radius_before[i];
        grain->friction = friction[i];
        grain->key = ((const sr_lane_uint *)sr_batch_read(batch, SR_IN_KEY))[i];
        grain->flat = emitter->flat;
        grain->asleep = stuck || !alive || (slept && !changed);
        grain->restless = !slept && calm[i] < RESTLESS_SECONDS;
        grain->grounded = sr_batch_read(batch, GROUNDED)[i] > 0;
        grain->plane_count = 0;
        grain->touched = grain->landed = grain->bedded = grain->in_contact = false;
        atomic_init(&grain->disturbed, slept && changed);
    }
    if (emitter->colliders.count)
        find_planes(self, entry, &start, grains);
}

/* Counts the time for which it has stayed put, and says whether that is long enough to sleep. */
static bool settles(const sr_pile *self, const pile_batch *entry, int i, sr_vec position)
{
    const sr_grain *grain = &self->grains.items[entry->first + (size_t)i];
    sr_lanes *anchor = sr_batch_column(entry->batch, ANCHOR);
    float *calm = *sr_batch_column(entry->batch, CALM) + i;
    const float seconds = 1 / entry->source->tick_rate, pull = sr_length(grain->acceleration);
    /* Friction that is solved in sweeps lets a grain creep, at up to the speed of a substep's fall. */
    const float creep = pull * seconds / (float)self->substeps * BEDDED_SECONDS;
    if (sr_length(sr_sub(position, SR_LANE(anchor, i))) > 0.1f * grain->radius + creep) {
        SR_SET_LANE(anchor, i, position);
        *calm = 0;
        return false;
    }
    *calm += seconds;
    return pull > 0 && grain->in_contact && *calm > (grain->bedded ? BEDDED_SECONDS : WEDGED_SECONDS);
}

static void store_batch(const sr_pile *self, const pile_batch *entry)
{
    sr_batch *batch = entry->batch;
    const bool collides = entry->source->emitter->colliders.count > 0;
    sr_lanes *position = sr_batch_column(batch, SR_IN_POSITION), *velocity = sr_batch_column(batch, SR_IN_VELOCITY);
    sr_lanes *anchor = sr_batch_column(batch, ANCHOR);
    const sr_lanes *before = sr_batch_vector(batch, SR_EARLIER_POSITION);
    float *calm = *sr_batch_column(batch, CALM);
    for (int i = 0; i < batch->count; i++) {
        const sr_grain *grain = &self->grains.items[entry->first + (size_t)i];
        if (!(grain->radius > 0))
            continue;
        /* A hard landing is left to the colliders, which make it bounce and raise its events. */
        if (grain->asleep || (grain->touched && !grain->landed)) {
            SR_SET_LANE(position, i, grain->position);
            SR_SET_LANE(velocity, i, grain->velocity);
            if (collides)
                sr_forget_support(batch, i);
        }
        (*sr_batch_column(batch, GROUNDED))[i] = grain->grounded;
        const bool slept = calm[i] == ASLEEP;
        if (slept && grain->disturbed) {
            SR_SET_LANE(anchor, i, SR_LANE(before, i));
            calm[i] = RESTLESS_SECONDS;
        } else if (!slept && (grain->asleep || settles(self, entry, i, SR_LANE(position, i)))) {
            SR_SET_LANE(velocity, i, (sr_vec){0, 0, 0});
            SR_SET_LANE(anchor, i, grain->acceleration);
            (*sr_batch_column(batch, SLEEP_RADIUS))[i] = grain->radius;
            (*sr_batch_column(batch, SLEEP_PLANES))[i] = (float)grain->plane_count;
            calm[i] = ASLEEP;
        }
    }
}

static void visit_batches(void *context, size_t job, int worker)
{
    (void)worker;
    const sr_pile *self = context;
    for (size_t i = job * BATCHES_A_JOB; i < (job + 1) * BATCHES_A_JOB && i < self->batches.count; i++)
        self->visit(self, &self->batches.items[i]);
}

void sr_pile_move(sr_pile **scratch, const sr_emitter_state *emitters, size_t count, int32_t tick, sr_pool *pool)
{
    if (!*scratch) {
        *scratch = sr_alloc(1, sizeof **scratch);
        (*scratch)->solver = sr_contact_solver_new();
    }
    sr_pile *self = *scratch;
    self->tick = tick;
    self->batches.count = self->grains.count = 0;
    for (const sr_emitter_state *state = emitters; state < emitters + count; state++) {
        const sr_chosen *force = state->schedule.source.emitter->separate;
        if (!force)
            continue;
        self->substeps = sr_max_int(self->substeps, (int)((const sr_separate *)force->settings)->substeps);
        for (size_t i = 0; i < state->batches.count; i++) {
            SR_PUSH(self->batches, (pile_batch){&state->schedule.source, state->batches.items[i], self->grains.count});
            self->grains.count += (size_t)state->batches.items[i]->count;
        }
    }
    if (!self->grains.count)
        return;
    SR_RESERVE(self->grains, self->grains.count);
    const size_t jobs = (self->batches.count + BATCHES_A_JOB - 1) / BATCHES_A_JOB;
    self->visit = load_batch;
    sr_pool_for(pool, jobs, visit_batches, self);
    sr_contacts_solve(self->solver, self->grains.items, self->grains.count, 1 / emitters->schedule.source.tick_rate,
                      self->substeps, pool);
    sr_contacts_spread_disturbance(self->solver, self->grains.items, self->grains.count);
    self->visit = store_batch;
    sr_pool_for(pool, jobs, visit_batches, self);
}

void sr_pile_free(sr_pile **scratch)
{
    if (!*scratch)
        return;
    sr_contact_solver_free(&(*scratch)->solver);
    free((*scratch)->batches.items);
    free((*scratch)->grains.items);
    free(*scratch);
    *scratch = NULL;
}
