/* How an emitter's particles are drawn: its `draw` key. */
#pragma once

#include "draw/figure/blend.h"
#include "draw/figure/flipbook.h"

struct sr_look {
    sr_chosen as;
    sr_scoped texture_source, blend_source;
    sr_flipbook flipbook;
    int premultiply;
    sr_value intensity, pixels, frame, facing, along;
    double aspect, soft;
    bool lit;
    int64_t layer;

    /* Worked out by sr_look_prepare. */
    const sr_figure *figure;
    sr_blend blend;
    const sr_texture *texture;
    const sr_texture *pattern; /* which tiles; a figure's own, in place of a texture */
    float nearest_up_to;       /* the radius, in pixels, to which its nearest fine texel will do */
    float uniforms[4];         /* for its shader */
    sr_profile profile;
    /* By what share its profile overstates the error where there are no objects, whose depth a layer also blurs. */
    float slack_in_the_open;
    bool sharp_rim; /* its quad needs room for anti-aliasing */
    bool linear;
};

extern const sr_key sr_look_keys[];

/* Textures made so far, for looks to share. Start as {0} and release with free(items). */
typedef SR_ARRAY(const sr_look *) sr_textured_looks;

/* Finishes a look that was bound from `from`, whose node may be NULL. */
bool sr_look_prepare(sr_look *look, sr_scoped from, bool linear, sr_textured_looks *earlier, sr_error *error);

/* Gives the look a copy of its figure, to change. */
sr_figure *sr_look_own_figure(sr_look *look, sr_arena *arena);

/* Whether its figures lie in planes of the scene's, rather than facing the camera. */
static inline bool sr_look_is_oriented(const sr_look *look)
{
    return look->facing.width || look->figure->tumbles;
}
