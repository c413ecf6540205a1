#include "draw/project/projection.h"

/* The radius halfway through the inner edge, and the widths of the two edges. */
enum { INSIDE, INNER_FADE, OUTER_FADE, NUMBERS };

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
static const char shader[] = "float rise(float past, float fade, float pixel) {\n"
                             "    float per_width = 1 / max(fade, pixel), x = clamp(past * per_width + 0.5, 0, 1);\n"
                             "    return mix(x, x * x * (3 - 2 * x), DEFOCUSED ? 1 : fade * per_width);\n"
                             "}\n"
                             "vec4 figure() {\n"
                             "    vec2 away = at + 1e-6;\n"
                             "    float radius = length(away), pixel = max(in_a_pixel(away) / radius, 1e-6);\n"
                             "    float outside = 1 - attributes0.z / 2, inside = max(attributes0.x, 0);\n"
                             "    mean = vec4(0.785398 * (outside * outside - inside * inside + (attributes0.z * "
                             "attributes0.z - attributes0.y * attributes0.y) / 20));\n"
                             "    return vec4(max(rise(radius - attributes0.x, attributes0.y, pixel) - rise(radius - "
                             "outside, attributes0.z, pixel), 0));\n"
                             "}";

static float hole_of(const float attributes[SR_INSTANCE_ATTRIBUTES])
{
    return sr_max(attributes[INSIDE] - attributes[INNER_FADE] / 2, 0);
}

static sr_rgba mean_of(const sr_look *look, const float attributes[SR_INSTANCE_ATTRIBUTES])
{
    (void)look;
    const float inner = attributes[INNER_FADE], outer = attributes[OUTER_FADE], outside = 1 - outer / 2,
                inside = sr_max(attributes[INSIDE], 0);
    return (sr_rgba){1, 1, 1, 1} * (SR_PI / 4) *
           (outside * outside - inside * inside + (outer * outer - inner * inner) / 20);
}

/* The splatter has this many pictures of a ring whose thickness varies, and dissolves between them. */
enum { PICTURES = 17 };

SR_INLINE sr_vec band_of(const ring *self, float thickness, float inward, float outward)
{
    const float band = thickness * sr_min(self->softness.width == 1 ? 0.5f : 1, 1 / sr_max(inward + outward, 1));
    const float inside = 1 - thickness + band * inward / 2;
    return (sr_vec){inside > 0 ? inside : -1 /* no pinhole in a full one */, band * inward, band * outward};
}

static void picture_attributes(const sr_look *look, int picture, float attributes[SR_INSTANCE_ATTRIBUTES])
{
    const ring *self = look->as.settings;
    const float thickness = sr_lerp(self->thickness.low[0], self->thickness.high[0], (float)picture / (PICTURES - 1));
    const sr_vec band = band_of(self, thickness, self->softness.low[0], self->softness.low[self->softness.width - 1]);
    attributes[INSIDE] = band.x, attributes[INNER_FADE] = band.y, attributes[OUTER_FADE] = band.z;
}

SR_KERNEL(arrange,
          (const sr_projecting *job, const sr_slice *slice, const sr_sample *sample, sr_projection *restrict out),
          (job, slice, sample, out))
{
    (void)slice;
    const ring self = *(const ring *)job->look->as.settings;
    const int lanes = sample->block.lanes;
    sr_lanes thickness, softness[2];
    sr_eval(&self.thickness, &sample->block, &thickness);
    sr_eval(&self.softness, &sample->block, softness);
    const float *inward = softness[0], *outward = softness[self.softness.width - 1];
    const float thinnest = self.thickness.low[0],
                per_thickness = (PICTURES - 1) / sr_max(self.thickness.high[0] - thinnest, 1e-9f);
    for (int i = 0; i < lanes; i++) {
        SR_SET_LANE(out->attributes, i, band_of(&self, thickness[i], inward[i], outward[i]));
        out->picture[i] = sr_clamp((thickness[i] - thinnest) * per_thickness, 0, PICTURES - 1);
    }
}

/* Only a ring whose edges are always soft can go to a reduced layer. */
static bool prepare(sr_look *look, sr_scoped from, sr_error *error)
{
    (void)from, (void)error;
    const ring *self = look->as.settings;
    look->picture_count = self->softness.program ? 0 : self->thickness.program ? PICTURES : 1;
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
    .radial = true,
    .attribute_count = NUMBERS,
    .prepare = prepare,
    .arrange = arrange,
    .mean_of = mean_of,
    .hole_of = hole_of,
    .picture_attributes = picture_attributes,
};
