/* Rays go in packets: each step finds all their places in one loop, reads the grids in another, and shades in a
 * third. */
#pragma once

#include "draw/volume/quadratic.h"
#include "draw/volume/volume.h"

enum { SR_RAYS = SR_QUADRATIC_POINTS };

typedef float sr_ray_lanes[SR_RAYS];

/* One packet on its way through one volume. Here places and the parameter are in fine cells. */
typedef struct {
    _Alignas(64) sr_ray_lanes from[3], way[3], near, far, through, fuel, phase;
    sr_ray_lanes at, before,
        after; /* a sample, and the steps on either side of it; the second is negative to go back */
    int clearance[SR_RAYS], cell[SR_RAYS];
    float matter[4 * SR_RAYS], light[4 * SR_RAYS], tint[4 * SR_RAYS];
    sr_ray_lanes taps[2]; /* the soot and smoke toward the key light */
    sr_quadratic_points fine;
    sr_lattice_points coarse, toward[2];
} sr_ray_packet;

/* The grid of the light is too coarse for the shadows of small billows, so the smoke is sampled twice more toward a
 * sun. This is how far off, in fine cells, and for what length each sample stands. */
SR_INLINE float sr_tap_distance(const sr_volume *volume, int tap)
{
    return 1.3f + (float)tap * 0.9f * (float)volume->coarseness;
}

SR_INLINE float sr_tap_length(const sr_volume *volume, int tap)
{
    return 0.6f * (tap ? 0.9f * (float)volume->coarseness : 1.3f + 0.5f * 0.9f * (float)volume->coarseness);
}

/* Less soot and smoke than this casts no such shadow worth reading. */
SR_INLINE float sr_thinnest_tapped(const sr_volume *volume)
{
    return 0.004f / sr_max(volume->optics.density, 1e-20f);
}

/* Henyey and Greenstein's, over its value from the side. */
SR_INLINE float sr_phase(float cosine)
{
    const float g = 0.22f;
    return (1 + g * g) / (1 + g * g - 2 * g * cosine);
}

/* Sets the points that lie so far from each ray's sample. */
SR_INLINE void sr_ray_packet_offset(const sr_ray_packet *self, const sr_lattice *fine, sr_vec offset,
                                    sr_lattice_points *restrict points)
{
    for (int i = 0; i < SR_RAYS; i++)
        sr_lattice_points_set(points, i, fine,
                              sr_madd(sr_add(SR_LANE(self->from, i), offset), SR_LANE(self->way, i), self->at[i]));
}
