/* The light that one stream's particles cast. */
#pragma once

#include "draw/light/cluster.h"
#include "draw/light/rig.h"
#include "sim/sample.h"

typedef struct {
    const sr_emission *emission;
    const sr_slice *slices;
    size_t slice_count;
    sr_clusters clusters; /* empty if it is dark; release with free(items) */
    sr_cluster root;
} sr_particle_lights;

/* Fills `clusters` and `root`, in a way that does not depend on how the particles fall into slices. */
void sr_particle_lights_gather(sr_particle_lights *particle_lights, const sr_view *view, bool linear);
