#include "draw/figure/figure.h"

const sr_figure sr_figure_sprite = {
    {"sprite", "the image in `draw.texture`, tinted by the particle's colour"},
    .blend = "alpha",
    .shader = "uniform sampler2D picture;\n"
              "vec4 figure() {\n"
              "    vec4 texel = NEAREST_MIPS ? textureLod(picture, clamp(at, -1, 1) * window.xy + window.zw, 0)\n"
              "                              : textureLod(picture, at * 0.5 + 0.5, mip);\n"
              "    return HARD_EDGED ? texel * within_square() : texel;\n"
              "}",
    .textured = true,
    .soft = true,
};
