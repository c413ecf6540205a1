#include "draw/figure/figure.h"

const sr_figure sr_figure_square = {
    {"square", "a solid square, or a rectangle"},
    .blend = "alpha",
    .shader = "vec4 figure() { return vec4(within_square()); }",
    .mean = 1,
    .variance = 1.0f / 12,
};
