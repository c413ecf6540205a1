/* Feeds a fluid. A deposit raises what is there to its own amount, so the result hardly depends on how many particles
 * overlap. */
#include "sim/gas/stages.h"

/* In cells of the grid that it is laid on. A smaller one could fall between their middles, so it is spread thinner. */
#define LEAST_RADIUS 1.2f

typedef struct {
    const sr_fluid *fluid;
    const sr_deposit *deposits;
    size_t count;
} feeding;

static sr_box cells_around(sr_vec place, float radius)
{
    const sr_vec reach = {radius - 0.5f, radius - 0.5f, radius - 0.5f};
    return sr_box_between(sr_sub(place, reach), sr_add(place, reach));
}

sr_box sr_deposit_cells(const sr_deposit *deposit)
{
    return cells_around(deposit->place, sr_max(deposit->radius, LEAST_RADIUS));
}

/* A deposit on one grid. */
typedef struct {
    sr_vec place;
    float per_square, strength;
    sr_box cells;
} blob;

SR_INLINE blob blob_of(sr_vec place, float radius, sr_box within)
{
    const float spread = sr_max(radius, LEAST_RADIUS);
    return (blob){sr_sub(place, (sr_vec){0.5f, 0.5f, 0.5f}), 1 / (spread * spread), radius * radius / (spread * spread),
                  sr_box_meet(cells_around(place, spread), within)};
}

/* Level in the middle, and soft at the rim. */
SR_INLINE float weight_at(const blob *self, int x, int y, int z)
{
    const sr_vec aside = sr_sub((sr_vec){(float)x, (float)y, (float)z}, self->place);
    return self->strength * sr_smoothstep(1.5f * (1 - sr_dot(aside, aside) * self->per_square));
}

SR_INLINE void tint_cell(sr_float4 *tint, sr_vec color, float before, float fed)
{
    const float share = sr_select((*tint)[3] > 0, fed / (before + fed), 1), amount = sr_max(before, fed);
    *tint = *tint * ((1 - share) * amount / sr_max((*tint)[3], 1e-20f)) +
            (sr_float4){color.x, color.y, color.z, 1} * (share * amount);
}

SR_INLINE void add_matter(const sr_fluid *self, const sr_deposit *deposit, sr_box slab)
{
    const int detail = self->shape.detail;
    const sr_box within = sr_box_scaled(sr_box_meet(sr_deposit_cells(deposit), slab), detail, 1);
    const blob own = blob_of(sr_scale(deposit->place, (float)detail), deposit->radius * (float)detail, within);
    const bool tints = self->tint[0] && deposit->matter[SR_SMOKE] > 0;
    SR_EACH_ROW (own.cells, y, z) {
        const int row = sr_lattice_index(&self->fine, 0, y, z);
        for (int first = own.cells.low[0]; first < own.cells.high[0]; first += 8) {
            float weights[8];
            SR_ONE_STEP
            for (int i = 0; i < 8; i++)
                weights[i] = weight_at(&own, first + i, y, z);
            for (int i = 0, at = row + first; i < sr_min_int(own.cells.high[0] - first, 8); i++, at++) {
                const sr_float4 fed = deposit->matter * weights[i];
                if (tints && fed[SR_SMOKE] > 0)
                    tint_cell(&self->tint[0][at], deposit->color, self->matter[0][at][SR_SMOKE], fed[SR_SMOKE]);
                self->matter[0][at] = sr_float4_max(self->matter[0][at], fed);
            }
        }
    }
}

/* Brings the flow up to the particle's speed, and never slows it: a burner's still particles do not hold its fire. */
SR_INLINE void push(const sr_fluid *self, const sr_deposit *deposit, sr_box slab)
{
    const float speed = sr_length(deposit->velocity);
    const sr_vec way = sr_normalize(deposit->velocity);
    const blob own = blob_of(deposit->place, deposit->radius, slab);
    SR_EACH_ROW (own.cells, y, z) {
        const int row = sr_lattice_index(&self->cells, 0, y, z);
        float *velocity[3] = {self->velocity[0] + row, self->velocity[1] + row, self->velocity[2] + row};
        SR_INDEPENDENT
        for (int x = own.cells.low[0]; x < own.cells.high[0]; x++) {
            const float short_by =
                sr_clamp(speed - sr_dot(sr_add(SR_LANE(velocity, x), self->wind), way), 0, 2 * speed);
            SR_SET_LANE(velocity, x,
                        sr_madd(SR_LANE(velocity, x), way, short_by * deposit->push * weight_at(&own, x, y, z)));
        }
    }
}

/* Each slab takes the deposits in order, so the threads do not matter. */
SR_KERNEL(feed_slab, (void *context, size_t item, int worker), (context, item, worker))
{
    (void)worker;
    const feeding *work = context;
    const sr_fluid self = *work->fluid;
    sr_box slab = self.cells.all;
    slab.high[1] = (slab.low[1] = (int)item * SR_GAS_TILE) + SR_GAS_TILE;
    for (const sr_deposit *deposit = work->deposits; deposit < work->deposits + work->count; deposit++) {
        const float reach = deposit->radius + LEAST_RADIUS;
        if (deposit->place.y + reach < (float)slab.low[1] || deposit->place.y - reach > (float)slab.high[1])
            continue;
        if (!sr_float4_is_zero(deposit->matter))
            add_matter(&self, deposit, slab);
        if (deposit->push > 0 && sr_dot(deposit->velocity, deposit->velocity) > 0)
            push(&self, deposit, slab);
    }
}

void sr_fluid_feed(const sr_fluid_step_job *job, const sr_deposit *deposits, size_t count)
{
    if (count)
        sr_pool_for(job->pool, (size_t)job->fluid->moving.lattice.all.high[1], feed_slab,
                    &(feeding){job->fluid, deposits, count});
}
