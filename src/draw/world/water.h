/* Waves, and what they make of a mirror image. */
#pragma once

#include "draw/view/shot.h"
#include "draw/world/fragment_block.h"

enum { SR_WAVES = 12 };

typedef struct {
    float x, z, length, phase; /* its direction; its phase in turns */
} sr_wave;

typedef struct {
    sr_wave waves[SR_WAVES];
    sr_layer image; /* part of the mirrored shot; it may have no pixels */
    float shrink;   /* of that against the shot */
    float focal;
} sr_water;

sr_water sr_water_of(const sr_shot *shot);
/* How many times smaller than the shot its mirror image may be. It is the same for every frame of a render. */
int sr_water_shrink(const sr_shot *shot, float ripple);
/* Gives it the bottom rows of the mirrored shot, which it blurs in place. */
void sr_water_reflect(sr_water *water, const sr_shot *shot, const sr_layer *reflection, float ripple);

/* Tilts normals. */
void sr_water_ripple(const sr_water *water, sr_fragments *self, float ripple);
void sr_water_mirror(const sr_water *water, const sr_fragments *self, sr_lanes *image);
