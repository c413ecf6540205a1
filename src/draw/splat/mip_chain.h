/* A look's pictures, filtered for each size at which the splatter may draw them. Sizes are a quarter of an octave
 * apart, and are chosen for each axis on its own, as in a ripmap, so that a card seen edge on keeps its ends. A level
 * is made when it is first asked for, by any thread. */
#pragma once

#include "draw/figure/look.h"

#include <stdatomic.h>

/* In pixels. Past this, the largest level is scaled up. */
enum { SR_LARGEST_PICTURE = 256 };

/* A figure that is the same every way round, as a function of the squared radius in its own coordinates. With
 * u = clamp((outer - radius^2) * per_ramp, 0, 1), it is tint * (u * quadratic(u))^2. */
typedef struct {
    float outer, per_ramp; /* `outer` is 0 if no such formula fits */
    float radius;          /* its square root */
    float quadratic[3];
    bool flat_topped;
    sr_rgba tint;
} sr_radial_profile;

/* Takes u before it is clamped. */
SR_INLINE float sr_ramp_weight(const sr_radial_profile *self, float ramp)
{
    /* Floats that are not negative are ordered as their bits are, and integers are compared sooner. */
    const float u = sr_from_bits((uint32_t)sr_min_int(sr_max_int((int32_t)sr_bits(ramp), 0), (int32_t)sr_bits(1)));
    const float root = u * self->quadratic[0] + u * u * (self->quadratic[1] + u * self->quadratic[2]);
    return root * root;
}

typedef struct {
    int width, height;
    sr_vec2 scale, middle; /* a place in the figure's coordinates is at texel middle + place * scale */
    sr_vec2 reach;         /* of what shows, in those coordinates */
    float radius;
    sr_radial_profile radial;
    _Alignas(16) sr_rgba texels[]; /* clear all round the border */
} sr_mip_level;

typedef struct {
    const sr_look *look;   /* NULL while the chain is kept for a later scene */
    sr_layer drawn, small; /* the second is quicker to filter */
    size_t slot_count;
    bool radial, sharp_rim;           /* the look's */
    _Atomic(sr_mip_level *) levels[]; /* by picture, then index along y, then along x */
} sr_mip_chain;

/* `drawn` holds the pictures of a figure that has no texture, one below the other; the chain takes it over. */
sr_mip_chain *sr_mip_chain_new(const sr_look *look, sr_layer drawn);
void sr_mip_chain_free(sr_mip_chain **chain);
/* Whether it would be the same for that look. */
bool sr_mip_chain_serves(const sr_mip_chain *chain, const sr_look *look);
/* The same for a chain that has no look, by the pictures that were drawn for this one. */
bool sr_mip_chain_holds(const sr_mip_chain *chain, const sr_look *look, sr_layer drawn);

/* The index of the level for a figure that is so many pixels wide. */
SR_INLINE int sr_mip_index(float pixels)
{
    /* The exponent of its fourth power, rounded. */
    const float held = sr_clamp(pixels, 1, SR_LARGEST_PICTURE);
    return (int)(sr_bits(held * held * held * held * 1.41421f) >> 23) - 127;
}

/* For a texture that stands upright at its own size, and is to stay crisp, texel for texel. */
enum { SR_UNFILTERED = 33, SR_MIP_INDICES };

const sr_mip_level *sr_mip_chain_make(sr_mip_chain *chain, int slot);

SR_INLINE const sr_mip_level *sr_mip_chain_level(sr_mip_chain *chain, int picture, int index_x, int index_y)
{
    const int slot = (picture * SR_MIP_INDICES + index_y) * SR_MIP_INDICES + index_x;
    const sr_mip_level *known = atomic_load_explicit(&chain->levels[slot], memory_order_acquire);
    return known ? known : sr_mip_chain_make(chain, slot);
}

/* The size of a texture's picture; 0 for a figure's. */
sr_vec2 sr_mip_chain_texels(const sr_mip_chain *chain, int picture);
