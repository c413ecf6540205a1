/* How an emitter's particles are drawn: its `draw` key. */
#pragma once

#include "base/aov.h"
#include "draw/figure/blend.h"
#include "draw/figure/figure.h"
#include "draw/image/atlas.h"

typedef struct {
    int64_t columns, rows, frames;
    sr_value fps;
    bool loop, blend, random_start;

    /* Not keys. */
    sr_pictures pictures;
    const sr_atlas *atlas; /* NULL unless there are several pictures */
    bool keeps_aspect;     /* of each picture */
} sr_flipbook;

struct sr_look {
    sr_chosen as;
    sr_scoped texture_source, blend_source;
    sr_flipbook flipbook;
    int premultiply;
    sr_value intensity, pixels, frame, facing, along, haze;
    double aspect, soft;
    bool lit;
    int64_t layer;
    sr_items links; /* of sr_links: the emitter's own key, beside `draw` */

    /* Worked out by sr_look_prepare. */
    const sr_figure *figure;
    sr_blend blend;
    const sr_texture *texture;
    const float *nearest_loss; /* of a single picture, as nearest_mips.h has it */
    const sr_texture *pattern; /* which tiles; a figure's own, in place of a texture */
    float nearest_up_to;       /* the radius, in pixels, to which its nearest fine texel will do */
    float uniforms[4];         /* for its shader */
    sr_profile profile;
    /* By what share its profile overstates the error where there are no objects, whose depth a layer also blurs. */
    float slack_in_the_open;
    int picture_count; /* that the splatter can draw it from; 0 if each particle has a shape of its own */
    bool radial;       /* each of them is the same every way round */
    bool sharp_rim;    /* its quad needs room for anti-aliasing */
    bool linear;
    sr_aov aov;      /* in a copy for a pass of data, how its figure is shaded */
    bool adds_light; /* and whether the original covers nothing */
};

/* Gives the look a copy of its figure, to change. */
static inline sr_figure *sr_look_own_figure(sr_look *look, sr_arena *arena)
{
    sr_figure *own = sr_arena_copy(arena, look->figure, sizeof *own);
    look->figure = own;
    return own;
}

/* In a pass of data a figure has no colour but its coverage. Its normals face the camera on average. */
static inline sr_rgba sr_look_flattened(const sr_look *look, sr_rgba mean)
{
    const float cover = mean[3] > 0 ? mean[3] : sr_max(sr_max(mean[0], mean[1]), mean[2]),
                side = look->aov == SR_AOV_NORMAL ? 0.5f : 1;
    if (look->aov)
        mean = (sr_rgba){side, side, 1, 1} * cover;
    return mean;
}

/* The mean of a particle's figure over its square. */
static inline sr_rgba sr_look_mean(const sr_look *look, const float attributes[SR_INSTANCE_ATTRIBUTES])
{
    const float *mean = look->profile.mean;
    return look->figure->mean_of ? sr_look_flattened(look, look->figure->mean_of(look, attributes))
                                 : (sr_rgba){mean[0], mean[1], mean[2], mean[3]};
}

/* How far toward a lamp its shadows are looked up, in sizes. A soft ball is partly in its own shadow. A flat figure
 * must be clear of the ball that it casts as. */
static inline float sr_look_near_side(const sr_look *look)
{
    return look->figure->soft ? 0.35f : 1;
}

/* Whether its figures lie in planes of the scene's, rather than facing the camera. */
static inline bool sr_look_is_oriented(const sr_look *look)
{
    return look->facing.width || look->figure->tumbles;
}

/* In a scene with shadows, such emitters of one layer are sorted together. */
static inline bool sr_look_sorts_with_others(const sr_look *look)
{
    return look->blend.class == SR_BLEND_OVER && look->blend.covers;
}

/* How much of an sr_sprite its splats need. */
static inline size_t sr_look_sprite_bytes(const sr_look *look)
{
    return sr_look_is_oriented(look) || look->figure->mean_of ? sizeof(sr_sprite) : offsetof(sr_sprite, tilt);
}
