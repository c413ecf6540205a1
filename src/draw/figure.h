/* The ways of drawing a particle. A figure is one file in figure/ and one row in figure.c. */
#pragma once

#include "scene/keys.h"

typedef struct {
    sr_kind kind;
    const char *blend; /* its default */
    /* GLSL for `vec4 figure()`: premultiplied, at full strength. It can read `at`, which runs from -1 to 1 across
     * the particle, y down; `pixels`, those in one unit of `at`; and `edge(d)`, the coverage d pixels inside a rim. */
    const char *shader;
    float mean, variance; /* as in sr_profile */
    float error_at_8;     /* of drawing it 8 pixels wide and scaling up; 0 for a figure with a sharp rim */
    bool textured;
    bool sized_in_pixels;
} sr_figure;

extern const sr_figure sr_figure_glow, sr_figure_disc, sr_figure_point, sr_figure_triangle, sr_figure_square,
    sr_figure_sprite, sr_figure_none;
extern const sr_kind *const sr_figures[];
