/* Integrates an emitter's rules. */
#include "sim/step.h"

#include "sim/force/force.h"

#include <string.h>

/* A state is the position, the velocity and the variables, in that order. */
enum { VELOCITY = 3, VARIABLES = 6, MOST_PARTS = VARIABLES + SR_MAX_VARIABLES };

typedef struct {
    _Alignas(64) sr_lanes state[MOST_PARTS], trial[MOST_PARTS], slope[MOST_PARTS], sum[MOST_PARTS];
    sr_lanes t, age, step, instant;
    sr_lanes mean_acceleration[3]; /* of a motion that the rules do not drive */
    sr_motion motion;              /* looks at `trial` */
    const sr_emitter *emitter;
    int parts;
} solver;

static int column_of(int part)
{
    return part < VARIABLES ? SR_IN_POSITION + part : SR_IN_VARIABLE + part - VARIABLES;
}

SR_INLINE void add_forces(solver *self, int lanes)
{
    _Alignas(64) sr_force_sum total;
    sr_forces_add_up(&self->emitter->forces, &self->motion, &total);
    for (int i = 0; i < lanes; i++) {
        /* Drag too quick for the step would blow up. Scaling all the forces alike keeps the terminal speed. */
        const float steady = 2 / sr_max(total.drag[i] * self->step[i], 2);
        const sr_vec net = sr_madd(SR_LANE(total.acceleration, i), SR_LANE(self->trial + VELOCITY, i), -total.drag[i]);
        SR_SET_LANE(self->slope + VELOCITY, i, sr_madd(SR_LANE(self->slope + VELOCITY, i), net, steady));
    }
}

SR_KERNEL(find_slopes, (solver * self), (self))
{
    const sr_rules *rules = &self->emitter->rules;
    const sr_block *block = &self->motion.block;
    const int lanes = block->lanes;
    if (rules->position.width)
        sr_eval(&rules->position, block, self->slope);
    if (rules->flows)
        memcpy(self->trial[VELOCITY], self->slope, 3 * sizeof(sr_lanes));
    else if (!rules->position.width)
        memcpy(self->slope, self->trial[VELOCITY], 3 * sizeof(sr_lanes));
    else if (!(rules->position.reads & SR_READS_VECTOR(SR_IN_VELOCITY)))
        for (int i = 0; i < lanes; i++)
            SR_SET_LANE(self->slope, i, sr_add(SR_LANE(self->slope, i), SR_LANE(self->trial + VELOCITY, i)));

    if (rules->velocity.width)
        sr_eval(&rules->velocity, block, self->slope + VELOCITY);
    else
        memcpy(self->slope[VELOCITY], self->mean_acceleration, sizeof self->mean_acceleration);
    if (rules->moves && self->emitter->forces.count)
        add_forces(self, lanes);

    for (size_t i = 0; i < rules->scope.variable_count; i++)
        if (rules->each[i].rate.width)
            sr_eval(&rules->each[i].rate, block, self->slope + VARIABLES + rules->each[i].slot);
}

/* Adds a slope to the weighted sum, and steps the trial state along it or, after the last stage, along the sum. */
SR_KERNEL(take_stage, (solver * self, int stage), (self, stage))
{
    const int lanes = self->motion.block.lanes;
    const float weight = stage == 0 || stage == 3 ? 1 : 2, ahead = stage < 2 ? 0.5f : 1;
    for (int part = 0; part < self->parts; part++) {
        float *restrict state = self->state[part], *restrict trial = self->trial[part], *restrict sum = self->sum[part];
        const float *restrict slope = self->slope[part], *restrict step = self->step;
        if (stage < 3)
            for (int i = 0; i < lanes; i++) {
                sum[i] = (stage ? sum[i] : 0) + weight * slope[i];
                trial[i] = state[i] + ahead * step[i] * slope[i];
            }
        else
            for (int i = 0; i < lanes; i++) {
                /* What decays for long enough would reach the denormals, which are a hundred times slower. */
                const float next = state[i] + step[i] / 6 * (sum[i] + slope[i]);
                trial[i] = state[i] = fabsf(next) < 1e-30f ? 0 : next;
            }
    }
}

SR_KERNEL(set_clocks, (solver * self, const float *seconds, const float *age, float tick_end, float steps),
          (self, seconds, age, tick_end, steps))
{
    SR_INDEPENDENT
    for (int i = 0, lanes = self->motion.block.lanes; i < lanes; i++) {
        self->t[i] = tick_end - seconds[i] + self->step[i] * steps;
        self->age[i] = age[i] + self->step[i] * steps;
    }
}

SR_KERNEL(load, (solver * self, const sr_batch *batch, const float *seconds), (self, batch, seconds))
{
    const sr_rules *rules = &self->emitter->rules;
    const int lanes = self->motion.block.lanes;
    const size_t bytes = (size_t)lanes * sizeof(float);
    for (int part = 0; part < self->parts; part++) {
        memcpy(self->state[part], sr_batch_read(batch, SR_EARLIER_POSITION + part), bytes);
        memcpy(self->trial[part], self->state[part], bytes);
        memset(self->slope[part], 0, bytes);
        self->motion.block.input[column_of(part)] = self->trial[part];
    }
    const sr_lanes *velocity = sr_batch_vector(batch, SR_IN_VELOCITY);
    const float substeps = (float)rules->substeps;
    SR_INDEPENDENT
    for (int i = 0; i < lanes; i++) {
        self->step[i] = seconds[i] / substeps;
        /* Forces that allow for the length of a step are to give their value at one instant. */
        self->instant[i] = seconds[i] * 0x1p-10f;
        SR_SET_LANE(
            self->mean_acceleration, i,
            sr_scale(sr_sub(SR_LANE(velocity, i), SR_LANE(self->state + VELOCITY, i)), 1 / sr_max(seconds[i], 1e-12f)));
    }
}

SR_KERNEL(store, (const solver *self, sr_batch *batch, const float *seconds), (self, batch, seconds))
{
    for (int part = self->emitter->rules.moves ? 0 : VARIABLES; part < self->parts; part++) {
        float *restrict column = *sr_batch_column(batch, column_of(part));
        const float *restrict result = self->trial[part];
        for (int i = 0, lanes = self->motion.block.lanes; i < lanes; i++)
            column[i] = seconds[i] > 0 ? result[i] : column[i];
    }
}

void sr_runge_kutta(const sr_source *source, sr_batch *batch, int32_t tick, const float *seconds, const float *age)
{
    const sr_rules *rules = &source->emitter->rules;
    const float tick_end = (float)(tick + 1) / source->tick_rate;
    solver self;
    self.emitter = source->emitter;
    self.parts = VARIABLES + rules->slots;
    self.motion = (sr_motion){.seconds = self.instant, .gases = source->gases};
    self.motion.steering = self.emitter->flock_count ? sr_batch_vector(batch, SR_STEERING) : NULL;
    sr_batch_view(batch, source->instance->seed, source->instance->period, source->instance->clip, &self.motion.block);
    self.motion.block.live = seconds;
    self.motion.block.input[SR_IN_T] = self.t;
    self.motion.block.input[SR_IN_AGE] = self.age;
    load(&self, batch, seconds);

    static const float moments[4] = {0, 0.5f, 0.5f, 1};
    for (int substep = 0; substep < rules->substeps; substep++)
        for (int stage = 0; stage < 4; stage++) {
            set_clocks(&self, seconds, age, tick_end, (float)substep + moments[stage]);
            find_slopes(&self);
            take_stage(&self, stage);
        }
    if (rules->flows)
        find_slopes(&self);
    store(&self, batch, seconds);
}
