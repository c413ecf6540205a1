#include "draw/figure/figure.h"

/* Equilateral, with its corners on the particle's circle, so that it spins about its middle. */
const sr_figure sr_figure_triangle = {
    {"triangle", "a solid triangle, point up"},
    .blend = "alpha",
    .shader =
        "float side(vec2 normal) { return edge((0.5 - dot(at, normal)) / in_a_pixel(normal)); }\n"
        "vec4 figure() { return vec4(side(vec2(0, 1)) * side(vec2(0.866025, -0.5)) * side(vec2(-0.866025, -0.5))); }",
    .mean = 0.32476f,
    .variance = 1.0f / 32,
    .triangular = true,
};
