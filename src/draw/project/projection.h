/* Particles as they fall on the screen, a block at a time, and what they are made into. */
#pragma once

#include "draw/project/sprite.h"
#include "draw/splat/dashes.h"
#include "draw/view/shot.h"

struct sr_projection {
    _Alignas(64) sr_lanes x, y, depth;
    sr_lanes magnify;            /* the pixels that a unit covers there */
    sr_lanes across[2], down[2]; /* from the middle to the right and the bottom of its figure, in pixels */
    sr_lanes sweep[2];           /* how far it moves while the shutter is open */
    sr_lanes defocus;            /* the radius of its blur */
    sr_lanes color[4];           /* as the blend wants it, lit if the look is */
    sr_lanes light_from[3];      /* for a lit look: as in sr_lighting_on_particles, but right, down and ahead */
    sr_lanes tilt[3];            /* for a look that is laid: an sr_depth_plane at x and y */
    sr_lanes warp[6];            /* and an sr_warp */
    sr_lanes attributes[SR_INSTANCE_ATTRIBUTES];
};

/* A particle that is drawn as a model, along with the objects. */
typedef struct {
    const struct sr_prop *prop;
    sr_vec position;
    sr_basis axes; /* scaled */
    sr_vec tint;
} sr_model_particle;

typedef SR_ARRAY(sr_model_particle) sr_model_particles;

/* Some slices of one look, and where their particles go. */
struct sr_projecting {
    const sr_shot *shot;
    const sr_look *look;
    sr_sprites *sprites;
    sr_specks *specks; /* NULL if everything must be a sprite; then so is `dashes` */
    sr_dashes *dashes;
    sr_model_particles *models;
};

/* Appends the slice's visible particles. */
void sr_project_slice(const sr_projecting *job, const sr_slice *slice);

/* Gives written colours the particles' intensity, alpha and light, as sr_projection's `color` and `light_from`. */
void sr_projection_tint(const sr_projecting *job, const sr_sample *sample, const sr_lanes *written, sr_lanes *color,
                        sr_lanes *light_from);

/* Makes each of the first `count` particles that is shown into a speck, a dash or a sprite. */
void sr_projection_emit(const sr_projecting *job, const sr_sample *sample, const sr_projection *projection, int count);

/* The depth of the farthest large sprite over each part of the frame. Start as {0} and release with free(items). */
typedef SR_ARRAY(float) sr_coarse_depth;
void sr_coarse_depth_add(sr_coarse_depth *shadow, sr_grid frame, const sr_sprites *large);

/* Takes out of sprites that must stay in order the small ones that lie over no large one, as specks or, if any of the
 * emitter's are `moving`, as dashes. Those are to be drawn first, and the sprites that remain on top. */
void sr_sprites_shrink(const sr_projecting *job, const sr_coarse_depth *shadow, bool moving);

/* A figure's half-axes for a particle of `width` by `height` pixels, turned clockwise. */
SR_INLINE void sr_projection_turn(sr_projection *out, int i, float width, float height, float cosine, float sine)
{
    out->across[0][i] = width / 2 * cosine;
    out->across[1][i] = width / 2 * sine;
    out->down[0][i] = height / 2 * -sine;
    out->down[1][i] = height / 2 * cosine;
}
