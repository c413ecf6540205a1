#include "draw/figure/figure.h"

/* (1 - r^2)^4 is close to a Gaussian, but ends, and ends smoothly enough to stay round however bright it is. */
const sr_figure sr_figure_glow = {
    {"glow", "a soft ball of light"},
    .blend = "add",
    .shader = "vec4 figure() { float fall = max(1 - dot(at, at), 0); fall *= fall; return vec4(fall * fall); }",
    .mean = SR_PI / 20,
    .variance = 1.0f / 48,
    .error_at_8 = 0.004f,
    .round = true,
    .radial = true,
    .soft = true,
};
