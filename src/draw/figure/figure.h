/* The ways of drawing a particle. A figure is one file in figure/ and one row in figure.c. */
#pragma once

#include "draw/project/sprite.h"
#include "sim/sample.h"

typedef struct sr_look sr_look;
typedef struct sr_projecting sr_projecting;
typedef struct sr_projection sr_projection;

typedef struct {
    sr_kind kind;      /* its settings are in sr_look.as */
    const char *blend; /* its default */
    /* GLSL for `vec4 figure()`: premultiplied, at full strength. It can read `at`, which runs from -1 to 1 across
     * the particle, y down; `pixels`, those in one unit of `at`; `in_a_pixel(way)`, the most that dot(at, way) changes
     * in one; `edge(d)`, the coverage d pixels inside a rim; and its instance attributes as `attributes0` and
     * `attributes1`, and its look's as `uniforms`. It must be 0 outside its square and rim. With a `mean_of`, it sets
     * `mean` to the same. For its normals it may change `bulge`, its place on a ball, from `at`. In a six-way map,
     * where SIX_WAY holds, its colour is dropped unless it sets `shaded`. */
    const char *shader;
    float mean, variance; /* as in sr_profile */
    float error_at_8;     /* of drawing it 8 pixels wide and scaling up; 0 for a figure with a sharp rim */
    bool textured;        /* it needs a texture */
    bool takes_texture;   /* it can do without, and has the sprite's shader when given one */
    bool tumbles;         /* `arrange` orients it, with or without `draw.facing` */
    bool sized_in_pixels;
    bool round;          /* it lies within the circle that its square holds */
    bool triangular;     /* it lies within the equilateral triangle, point up, that that circle holds */
    bool radial;         /* it is the same every way round */
    bool streak;         /* when it is thin, it is a line splat however long it is */
    bool lit;            /* by default */
    bool soft;           /* by default it fades where it meets objects */
    int attribute_count; /* how many `arrange` or `emit` give each sprite */
    /* The rest may be NULL. This finishes the look, after all else. */
    bool (*prepare)(sr_look *look, sr_scoped from, sr_error *error);
    /* Changes a block's projection from that of a plain figure which faces the camera. */
    void (*arrange)(const sr_projecting *job, const sr_slice *slice, const sr_sample *sample,
                    sr_projection *projection);
    /* For a figure whose mean differs from one particle to the next. */
    sr_rgba (*mean_of)(const sr_look *look, const float attributes[SR_INSTANCE_ATTRIBUTES]);
    /* The radius about its middle in which a round figure is empty. */
    float (*hole_of)(const float attributes[SR_INSTANCE_ATTRIBUTES]);
    /* Takes the place of the fog and of sr_classify. */
    void (*emit)(const sr_projecting *job, const sr_slice *slice, const sr_sample *sample, sr_projection *projection);
    /* For a figure with attributes whose `prepare` sets the look's `picture_count`: those that give one of the
     * pictures. */
    void (*picture_attributes)(const sr_look *look, int picture, float attributes[SR_INSTANCE_ATTRIBUTES]);
    /* How far back the simulation must remember each particle's way. */
    float (*trail_seconds)(const sr_look *look);
} sr_figure;

extern const sr_figure sr_figure_glow, sr_figure_disc, sr_figure_point, sr_figure_triangle, sr_figure_square,
    sr_figure_ring, sr_figure_star, sr_figure_glint, sr_figure_card, sr_figure_puff, sr_figure_sprite, sr_figure_streak,
    sr_figure_ribbon, sr_figure_model, sr_figure_none;
extern const sr_kind *const sr_figures[];
extern const char sr_disc_shader[];

static inline bool sr_figure_shows(const sr_figure *figure)
{
    return figure->shader || figure->emit;
}
