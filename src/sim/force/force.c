#include "sim/force/force.h"

#include "scene/bind.h"

#include <string.h>

const sr_kind *const sr_forces[] = {
    &sr_force_gravity.kind,
    &sr_force_drag.kind,
    &sr_force_wind.kind,
    &sr_force_radial.kind,
    &sr_force_tangential.kind,
    &sr_force_along.kind,
    &sr_force_across.kind,
    &sr_force_turbulence.kind,
    &sr_force_vortex.kind,
    &sr_force_attract.kind,
    &sr_force_repel.kind,
    &sr_force_flutter.kind,
    &sr_force_limit.kind,
    &sr_force_accelerate.kind,
    &sr_force_acceleration.kind,
    &sr_force_flow.kind,
    &sr_force_flock.kind,
    &sr_force_separate.kind,
    NULL,
};

static const sr_force_kind *kind_of(const sr_chosen *chosen)
{
    return (const sr_force_kind *)chosen->kind;
}

bool sr_forces_prepare(sr_items *forces, sr_inputs *reads, bool *drags, sr_error *error)
{
    const sr_chosen *chosen = forces->items;
    bool dragged = false;
    for (size_t i = 0; i < forces->count; i++) {
        const sr_force_kind *kind = kind_of(&chosen[i]);
        sr_force_mask *mask = chosen[i].common;
        const sr_key *centre = sr_find_key(kind->kind.keys, "position");
        if (!sr_force_mask_prepare(mask, centre ? (sr_value *)((char *)chosen[i].settings + centre->offset) : NULL,
                                   chosen[i].where, reads, error))
            return false;
        dragged |= kind == &sr_force_drag && !mask->limited;
    }
    for (size_t i = 0; i < forces->count; i++) {
        const sr_force_kind *kind = kind_of(&chosen[i]);
        if (kind->prepare)
            kind->prepare(chosen[i].settings, dragged);
        *reads |= kind->reads | sr_keys_read(kind->kind.keys, chosen[i].settings);
        *drags |= kind->drags;
    }
    return true;
}

SR_KERNEL(multiply, (float *restrict to, const float *restrict by, int lanes), (to, by, lanes))
{
    for (int i = 0; i < lanes; i++)
        to[i] *= by[i];
}

SR_KERNEL(increase, (float *restrict to, const float *restrict by, int lanes), (to, by, lanes))
{
    for (int i = 0; i < lanes; i++)
        to[i] += by[i];
}

void sr_force_strength(const sr_value *value, const sr_motion *motion, const sr_force_sum *total, sr_lanes *out)
{
    sr_eval(value, &motion->block, out);
    for (int part = 0; total->weighted && part < value->width; part++)
        multiply(out[part], total->weight, motion->block.lanes);
}

static void accumulate(sr_lanes *to, bool *begun, const sr_lanes *by, int width, int lanes)
{
    for (int part = 0; part < width; part++)
        if (*begun)
            increase(to[part], by[part], lanes);
        else
            memcpy(to[part], by[part], (size_t)lanes * sizeof(float));
    *begun = true;
}

void sr_add_drag(const sr_value *rate, const sr_value *quadratic, const sr_motion *motion, sr_force_sum *total)
{
    _Alignas(64) sr_lanes amount;
    if (rate->width) {
        sr_force_strength(rate, motion, total, &amount);
        increase(total->drag, amount, motion->block.lanes);
    }
    if (quadratic && quadratic->width) {
        sr_force_strength(quadratic, motion, total, &amount);
        accumulate(&total->quadratic, &total->has_quadratic, (const sr_lanes *)&amount, 1, motion->block.lanes);
    }
}

void sr_add_air(const sr_lanes *velocity, int lanes, sr_force_sum *total)
{
    accumulate(total->air, &total->has_air, velocity, 3, lanes);
}

SR_KERNEL(clear, (sr_force_sum * total, int lanes), (total, lanes))
{
    for (int i = 0; i < lanes; i++)
        total->acceleration[0][i] = total->acceleration[1][i] = total->acceleration[2][i] = total->drag[i] = 0;
}

/* Quadratic drag becomes linear drag at the airspeed of the step's middle. That speed is solved for, not guessed from
 * the start, so it is stable at any speed and the terminal velocity is exact. */
SR_KERNEL(fold_quadratic, (const sr_motion *motion, sr_force_sum *total), (motion, total))
{
    const sr_block block = motion->block;
    const float *seconds = motion->seconds;
    if (!total->has_air)
        memset(total->air, 0, sizeof total->air);
    SR_INDEPENDENT
    for (int i = 0; i < block.lanes; i++) {
        const float half = seconds[i] / 2, linear = 1 + total->drag[i] * half;
        const sr_vec relative = sr_sub(SR_INPUT_LANE(&block, SR_IN_VELOCITY, i), SR_LANE(total->air, i));
        const float undragged = sr_length(sr_madd(relative, SR_LANE(total->acceleration, i), half));
        const float rate = total->quadratic[i] * undragged;
        total->drag[i] += 2 * rate / (linear + sqrtf(linear * linear + 4 * rate * half));
    }
}

SR_KERNEL(fold_air, (sr_force_sum * total, int lanes), (total, lanes))
{
    for (int i = 0; i < lanes; i++)
        SR_ACCELERATE(total, i, sr_scale(SR_LANE(total->air, i), total->drag[i]));
}

/* What to multiply a velocity by. */
SR_INLINE float within_top_speed(sr_vec velocity, float top_speed)
{
    return sr_min(top_speed / sr_length(velocity), 1);
}

/* Brakes during the step as well as after it, or a particle would cover ground faster than its limit. */
SR_KERNEL(fold_top_speed, (const sr_motion *motion, sr_force_sum *total), (motion, total))
{
    const sr_block block = motion->block;
    const float *seconds = motion->seconds;
    SR_INDEPENDENT
    for (int i = 0; i < block.lanes; i++) {
        /* Drag shortens the time for which an acceleration counts by (1 - e^-z) / z; this is Pade's form of that. */
        const float z = total->drag[i] * seconds[i], span = seconds[i] * (6 + z) / (6 + z * (4 + z));
        const sr_vec velocity = SR_INPUT_LANE(&block, SR_IN_VELOCITY, i);
        const sr_vec end = sr_madd(velocity, sr_madd(SR_LANE(total->acceleration, i), velocity, -total->drag[i]), span);
        const float brake = (within_top_speed(end, total->top_speed[i]) - 1) / span;
        SR_ACCELERATE(total, i, sr_scale(end, span > 1e-9f ? brake : 0));
    }
}

static void apply(const sr_chosen *force, const sr_motion *motion, sr_force_sum *total)
{
    const sr_force_mask *mask = force->common;
    total->weighted = mask->limited;
    if (mask->limited)
        sr_force_mask_eval(mask, &motion->block, total->weight);
    kind_of(force)->add(force->settings, motion, total);
}

void sr_forces_add_up(const sr_items *forces, const sr_motion *motion, sr_force_sum *total)
{
    clear(total, motion->block.lanes);
    total->has_air = total->has_quadratic = total->has_top_speed = false;
    const sr_chosen *chosen = forces->items;
    for (size_t i = 0; i < forces->count; i++)
        apply(&chosen[i], motion, total);
    if (total->has_quadratic)
        fold_quadratic(motion, total);
    if (total->has_air)
        fold_air(total, motion->block.lanes);
    if (total->has_top_speed)
        fold_top_speed(motion, total);
}

SR_KERNEL(hold,
          (sr_lanes *restrict velocity, const float *restrict top_speed, const float *restrict seconds, int lanes),
          (velocity, top_speed, seconds, lanes))
{
    for (int i = 0; i < lanes; i++) {
        const float share = within_top_speed(SR_LANE(velocity, i), top_speed[i]);
        SR_SET_LANE(velocity, i, sr_scale(SR_LANE(velocity, i), seconds[i] > 0 ? share : 1));
    }
}

void sr_forces_limit(const sr_items *forces, const sr_motion *motion, sr_lanes *velocity)
{
    _Alignas(64) sr_force_sum total;
    total.has_top_speed = false;
    const sr_chosen *chosen = forces->items;
    for (size_t i = 0; i < forces->count; i++)
        if (kind_of(&chosen[i]) == &sr_force_limit)
            apply(&chosen[i], motion, &total);
    if (total.has_top_speed)
        hold(velocity, total.top_speed, motion->seconds, motion->block.lanes);
}
