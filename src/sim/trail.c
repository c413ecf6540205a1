/* States are kept in a ring, at ticks that are multiples of a stride, so that what a particle remembers does not depend
 * on its batch or on where a seek began. Cubics join them. */
#include "sim/trail.h"

#include <string.h>

/* Knots closer in time than this, in seconds, count as one. */
#define INSTANT 1e-5f

/* The columns of a record. The bounce is the first after the state, and its age is 0 if there was none. */
enum { POSITION, VELOCITY = 3, BOUNCE_AGE = 6, BOUNCE_POSITION };

static int record_width(const sr_emitter *emitter)
{
    return emitter->colliders.count ? SR_TRAIL_RECORD : BOUNCE_AGE;
}

void sr_trail_prepare(sr_emitter *emitter, int tick_rate)
{
    const double ticks = ceil((double)fminf(emitter->trail.seconds, emitter->life.high[0]) * tick_rate);
    if (!(ticks > 0))
        return;
    /* A longer trail is both coarser and dearer: at 60 Hz, one second takes every third tick. */
    emitter->trail.stride = (int)ceil(fmax(sqrt(ticks) / 3, ticks / (SR_TRAIL_RECORDS - 1)));
    emitter->trail.records = (int)ceil(ticks / emitter->trail.stride) + 1;
}

bool sr_trail_keeps(const sr_emitter *emitter, int column)
{
    if (column < SR_TRAIL)
        return emitter->trail.records > 0;
    return (column - SR_TRAIL) / SR_TRAIL_RECORD < emitter->trail.records &&
           (column - SR_TRAIL) % SR_TRAIL_RECORD < record_width(emitter);
}

/* The first column of the record that was made at tick `number` * stride. */
static int record_column(const sr_emitter *emitter, int32_t number)
{
    return SR_TRAIL + number % emitter->trail.records * SR_TRAIL_RECORD;
}

void sr_trail_record_state(const sr_emitter *emitter, sr_batch *batch, int32_t tick)
{
    const sr_lane_int *birth_tick = sr_batch_birth_ticks(batch);
    const sr_lanes *state = sr_batch_vector(batch, SR_IN_POSITION);
    sr_lanes *start = sr_batch_column(batch, SR_TRAIL_START);
    for (int i = 0; i < batch->count; i++)
        for (int part = 0; birth_tick[i] == tick && part < BOUNCE_AGE; part++)
            start[part][i] = state[part][i];
    if (tick % emitter->trail.stride)
        return;
    sr_lanes *record = sr_batch_column(batch, record_column(emitter, tick / emitter->trail.stride));
    const size_t bytes = (size_t)sr_lanes_for(batch->count) * sizeof(float);
    for (int part = 0; part < BOUNCE_AGE; part++)
        memcpy(record[part], state[part], bytes);
    if (emitter->colliders.count)
        memset(record[BOUNCE_AGE], 0, bytes);
}

void sr_trail_record_bounces(const sr_emitter *emitter, sr_batch *batch, int32_t tick, const float *age,
                             const float *seconds)
{
    sr_lanes *record = sr_batch_column(batch, record_column(emitter, tick / emitter->trail.stride));
    const float *share = sr_batch_read(batch, SR_BEND_SHARE);
    const sr_lanes *corner = sr_batch_vector(batch, SR_BEND_POSITION);
    for (int i = 0; i < batch->count; i++)
        if (seconds[i] > 0 && share[i] <= 1 && record[BOUNCE_AGE][i] == 0) {
            record[BOUNCE_AGE][i] = age[i] + share[i] * seconds[i];
            SR_SET_LANE(record + BOUNCE_POSITION, i, SR_LANE(corner, i));
        }
}

typedef struct {
    sr_sample then;
    sr_lanes oldest; /* the age at which each trail ends */
    bool open[SR_BLOCK];
    sr_trails *trails;
    const sr_slice *slice;
    const sr_sample *now;
} tracer;

/* A record from before a particle's birth gives way to its birth. */
SR_KERNEL(load_state, (tracer *restrict self, const sr_lanes *record, int32_t tick), (self, record, tick))
{
    const sr_batch *batch = self->slice->batch;
    const sr_lanes *start = sr_batch_vector(batch, SR_TRAIL_START);
    sr_sample *then = &self->then;
    sr_batch_ages(batch, tick, 0, self->slice->source->tick_rate, then->age);
    SR_INDEPENDENT
    for (int i = 0, lanes = self->now->block.lanes; i < lanes; i++) {
        const int born = then->age[i] > 0;
        SR_SET_LANE(then->own_position, i,
                    sr_select_vec(born, SR_LANE(record + POSITION, i), SR_LANE(start + POSITION, i)));
        SR_SET_LANE(then->own_velocity, i,
                    sr_select_vec(born, SR_LANE(record + VELOCITY, i), SR_LANE(start + VELOCITY, i)));
        then->age[i] = sr_max(then->age[i], 0);
    }
}

static void load_bounce(tracer *self, const sr_lanes *record)
{
    const size_t bytes = (size_t)self->now->block.lanes * sizeof(float);
    memcpy(self->then.age, record[BOUNCE_AGE], bytes);
    for (int axis = 0; axis < 3; axis++)
        memcpy(self->then.own_position[axis], record[BOUNCE_POSITION + axis], bytes);
}

/* Adds the loaded moment to each trail that still needs it, and tells whether any needs more. */
static bool add_knots(tracer *self, bool sharp)
{
    const sr_sample *then = &self->then;
    sr_slice_locate_earlier(self->slice, self->now, &self->then);
    bool more = false;
    for (int i = 0; i < self->slice->batch->count; i++) {
        if (!self->open[i])
            continue;
        sr_knot *next = sr_trail_of(self->trails, i) + self->trails->count[i];
        const float age = then->age[i];
        if (age < next[-1].age - INSTANT && (!sharp || age > 0)) {
            const sr_vec velocity = SR_LANE(then->velocity, i);
            *next = (sr_knot){SR_LANE(then->position, i), velocity, velocity, age, sharp};
            self->trails->count[i]++;
        }
        /* A bounce needs the knot before it, to know how it arrived. */
        more |= self->open[i] = sharp || age > self->oldest[i];
    }
    return more;
}

/* The velocity at `bounce` of the parabola that joins it to `other`. */
static sr_vec velocity_toward(const sr_knot *bounce, const sr_knot *other, sr_vec velocity_there)
{
    const sr_vec mean = sr_scale(sr_sub(other->position, bounce->position), 1 / (other->age - bounce->age));
    return other->sharp ? mean : sr_sub(sr_scale(mean, 2), velocity_there);
}

static void aim_bounces(sr_knot *knots, int count)
{
    for (int k = 1; k < count; k++) {
        if (knots[k].sharp)
            knots[k].leaving = velocity_toward(&knots[k], &knots[k - 1], knots[k - 1].arriving);
        if (knots[k - 1].sharp)
            knots[k - 1].arriving = velocity_toward(&knots[k - 1], &knots[k], knots[k].leaving);
    }
}

/* Ends the trail exactly at an age, so that its end slides, and gives the knots that are left. */
static int cut(sr_knot *knots, int count, float oldest)
{
    while (count > 1 && knots[count - 2].age <= oldest)
        count--;
    if (count < 2 || knots[count - 1].age >= oldest)
        return count;
    const sr_knot *later = &knots[count - 2];
    sr_knot end = {.age = oldest}, *earlier = &knots[count - 1];
    const float seconds = earlier->age - later->age;
    sr_hermite(later->position, later->arriving, earlier->position, earlier->leaving, seconds,
               (oldest - later->age) / seconds, &end.position, &end.leaving);
    *earlier = end;
    return count;
}

void sr_trails_trace(sr_trails *trails, const sr_slice *slice, const sr_sample *now, const float *seconds)
{
    const sr_emitter *emitter = slice->source->emitter;
    const int count = slice->batch->count, records = emitter->trail.records;
    const bool bounces = emitter->colliders.count > 0;
    *trails = (sr_trails){.stride = 1 + (size_t)records * (bounces ? 2 : 1)};
    trails->knots = sr_alloc_aligned((size_t)count * trails->stride * sizeof(sr_knot));
    tracer self = {.trails = trails, .slice = slice, .now = now};
    for (int i = 0; i < count; i++) {
        const sr_vec velocity = sr_scale(SR_LANE(now->velocity, i), 1 / sr_max(slice->pace, 1e-9f));
        *sr_trail_of(trails, i) = (sr_knot){SR_LANE(now->position, i), velocity, velocity, now->age[i]};
        trails->count[i] = self.open[i] = seconds[i] >= 0;
        self.oldest[i] = sr_max(now->age[i] - seconds[i], 0);
    }
    bool more = true;
    for (int back = 0; more && back < records && back * emitter->trail.stride <= slice->tick; back++) {
        const int32_t number = slice->tick / emitter->trail.stride - back;
        const sr_lanes *record = sr_batch_vector(slice->batch, record_column(emitter, number));
        if (bounces) {
            load_bounce(&self, record);
            add_knots(&self, true);
        }
        load_state(&self, record, number * emitter->trail.stride);
        more = add_knots(&self, false);
    }
    for (int i = 0; i < count; i++) {
        if (bounces)
            aim_bounces(sr_trail_of(trails, i), trails->count[i]);
        trails->count[i] = cut(sr_trail_of(trails, i), trails->count[i], self.oldest[i]);
    }
}
