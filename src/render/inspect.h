/* More of the inspector than load/scene.h gives. */
#pragma once

#include "load/scene.h"
#include "sim/sample.h"

typedef struct {
    void (*visit)(void *context, const sr_slice *slice, const sr_sample *sample);
    void *context;
} sr_sample_visitor;

/* As sr_inspector_list, but it also shows each block that has a living particle. */
void sr_inspector_list_samples(const sr_inspector *inspector, void (*visit)(void *context, const sr_particle *particle),
                               void *context, sr_sample_visitor samples);
