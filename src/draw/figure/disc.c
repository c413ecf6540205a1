#include "draw/figure/figure.h"

/* Dividing by the slope turns the distance from the rim into pixels, for an ellipse too. */
const char sr_disc_shader[] = "vec4 figure() {\n"
                              "    float radius = max(length(at), 1e-6);\n"
                              "    return vec4(edge((1 - radius) * radius / max(in_a_pixel(at), 1e-12)));\n"
                              "}";

const sr_figure sr_figure_disc = {{"disc", "a solid circle"}, "alpha",       sr_disc_shader, .mean = SR_PI / 4,
                                  .variance = 1.0f / 16,      .round = true, .radial = true};

const sr_figure sr_figure_point = {{"point", "a dot of `draw.pixels` across, whatever its size and distance"},
                                   "add",
                                   sr_disc_shader,
                                   .mean = SR_PI / 4,
                                   .variance = 1.0f / 16,
                                   .sized_in_pixels = true,
                                   .round = true,
                                   .radial = true};
