#include "sim/effect.h"

double sr_performance_end(const sr_performance *performance)
{
    double end = 0;
    for (size_t i = 0; i < performance->effect->emitter_count; i++) {
        const sr_emitter *emitter = performance->effect->emitters[i];
        const double last = fmin(sr_emitter_last_birth(emitter), performance->last_birth);
        if (last >= 0)
            end = fmax(end, last + emitter->reach);
    }
    return performance->at + end / performance->pace;
}
