/* The lights of one frame. */
#pragma once

#include "base/pool.h"
#include "draw/light/cluster.h"
#include "draw/light/shadow.h"
#include "draw/view/shot.h"

typedef struct sr_lighting {
    sr_vec ambient;
    sr_lamp lamps[SR_MAX_LAMPS];
    int lamp_count;
    sr_lamp fine[SR_MAX_FINE_LAMPS]; /* the same light in more lamps, which particles can afford */
    int fine_count;
    int exact_count; /* the first so many of both are lights of the scene's, each on its own */
    int shadow_count;
    const sr_shadow *shadows; /* NULL until they are cast */
} sr_lighting;

/* NULL if the lamp casts none. */
static inline const sr_shadow *sr_lighting_shadow(const sr_lighting *lighting, const sr_lamp *lamp)
{
    return lamp->shadow && lighting->shadows ? &lighting->shadows[lamp->shadow - 1] : NULL;
}

/* Everything in the shot but its lighting is set. `fires` are more point lights. */
void sr_lighting_gather(sr_lighting *lighting, const sr_shot *shot, const sr_slice *slices, size_t slice_count,
                        const sr_clusters *fires, sr_pool *pool);

/* The light that reaches each particle from all sides, and the way that it mostly comes from in the scene's space: a
 * vector of length 1 if it all comes from there, and 0 if it is even. Shadows are looked up `near_side` times its size
 * toward their lamp. */
void sr_lighting_on_particles(const sr_lighting *lighting, const sr_sample *sample, float near_side, sr_lanes *light,
                              sr_lanes *from);

typedef struct {
    const sr_emission *emission;
    const sr_slice *slices;
    size_t slice_count;
    sr_clusters clusters; /* empty if it is dark; release with free(items) */
    sr_cluster root;
} sr_particle_lights;

/* Fills `clusters` and `root`, in a way that does not depend on how the particles fall into slices. */
void sr_particle_lights_gather(sr_particle_lights *self, const sr_view *view, bool linear);
