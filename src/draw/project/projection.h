/* Particles as they fall on the screen, a block at a time, and what they are made into. */
#pragma once

#include "draw/splat/splat.h"
#include "draw/view/shot.h"

struct sr_projection {
    _Alignas(64) sr_lanes x, y, depth;
    sr_lanes magnify;            /* the pixels that a unit covers there */
    sr_lanes across[2], down[2]; /* from the middle to the right and the bottom of its figure, in pixels */
    sr_lanes sweep[2];           /* how far it moves while the shutter is open */
    sr_lanes defocus;            /* the radius of its blur */
    sr_lanes color[4];           /* as the blend wants it, lit if the look is */
    sr_lanes light_from[3];      /* for a lit look: as in sr_lighting_on_particles, but right, down and ahead */
    sr_lanes tilt[3];            /* for a look that is oriented: an sr_depth_plane at x and y */
    sr_lanes warp[6];            /* and an sr_warp */
    sr_lanes picture;            /* as in sr_sprite, if the look has several */
    sr_lanes attributes[SR_INSTANCE_ATTRIBUTES];
};

/* A particle that is drawn as a model, along with the objects. */
typedef struct {
    const struct sr_prop *prop;
    sr_vec position;
    sr_basis axes; /* scaled */
    sr_vec tint, velocity;
} sr_model_particle;

typedef SR_ARRAY(sr_model_particle) sr_model_particles;

/* The depth of the farthest sprite over each part of the frame. Start as {0} and release with free(items). */
typedef SR_ARRAY(float) sr_coarse_depth;

/* Some slices of one look, and where their particles go. */
struct sr_projecting {
    const sr_shot *shot;
    const sr_look *look;
    sr_sprites *sprites; /* for GL */
    sr_model_particles *models;
    sr_splats *splats;             /* takes lines and small sprites; NULL if GL is to draw everything */
    sr_splat_array *records;       /* of all splats, until they are binned */
    bool any_size;                 /* may be a splat */
    const sr_coarse_depth *behind; /* if not NULL, what lies over these sprites must be one too */
};

/* A figure's half-axes for a particle of `width` by `height` pixels, turned clockwise. */
SR_INLINE void sr_projection_turn(sr_projection *out, int i, float width, float height, float cosine, float sine)
{
    out->across[0][i] = width / 2 * cosine;
    out->across[1][i] = width / 2 * sine;
    out->down[0][i] = height / 2 * -sine;
    out->down[1][i] = height / 2 * cosine;
}
