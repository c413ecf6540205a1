/* A gas at the moment of one frame, copied from the simulation and made ready to march through. */
#pragma once

#include "draw/light/cluster.h"
#include "draw/light/shadow.h"
#include "draw/view/shot.h"
#include "draw/volume/gas_look.h"
#include "draw/volume/indirect.h"

/* Its fire is so many lamps along each axis. */
enum { SR_FIRE_BINS = 4 };

typedef struct {
    sr_arena *arena;
    const sr_gas *gas;
    sr_gas_optics optics;
    float up; /* the sky's side of its own y */

    sr_lattice fine;
    sr_vec origin, per_voxel; /* as in sr_medium */
    sr_vec middle;            /* of its box, in the scene */
    int detail;
    sr_tile_set filled;
    sr_float4 *matter, *tint;
    const sr_fluid *fluid; /* for a pass of motion, which is drawn before the simulation goes on */
    float steps_a_second;

    /* A coarser grid, for the light. */
    int coarseness; /* fine cells along one of its own */
    sr_medium medium;
    float *shine;               /* the fire's light that leaves each cell */
    uint8_t *clearance, *spare; /* how many cells away the nearest one with anything in it is, up to a few */
    sr_indirect indirect;
    sr_cluster fires[SR_FIRE_BINS * SR_FIRE_BINS * SR_FIRE_BINS];
    int fire_count;

    /* From sr_volumes_light. */
    float *reached[SR_MAX_SHADOWS];
    sr_float4 *light; /* all that is diffuse; then the share of the key light */
    sr_lamp key;      /* the first sun, whose shadows are finer; or black */
} sr_volume;

/* Whether they are a loop's two copies of one gas. */
static inline bool sr_volumes_dissolve(const sr_volume *a, const sr_volume *b)
{
    return a->gas == b->gas && a->medium.weight + b->medium.weight < 1.001f &&
           sr_length(sr_sub(a->origin, b->origin)) == 0;
}

/* The pixels of that level in which it may show. */
sr_rect sr_volume_bounds(const sr_volume *volume, const sr_shot *shot, int level);

/* Start as {0}. They keep their memory from frame to frame. */
typedef struct sr_volumes {
    SR_ARRAY(sr_volume *) all;
    size_t count; /* in use, from the farthest to the nearest */
} sr_volumes;

void sr_volumes_release(sr_volumes *volumes);
void sr_volumes_take(sr_volumes *volumes, const sr_shot *shot, const sr_gas_moment *gases, size_t count, sr_pool *pool);

/* The light of their fires. Release with free(items). */
sr_clusters sr_volumes_fires(const sr_volumes *volumes);

/* Multiplies the colour and the alpha of each particle by what gets through the gas in front of it. */
void sr_volumes_dim(const sr_volumes *volumes, const sr_view *view, const sr_sample *sample, sr_lanes *color);
