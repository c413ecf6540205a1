#include "draw/facing.h"

/* The radius halfway through the inner edge; the widths of the two edges; and what sr_lay returns. */
enum { INSIDE, INNER_FADE, OUTER_FADE, SLANT = 4, NUMBERS = SLANT + 2 };

typedef struct {
    sr_value thickness, softness;
} ring;

static const sr_key keys[] = {
    {"thickness", SR_NUMBER, offsetof(ring, thickness), SR_WHEN_DRAWN, .preset = "0.15", .max = 1,
     .help = "the width of its band, as a share of its radius"},
    {"softness", SR_PAIR, offsetof(ring, softness), SR_WHEN_DRAWN, .preset = "0", .max = 1,
     .help = "the share of the band that fades, or [inward, outward]: [1, 0] is a shockwave or a bubble"},
    {0},
};

/* Each edge is widened to a pixel about its middle, so a thin ring dims. */
#define FIND_BAND                                                                                                 \
    "float rise(float past, float fade, float pixel) {\n"                                                         \
    "    float per_width = 1 / max(fade, pixel), x = clamp(past * per_width + 0.5, 0, 1);\n"                      \
    "    return mix(x, x * x * (3 - 2 * x), DEFOCUSED ? 1 : fade * per_width);\n"                                 \
    "}\n"                                                                                                         \
    "vec4 band(float radius, float pixel) {\n"                                                                    \
    "    float outside = 1 - own.z / 2, inside = max(own.x, 0);\n"                                                \
    "    mean = vec4(0.785398 * (outside * outside - inside * inside + (own.z * own.z - own.y * own.y) / 20));\n" \
    "    return vec4(max(rise(radius - own.x, own.y, pixel) - rise(radius - outside, own.z, pixel), 0));\n"       \
    "}\n"

static const char upright_shader[] =
    FIND_BAND "vec4 figure() {\n"
              "    vec2 squares = at * at + 1e-12;\n"
              "    float out2 = squares.x + squares.y;\n"
              "    return band(sqrt(out2), max(sqrt(dot(squares, 1 / (pixels * pixels)) / out2), 1e-6));\n"
              "}";

/* The quad holds the ellipse of the outer rim. Within it, 1 - radius^2 is that of the ellipse times a factor for
 * perspective, which thins the far side. */
static const char shader[] = FIND_BAND
    "vec4 figure() {\n"
    "    float near = 1 / max(1 - dot(more.xy, at), 0.01), room = 1 - dot(at, at);\n"
    "    float factor = (1 - dot(more.xy, more.xy)) * near * near, radius = sqrt(max(1 - room * factor, 1e-12));\n"

    "    return band(radius, max(length((at - room * near * more.xy) / pixels) * factor / radius, 1e-6));\n"
    "}";

/* Perspective moves the hole off the middle, so a circle about the middle has less room. */
static float hole_of(const float own[SR_OWN_NUMBERS])
{
    const float hole = sr_max(own[INSIDE] - own[INNER_FADE] / 2, 0),
                slant = sr_plane_length((sr_plane){own[SLANT], own[SLANT + 1]});
    return sqrtf(sr_max(1 - (1 - hole * hole) * (1 + slant) / sr_max(1 - slant, 1e-6f), 0));
}

static sr_rgba mean_of(const sr_look *look, const float own[SR_OWN_NUMBERS])
{
    (void)look;
    const float inner = own[INNER_FADE], outer = own[OUTER_FADE], outside = 1 - outer / 2,
                inside = sr_max(own[INSIDE], 0);
    return (sr_rgba){1, 1, 1, 1} * (SR_PI / 4) *
           (outside * outside - inside * inside + (outer * outer - inner * inner) / 20);
}

/* A ring looks the same however it is turned in its plane, so it is turned until its axes are square on the screen,
 * as the shader's measure of a pixel needs. */
SR_INLINE void square_up(sr_projection *out, int i, sr_plane slant)
{
    const sr_plane a = {out->across[0][i], out->across[1][i]}, d = {out->down[0][i], out->down[1][i]};
    const float angle = sr_atan2(2 * sr_plane_dot(a, d), sr_plane_dot(a, a) - sr_plane_dot(d, d)) / 2;
    const sr_plane first = {sr_cos(angle), sr_sin(angle)}, second = sr_plane_beside(first);
    out->across[0][i] = a.x * first.x + d.x * first.y;
    out->across[1][i] = a.y * first.x + d.y * first.y;
    out->down[0][i] = a.x * second.x + d.x * second.y;
    out->down[1][i] = a.y * second.x + d.y * second.y;
    out->own[SLANT][i] = sr_plane_dot(slant, first);
    out->own[SLANT + 1][i] = sr_plane_dot(slant, second);
}

SR_KERNEL(arrange,
          (const sr_projecting *job, const sr_slice *slice, const sr_sample *sample, sr_projection *restrict out),
          (job, slice, sample, out))
{
    const ring *self = job->look->as.settings;
    const int lanes = sample->block.lanes;
    sr_lanes thickness, softness[2], normals[3];
    sr_eval(&self->thickness, &sample->block, &thickness);
    sr_eval(&self->softness, &sample->block, softness);
    const float *inward = softness[0], *outward = softness[self->softness.width - 1];
    const float most = self->softness.width == 1 ? 0.5f : 1;
    for (int i = 0; i < lanes; i++) {
        const float band = thickness[i] * sr_min(most, 1 / sr_max(inward[i] + outward[i], 1));
        const float inside = 1 - thickness[i] + band * inward[i] / 2;
        out->own[INSIDE][i] = inside > 0 ? inside : -1; /* no pinhole in a full one */
        out->own[INNER_FADE][i] = band * inward[i];
        out->own[OUTER_FADE][i] = band * outward[i];
        for (int number = OUTER_FADE + 1; number < NUMBERS; number++)
            out->own[number][i] = 0;
    }
    if (!job->look->facing.width)
        return;
    const sr_view view = job->shot->view;
    const bool mirrored = job->shot->mirrored;
    sr_facing_normals(job->look, slice, sample, normals);
    for (int i = 0; i < lanes; i++)
        square_up(out, i, sr_lay(&view, mirrored, true, sr_basis_around(SR_LANE(normals, i)), out, i));
}

/* Only a ring whose edges are always soft can go to a reduced layer. */
static bool prepare(sr_look *look, sr_bound from, sr_error *error)
{
    (void)error;
    const ring *self = look->as.settings;
    if (!look->facing.width) {
        sr_figure *upright = sr_look_own_figure(look, from.scope->arena);
        upright->shader = upright_shader;
        upright->own_numbers = OUTER_FADE + 1;
    }
    const float thinnest = sr_clamp(self->thickness.low[0], 0, 1);
    const float hole = 1 - (thinnest + sr_clamp(self->thickness.high[0], 0, 1)) / 2;
    const float outward = self->softness.low[self->softness.width - 1];
    const bool full = thinnest == 1 && self->softness.width == 2 && self->softness.high[0] == 0;
    const float fade =
        full ? sr_clamp(outward, 0, 1) : thinnest / 2 * sr_clamp(sr_min(self->softness.low[0], outward), 0, 1);
    sr_profile_describe(&look->profile, SR_PI / 4 * (1 - hole * hole), (1 + hole * hole) / 16,
                        fade > 0.01f && !look->facing.width ? 0.01f / (fade * fade * sqrtf(fade)) : 0);
    return true;
}

const sr_figure sr_figure_ring = {
    {"ring", "a circular band, sharp or soft: a shockwave, a bubble or a ripple", keys, sizeof(ring)},
    .blend = "alpha",
    .shader = shader,
    .round = true,
    .lays_itself = true,
    .own_numbers = NUMBERS,
    .prepare = prepare,
    .arrange = arrange,
    .mean_of = mean_of,
    .hole_of = hole_of,
};
