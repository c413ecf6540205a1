#include "sim/neighbour/contact.h"

#include "base/hash.h"

#include <stdlib.h>
#include <string.h>

/* A search stops at either of these, so that a crowd on one spot costs a bounded time for each grain. */
enum { MOST_CONTACTS = 24, MOST_CANDIDATES = 2048 };
enum { STRETCH = 32 /* candidates that are tested at a time */, BALLS_A_JOB = 256, PREFETCH_AHEAD = 4 };

/* Of the sum of two radii: within this, one grain may lie on the other. */
#define TOUCHING 1.05f
/* Of that sum: an overlap that is too deep to sleep with, and one that wakes a sleeper. */
#define SQUEEZED 0.06f
#define CRUSHED 0.12f
/* The least sine of a contact's slope at which one grain counts as above the other. */
#define ABOVE 0.25f
/* In substeps of its acceleration: the fastest that an overlap may throw a grain out. The rest only moves it. */
#define MOST_RECOIL 4.0f
#define OVER_RELAXATION 1.25f

/* What other grains read of one. */
typedef struct {
    sr_vec position, velocity;
    float radius;
    uint32_t grain : 31, grounded : 1;
} contact_ball;

typedef struct {
    SR_ARRAY(contact_ball) balls;
    SR_ARRAY(float) position[3];
    sr_cell_grid grid;
} ball_set;

struct sr_contact_solver {
    ball_set awake, asleep;
    SR_ARRAY(contact_ball) next;
    SR_ARRAY(uint32_t) pending;
    sr_grain *grains;
    float reach, seconds, step;
    int steps_left;
};

sr_contact_solver *sr_contact_solver_new(void)
{
    return sr_alloc(1, sizeof(sr_contact_solver));
}

static void release_set(ball_set *set)
{
    free(set->balls.items);
    for (int axis = 0; axis < 3; axis++)
        free(set->position[axis].items);
    sr_cell_grid_release(&set->grid);
}

void sr_contact_solver_free(sr_contact_solver **solver)
{
    if (!*solver)
        return;
    release_set(&(*solver)->awake);
    release_set(&(*solver)->asleep);
    free((*solver)->next.items);
    free((*solver)->pending.items);
    free(*solver);
    *solver = NULL;
}

static void sort_set(ball_set *set, float reach, sr_pool *pool)
{
    float *position[3];
    for (int axis = 0; axis < 3; axis++)
        position[axis] = SR_RESERVE(set->position[axis], set->balls.count + 1);
    for (size_t i = 0; i < set->balls.count; i++)
        SR_SET_LANE(position, i, set->balls.items[i].position);
    sr_cell_grid_build(&set->grid, (const float *const *)position, set->balls.count, reach, pool);
}

typedef struct {
    const contact_ball *balls[MOST_CONTACTS];
    int count;
} touching_balls;

/* Of the sorted points [first, past), appends those within `farthest`. It has no branch, since none could be guessed.
 */
SR_INLINE int keep_near(const sr_cell_grid *grid, uint32_t first, uint32_t past, sr_vec place, float farthest,
                        uint32_t *near, int count)
{
    for (uint32_t i = first; i < past; i++) {
        const sr_vec gap = sr_sub(SR_LANE(grid->position, i), place);
        near[count] = i;
        count += sr_dot(gap, gap) < farthest * farthest;
    }
    return count;
}

SR_INLINE void keep_touching(const ball_set *set, const contact_ball *ball, const uint32_t *near, int count,
                             touching_balls *found)
{
    for (int i = 0; i < count && found->count < MOST_CONTACTS; i++) {
        /* NOLINTNEXTLINE(clang-analyzer-core.uninitialized.ArraySubscript): keep_near wrote all that it counted */
        const contact_ball *other = &set->balls.items[set->grid.index[near[i]]];
        const sr_vec gap = sr_sub(other->position, ball->position);
        const float within = (ball->radius + other->radius) * TOUCHING;
        if (sr_dot(gap, gap) < within * within && other->grain != ball->grain)
            found->balls[found->count++] = other;
    }
}

/* Where it starts is left to `salt`, so that the grains of a crowd do not all find the same few. */
static void find_touching(const ball_set *set, const contact_ball *ball, float reach, uint32_t salt,
                          touching_balls *found)
{
    const sr_cell_grid *grid = &set->grid;
    found->count = 0;
    if (!set->balls.count)
        return;
    sr_cell_grid_run runs[SR_CELL_GRID_RUNS];
    const int run_count = sr_cell_grid_runs(grid, sr_cell_grid_bucket(grid, ball->position), runs);
    const float farthest = ball->radius * TOUCHING + reach / 2;
    const int first_run = (int)((salt >> 16) * (uint32_t)run_count >> 16);
    uint32_t near[2 * STRETCH], tested = 0;
    int near_count = 0;
    for (int r = first_run; r < first_run + run_count; r++) {
        const sr_cell_grid_run run = runs[r < run_count ? r : r - run_count];
        const uint32_t stretches = (run.past - run.first + STRETCH - 1) / STRETCH;
        for (uint32_t done = 0; done < stretches && tested < MOST_CANDIDATES && found->count < MOST_CONTACTS; done++) {
            const uint32_t first = run.first + (stretches > 1 ? (salt / 2 + done) % stretches * STRETCH : 0);
            const uint32_t past = first + STRETCH < run.past ? first + STRETCH : run.past;
            near_count = keep_near(grid, first, past, ball->position, farthest, near, near_count);
            tested += past - first;
            if (near_count >= STRETCH) {
                keep_touching(set, ball, near, near_count, found);
                near_count = 0;
            }
        }
    }
    keep_touching(set, ball, near, near_count, found);
}

/* What a grain's contacts ask of it in one substep. */
typedef struct {
    sr_vec shift, push, rub; /* a move alone; and changes of velocity, along and across the normals */
    float stiffness;
    int contacts;
    bool grounded, on_fixed, unsettled, near;
} contact_sum;

/* The same for both grains of a pair, but for its sign. */
static sr_vec pair_direction(const sr_grain *grain, const sr_grain *other)
{
    const uint32_t pair = sr_mix(grain->key ^ other->key);
    const float height = grain->flat ? 0 : 2 * sr_random(pair, 1) - 1;
    return sr_scale(sr_on_sphere(height, sr_random(pair, 2)), grain < other ? 1 : -1);
}

/* Coulomb's friction: the change of velocity that `pressed`, a change along the normal, allows against a slip. */
SR_INLINE sr_vec friction_against(sr_vec relative, sr_vec normal, float pressed)
{
    const sr_vec slip = sr_madd(relative, normal, -sr_dot(relative, normal));
    return sr_scale(slip, -sr_min(pressed / sr_length(slip), 1));
}

/* A grain's part in parting from another. Where the lower one stands on something, it is all but immovable, which
 * carries the ground's support up a pile of any depth (Guendelman's shock propagation). */
SR_INLINE float share_of(const contact_ball *ball, const contact_ball *other, float above)
{
    const float ratio = ball->radius / other->radius, by_mass = 1 / (1 + ratio * ratio * ratio);
    const bool lower_is_grounded = above > 0 ? other->grounded : ball->grounded;
    return sr_lerp(by_mass, above > 0 ? 1 : 0, lower_is_grounded ? 0.9f * sr_min(2 * fabsf(above), 1) : 0);
}

static void add_contacts(const sr_contact_solver *self, const contact_ball *ball, const touching_balls *found,
                         bool asleep, contact_sum *sum)
{
    const sr_grain *grain = &self->grains[ball->grain];
    const float pull = sr_length(grain->acceleration), recoil = MOST_RECOIL * pull * self->step;
    for (int i = 0; i < found->count; i++) {
        const contact_ball *other = found->balls[i];
        const sr_vec gap = sr_sub(ball->position, other->position), relative = sr_sub(ball->velocity, other->velocity);
        const float apart = ball->radius + other->radius, distance = sr_length(gap), overlap = apart - distance;
        sr_vec normal = sr_scale(gap, 1 / sr_max(distance, 1e-18f));
        float above = sr_dot(normal, grain->up);
        /* Balls on one spot have no normal, and those in a line or a plane would never leave it. */
        if (overlap > 0 && (above * above > 0.9999f || overlap > apart / 3)) {
            const sr_vec aside = pair_direction(grain, &self->grains[other->grain]);
            normal = sr_normalize(sr_madd(normal, aside, 0.1f));
            above = sr_dot(normal, grain->up);
        }
        sum->near = true;
        sum->grounded |= above > ABOVE && other->grounded;
        sum->on_fixed |= above > ABOVE && asleep;
        sum->unsettled |= (above > ABOVE && !asleep) || overlap > SQUEEZED * apart;
        if (overlap <= 0)
            continue;
        const float approach = -sr_dot(relative, normal);
        /* Faster than from a fall of twice their distance. */
        if (asleep && grain->restless &&
            (overlap > CRUSHED * apart || (approach > 0 && approach * approach > 4 * pull * apart)))
            atomic_store_explicit(&self->grains[other->grain].disturbed, true, memory_order_relaxed);
        const float share = asleep ? 1 : share_of(ball, other, above);
        const float pressed = sr_clamp(approach + recoil, 0, overlap / self->step);
        sum->push = sr_madd(sum->push, normal, share * pressed);
        sum->shift = sr_madd(sum->shift, normal, share * (overlap - pressed * self->step));
        sum->rub = sr_madd(sum->rub, friction_against(relative, normal, grain->friction * pressed), share);
        sum->stiffness += asleep ? 1 : sr_min(2 * share, 1);
        sum->contacts++;
    }
}

/* Planes come last and are met in full, so no weight of grains can press one through them. */
static void meet_planes(const sr_contact_solver *self, sr_grain *grain, contact_ball *ball, contact_sum *sum)
{
    const float to_come = (float)self->steps_left * self->step;
    const float gentle = 2 * sr_length(grain->acceleration) * self->seconds;
    for (int i = 0; i < grain->plane_count * sr_min_int(grain->plane_count, 2); i++) {
        const sr_grain_plane *plane = &grain->planes[i % grain->plane_count];
        const sr_vec normal = plane->normal, point = sr_madd(plane->point, plane->velocity, -to_come);
        const float depth = sr_dot(normal, sr_sub(point, ball->position));
        if (depth < -(TOUCHING - 1) * ball->radius)
            continue;
        const bool beneath = sr_dot(normal, grain->up) > ABOVE;
        sum->near = true;
        sum->grounded |= beneath;
        sum->on_fixed |= beneath;
        sum->unsettled |= sr_dot(plane->velocity, plane->velocity) > 0;
        if (depth <= 0)
            continue;
        const sr_vec relative = sr_sub(ball->velocity, plane->velocity);
        const float pressed = sr_max(-sr_dot(relative, normal), 0);
        const sr_vec rub = friction_against(relative, normal, sr_max(plane->friction, grain->friction) * pressed);
        ball->position = sr_madd(sr_madd(ball->position, normal, depth), rub, self->step);
        ball->velocity = sr_add(sr_madd(ball->velocity, normal, pressed), rub);
        grain->landed |= plane->ahead && pressed > gentle;
        grain->touched = true;
    }
}

SR_INLINE void fly(contact_ball *ball, const sr_grain *grain, float step)
{
    ball->velocity = sr_madd(ball->velocity, grain->acceleration, step);
    ball->position = sr_madd(ball->position, ball->velocity, step);
}

static contact_ball solve_ball(const sr_contact_solver *self, contact_ball ball)
{
    sr_grain *grain = &self->grains[ball.grain];
    const uint32_t salt = sr_hash(grain->key, sr_bits(ball.position.x) + (uint32_t)self->steps_left);
    contact_sum sum = {0};
    touching_balls found;
    find_touching(&self->awake, &ball, self->reach, salt, &found);
    add_contacts(self, &ball, &found, false, &sum);
    find_touching(&self->asleep, &ball, self->reach, salt, &found);
    add_contacts(self, &ball, &found, true, &sum);
    if (sum.contacts) {
        /* Grains do not spin, so one that would roll off a single other must slide off it. */
        const float grip = sum.contacts + grain->plane_count > 1 ? 1 : 0;
        const float relaxed = sr_min(OVER_RELAXATION / sum.stiffness, 1);
        const sr_vec change = sr_scale(sr_madd(sum.push, sum.rub, grip), relaxed);
        ball.velocity = sr_add(ball.velocity, change);
        ball.position = sr_madd(sr_madd(ball.position, change, self->step), sum.shift, relaxed);
        grain->touched = true;
    }
    meet_planes(self, grain, &ball, &sum);
    ball.grounded = sum.grounded;
    if (self->steps_left) {
        fly(&ball, grain, self->step);
        return ball;
    }
    grain->position = ball.position;
    grain->velocity = ball.velocity;
    grain->grounded = sum.grounded;
    grain->bedded = sum.on_fixed && !sum.unsettled;
    grain->in_contact = sum.near;
    return ball;
}

/* The results are left in the grid's order, so that from the second substep on, neighbours are near in memory. */
static void solve_some(void *context, size_t job, int worker)
{
    (void)worker;
    const sr_contact_solver *self = context;
    const ball_set *awake = &self->awake;
    for (size_t i = job * BALLS_A_JOB; i < (job + 1) * BALLS_A_JOB && i < awake->balls.count; i++) {
        /* Grains stay in the order of birth, so each is a miss. */
        if (i + PREFETCH_AHEAD < awake->balls.count) {
            const sr_grain *soon = &self->grains[awake->balls.items[awake->grid.index[i + PREFETCH_AHEAD]].grain];
            __builtin_prefetch(soon);
            __builtin_prefetch(&soon->plane_count);
            __builtin_prefetch(&soon->touched, 1);
        }
        self->next.items[i] = solve_ball(self, awake->balls.items[awake->grid.index[i]]);
    }
}

static contact_ball ball_of(const sr_grain *grains, size_t index)
{
    const sr_grain *grain = &grains[index];
    return (contact_ball){grain->position, grain->velocity, grain->radius, (uint32_t)index,
                          grain->grounded || grain->asleep};
}

void sr_contacts_solve(sr_contact_solver *solver, sr_grain *grains, size_t count, float seconds, int substeps,
                       sr_pool *pool)
{
    ball_set *awake = &solver->awake, *asleep = &solver->asleep;
    solver->grains = grains;
    solver->seconds = seconds;
    solver->step = seconds / (float)substeps;
    solver->reach = 1e-9f;
    awake->balls.count = asleep->balls.count = 0;
    bool any_disturbed = false;
    for (size_t i = 0; i < count; i++) {
        if (!(grains[i].radius > 0))
            continue;
        solver->reach = sr_max(solver->reach, 2 * TOUCHING * grains[i].radius);
        any_disturbed |= atomic_load_explicit(&grains[i].disturbed, memory_order_relaxed);
        contact_ball ball = ball_of(grains, i);
        if (!grains[i].asleep)
            fly(&ball, &grains[i], solver->step);
        SR_PUSH((grains[i].asleep ? asleep : awake)->balls, ball);
    }
    if (awake->balls.count || any_disturbed)
        sort_set(asleep, solver->reach, pool);
    SR_RESERVE(solver->next, awake->balls.count + 1);
    for (solver->steps_left = substeps - 1; awake->balls.count && solver->steps_left >= 0; solver->steps_left--) {
        sort_set(awake, solver->reach, pool);
        sr_pool_for(pool, (awake->balls.count + BALLS_A_JOB - 1) / BALLS_A_JOB, solve_some, solver);
        memcpy(awake->balls.items, solver->next.items, awake->balls.count * sizeof(contact_ball));
    }
}

void sr_contacts_spread_disturbance(sr_contact_solver *solver, sr_grain *grains, size_t count)
{
    solver->pending.count = 0;
    for (size_t i = 0; i < count; i++)
        if (grains[i].radius > 0 && grains[i].disturbed)
            SR_PUSH(solver->pending, (uint32_t)i);
    while (solver->pending.count) {
        const contact_ball ball = ball_of(grains, solver->pending.items[--solver->pending.count]);
        touching_balls found;
        find_touching(&solver->asleep, &ball, solver->reach, grains[ball.grain].key, &found);
        for (int i = 0; i < found.count; i++) {
            sr_grain *other = &grains[found.balls[i]->grain];
            /* A little wider than what it was put to sleep on. */
            if (sr_dot(sr_normalize(sr_sub(other->position, ball.position)), other->up) > 0.8f * ABOVE &&
                !atomic_exchange(&other->disturbed, true))
                SR_PUSH(solver->pending, (uint32_t)found.balls[i]->grain);
        }
    }
}
