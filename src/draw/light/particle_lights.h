/* The light that one stream's particles cast. */
#pragma once

#include "draw/light/cluster.h"
#include "draw/light/rig.h"

typedef struct {
    const sr_emission *emission;
    const sr_slice *slices;
    size_t slice_count;
    sr_clusters clusters; /* empty if it is dark; release with free(items) */
    sr_cluster root;
} sr_particle_lights;

/* Fills `clusters` and `root`, in a way that does not depend on how the particles fall into slices. */
void sr_particle_lights_gather(sr_particle_lights *particle_lights, const sr_view *view, bool linear);

/* A colour as light in the scene's blending space. */
SR_INLINE sr_vec sr_color_light(sr_vec color, bool linear)
{
    color = (sr_vec){sr_clamp(color.x, 0, 1000), sr_clamp(color.y, 0, 1000), sr_clamp(color.z, 0, 1000)};
    return sr_select_vec(
        linear, (sr_vec){sr_srgb_to_linear(color.x), sr_srgb_to_linear(color.y), sr_srgb_to_linear(color.z)}, color);
}

/* Whether a point light is bright enough to count, and within what sums of floats can hold. */
SR_INLINE int sr_light_counts(sr_vec place, sr_vec light, float radius)
{
    return (sr_light_weight(light) > 1e-15f) & (sr_light_weight(light) < 1e25f) &
           (sr_dot(place, place) + radius * radius < 1e24f);
}
