#include "sim/budget.h"

#include "sim/birth/birth.h"
#include "sim/event/event.h"
#include "value/bounds.h"

enum { MOST_BYTES = 1500 * 1000 * 1000 };

size_t sr_budget_cost(const sr_emitter *emitter)
{
    /* What the search for neighbours, and the solving of contacts, hold for each. */
    enum { SEARCH_BYTES = 140, CONTACT_BYTES = 280 };
    return (size_t)emitter->layout.slot_count * sizeof(float) + sizeof(sr_birth) +
           (emitter->interacts ? SEARCH_BYTES : 0) + (emitter->separate ? CONTACT_BYTES : 0);
}

size_t sr_budget_room(const sr_memory_budget *budget, const sr_emitter *emitter)
{
    const size_t bytes = budget->bytes;
    return bytes < MOST_BYTES ? (MOST_BYTES - bytes) / sr_budget_cost(emitter) : 0;
}

bool sr_budget_claim(sr_memory_budget *budget, size_t bytes)
{
    if (atomic_fetch_add(&budget->bytes, bytes) + bytes <= MOST_BYTES)
        return true;
    sr_budget_release(budget, bytes);
    return false;
}

void sr_budget_release(sr_memory_budget *budget, size_t bytes)
{
    budget->bytes -= bytes;
}

bool sr_budget_refuse(const sr_emitter *emitter, sr_error *error)
{
    return sr_fail(error, SR_BAD_INPUT, emitter->where,
                   "emitter \"%s\" takes the scene past the limit of %.1f GB of particles at once, which is %zu "
                   "of its own; lower a rate, a count or a life%s",
                   emitter->name, MOST_BYTES / 1e9, MOST_BYTES / sr_budget_cost(emitter),
                   emitter->trail.records ? ", or shorten its trails" : "");
}

static bool may_die_early(const sr_emitter *emitter)
{
    const sr_event *events = emitter->events.items;
    for (size_t i = 0; i < emitter->events.count; i++)
        if (events[i].ends && !events[i].inert)
            return true;
    return emitter->colliders.count > 0;
}

static sr_bounds rate_between(const sr_emitter *emitter, double from, double to)
{
    return sr_bounds_given(&emitter->rate, SR_IN_T, (sr_bounds){(float)from, (float)to, false});
}

static double least_from_rate(const sr_emitter *emitter, double from, double to)
{
    enum { PIECES = 64, WORTH_A_CLOSER_LOOK = 100 * 1000 };
    if (!(emitter->rate.reads & SR_READS(SR_IN_T)) ||
        rate_between(emitter, from, to).high * (to - from) < WORTH_A_CLOSER_LOOK)
        return emitter->rate.low[0] * (to - from);
    const double step = (to - from) / PIECES;
    double births = 0;
    for (int i = 0; i < PIECES; i++)
        births += rate_between(emitter, from + i * step, from + (i + 1) * step).low * step;
    return births;
}

/* The least that its own births weigh at a time on its clock, for any seed. */
static double least_bytes(const sr_effect_instance *instance, const sr_emitter *emitter, double now)
{
    const double oldest = now - emitter->life.low[0], last = fmin(now, instance->last_birth);
    const double stop = fmin(last, emitter->stop.width ? emitter->stop.low[0] : INFINITY);
    const double start = fmax(fmax(oldest, 0), emitter->start.high[0]);
    double alive = start < stop ? least_from_rate(emitter, start, stop) : 0;
    const sr_burst *bursts = emitter->bursts.items;
    for (const sr_burst *burst = bursts; burst < bursts + emitter->bursts.count; burst++) {
        if (burst->moments) /* there may be none */
            continue;
        const double first = burst->at.high[0], end = burst->repeat ? last : stop;
        const double latest = burst->repeat ? burst->at.low[0] + (double)(burst->repeat - 1) * burst->every : end;
        if (burst->repeat == 1)
            alive += burst->at.low[0] > oldest && first <= last ? burst->count.low[0] : 0;
        else
            alive += burst->count.low[0] * floor(fmax(fmin(latest, end) - fmax(oldest, first), 0) / burst->every);
    }
    return fmin(alive, emitter->max_alive ? (double)emitter->max_alive : INFINITY) * (double)sr_budget_cost(emitter);
}

bool sr_budget_precheck(const sr_effect_instance *instances, size_t count, double until, sr_error *error)
{
    double together = 0;
    for (const sr_effect_instance *instance = instances; instance < instances + count; instance++) {
        const double end = sr_instance_time(instance, until);
        for (size_t i = 0; i < instance->effect->emitter_count; i++) {
            const sr_emitter *emitter = instance->effect->emitters[i];
            if (may_die_early(emitter))
                continue;
            const double fullest = fmin(fmin(end, instance->last_birth), fmax(sr_emitter_last_birth(emitter), 0));
            together += least_bytes(instance, emitter, end);
            if (together > MOST_BYTES || least_bytes(instance, emitter, fullest) > MOST_BYTES)
                return sr_budget_refuse(emitter, error);
        }
    }
    return true;
}
