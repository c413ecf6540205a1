#include "draw/project/projection.h"

static const sr_key keys[] = {
    {"length", SR_NUMBER, 0, SR_WHEN_DRAWN, .unit = "s", .preset = "0.04", .max = 1000,
     .help = "it reaches back as far as the particle goes in this time, though not past its birth"},
    {0},
};

SR_KERNEL(arrange,
          (const sr_projecting *job, const sr_slice *slice, const sr_sample *sample, sr_projection *restrict out),
          (job, slice, sample, out))
{
    const sr_view view = job->shot->view;
    const float per_pace = 1 / sr_max(slice->pace, 1e-9f), nearest = view.perspective ? 2 * SR_NEAREST : -INFINITY;
    sr_lanes length;
    sr_eval(job->look->as.settings, &sample->block, &length);
    for (int i = 0, lanes = sample->block.lanes; i < lanes; i++) {
        const sr_vec position = SR_LANE(sample->position, i),
                     way = sr_scale(SR_LANE(sample->velocity, i), -sr_min(length[i], sample->age[i]) * per_pace);
        /* A tail that would pass behind the camera is cut short. */
        const float closing = -sr_dot(way, view.axes.z), room = out->depth[i] - nearest;
        float magnify = 0;
        const sr_vec head = sr_project(&view, position, &magnify);
        const sr_vec tail = sr_project(&view, sr_madd(position, way, closing > room ? room / closing : 1), &magnify);
        const sr_vec2 line = {head.x - tail.x, head.y - tail.y};
        const float pixels = sr_vec2_length(line), width = sample->size[0][i] * out->magnify[i];
        const sr_vec2 unit = pixels > 1e-6f ? sr_vec2_scale(line, 1 / pixels) : (sr_vec2){1, 0};
        sr_projection_turn(out, i, pixels + width, width, unit.x, unit.y);
        out->x[i] -= line.x / 2;
        out->y[i] -= line.y / 2;
    }
}

/* Along it, u^3 (1 - u), which is what a line splat draws; across it, the bump of a point splat. */
const sr_figure sr_figure_streak = {
    {"streak", "a line of light along the particle's motion, `size` wide and brightest near its head", keys,
     sizeof(sr_value)},
    .blend = "add",
    .shader = "vec4 figure() {\n"
              "    float u = clamp(at.x * 0.5 + 0.5, 0, 1), side = max(1 - at.y * at.y, 0);\n"
              "    return vec4(256.0 / 27 * u * u * u * (1 - u) * side * side);\n"
              "}",
    .mean = 256.0f / 27 / 20 * 8 / 15,
    .variance = 1.0f / 28,
    .error_at_8 = 0.012f,
    .streak = true,
    .arrange = arrange,
};
