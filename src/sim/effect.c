#include "sim/effect.h"

double sr_performance_time(const sr_performance *performance, double seconds)
{
    return (sr_clock_read(performance->clock, seconds + performance->ahead) - performance->at) * performance->pace;
}

double sr_performance_when(const sr_performance *performance, double own_seconds)
{
    return sr_clock_when(performance->clock, performance->at + own_seconds / performance->pace) - performance->ahead;
}

double sr_performance_begin(const sr_performance *performance)
{
    return fmax(sr_performance_when(performance, 0), performance->shown_from - performance->ahead);
}

double sr_performance_end(const sr_performance *performance)
{
    double end = 0;
    for (size_t i = 0; i < performance->effect->emitter_count; i++) {
        const sr_emitter *emitter = performance->effect->emitters[i];
        const double last = fmin(sr_emitter_last_birth(emitter), performance->last_birth);
        if (last >= 0)
            end = fmax(end, last + emitter->reach);
    }
    return sr_performance_when(performance, end);
}
