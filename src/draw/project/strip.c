#include "draw/project/strip.h"

/* Line splats hand over to quads gradually, from this variance on, since their ends do not match. */
#define HANDOVER 0.35f
/* A narrower quad would pulse as it crossed the pixels' centres. */
#define THINNEST_QUAD 2.8f
/* How far an end juts past its joint, in widths, to hold the light of a round cap. */
#define CAP 0.245f

/* A sprite's instance attributes: how its light tilts, its radius at either end and half its length, those in greatest
 * radii. */
enum { TILT, RADII = 4, HALF_LENGTH = 6 };

/* Pieces that cover must share the opacity between them as factors, not as terms. Light that is ADDED has none. */
const char sr_strip_shader[] =
    "vec4 figure() {\n"
    "    float x = at.x * (attributes1.z + 1), u = clamp(x / (2 * attributes1.z) + 0.5, 0, 1), thinning = 1 / "
    "mix(attributes1.x, attributes1.y, "
    "u);\n"
    "    float inside = max(1 - at.y * at.y * thinning * thinning, 1e-9);\n"
    "    vec2 passed = smoothstep(-1, 1, (x + vec2(attributes1.z, -attributes1.z)) * inversesqrt(inside) / "
    "attributes1.xy);\n"
    "    vec4 whole = inside * inside * thinning * (1 + attributes0 * (1 - 2 * u));\n"
    "    bulge.x = 0;\n"
    "    float share = max(passed.x - passed.y, 0), opacity = min(whole.a * color.a, 0.995);\n"
    "    return whole * (!ADDED && opacity > 0.01 ? (1 - pow(1 - opacity, share)) / opacity : share);\n"
    "}";

sr_rgba sr_strip_mean(const sr_look *look, const float attributes[SR_INSTANCE_ATTRIBUTES])
{
    (void)look;
    return (sr_rgba){1, 1, 1, 1} * (SR_STRIP_MEAN * attributes[HALF_LENGTH] / (attributes[HALF_LENGTH] + 1));
}

/* A joint as the lens shows it. */
typedef struct {
    sr_rgba light; /* for each pixel of length */
    sr_vec2 at;
    float variance, depth, soft;
    float thin; /* the share of it that a line splat draws */
} section;

SR_INLINE section section_of(const sr_projecting *job, const sr_joint *joint)
{
    const sr_view *view = &job->shot->view;
    const float blur = view->aperture > 0 ? sr_defocus(view, joint->depth) : 0;
    const float variance = joint->width * joint->width * SR_STRIP_VARIANCE + blur * blur / 4;
    const sr_rgba light = joint->color * (joint->width * SR_STRIP_MEAN);
    return (section){light, joint->at, variance, joint->depth, joint->soft};
}

/* A line splat has one width and one hue, which will do for a wide piece only if they hardly change along it. */
SR_INLINE bool is_even(const section *from, const section *to)
{
    const float first = sr_rgba_sum(from->light), last = sr_rgba_sum(to->light);
    return fabsf(sqrtf(from->variance) - sqrtf(to->variance)) < 0.16f &&
           sr_rgba_gap_squared(from->light * last, to->light * first) <= 0.015f * (first * last) * (first * last);
}

SR_INLINE float share_of_line(const section *end)
{
    return sr_clamp((SR_POINT_VARIANCE - end->variance) * (1 / (SR_POINT_VARIANCE - HANDOVER)), 0, 1);
}

/* A strip that would need quads may be all wide lines instead. Gives its greatest variance if so, and otherwise 0. */
SR_INLINE float wide_variance(const sr_projecting *job, const sr_joint *joints, int count)
{
    section last = section_of(job, joints);
    float widest = last.variance;
    for (int k = 1; k < count; k++) {
        const section next = section_of(job, &joints[k]);
        if (sr_max(last.variance, next.variance) > SR_POINT_VARIANCE && !is_even(&last, &next))
            return 0;
        widest = sr_max(widest, next.variance);
        last = next;
    }
    return widest > HANDOVER && widest <= SR_WIDE_VARIANCE ? widest : 0;
}

/* A quad is sampled at points, so the blur of a pixel's own area is built into its width. */
SR_INLINE float half_width(const section *end)
{
    return sr_max(sqrtf((end->variance + 1.0f / 12) / SR_STRIP_VARIANCE), THINNEST_QUAD) / 2;
}

SR_INLINE bool in_frame(sr_vec2 a, sr_vec2 b, float reach, sr_grid frame)
{
    return sr_max(a.x, b.x) > -reach && sr_min(a.x, b.x) < (float)frame.width + reach && sr_max(a.y, b.y) > -reach &&
           sr_min(a.y, b.y) < (float)frame.height + reach;
}

SR_INLINE void add_line(const sr_projecting *job, const section *from, const section *to, float length, float wide)
{
    const sr_rgba first = from->light * from->thin, last = to->light * to->thin;
    const float total = sr_rgba_sum(first + last);
    if (!(total > 0) || !in_frame(from->at, to->at, wide > 0 ? 8 : 3, job->shot->grid))
        return;
    const sr_vec2 half = sr_vec2_scale(sr_vec2_along(from->at, to->at, -1), 0.5f);
    sr_splat middle = {to->at.x + half.x, to->at.y + half.y, .depth = (from->depth + to->depth) / 2,
                       (first + last) * (length / 2)};
    const sr_line line = {half,
                          sr_min((from->variance + to->variance) / 2, wide > 0 ? wide : SR_POINT_VARIANCE),
                          sr_rgba_sum(first - last) / total,
                          .joined = true,
                          .wide = wide > 0,
                          .cap = wide};
    *(sr_line *)sr_splats_add_shape(job->splats, &middle, SR_SPLAT_LINE, sizeof line) = line;
    SR_PUSH(*job->records, middle);
}

SR_INLINE void add_quad(const sr_projecting *job, const section *from, const section *to, sr_vec2 way, float length)
{
    const float radii[2] = {half_width(from), half_width(to)}, radius = sr_max(radii[0], radii[1]);
    const sr_rgba first = from->light * (1 - from->thin), last = to->light * (1 - to->thin), sum = first + last;
    if (!(sr_rgba_sum(sum) > 0) || !in_frame(from->at, to->at, radius, job->shot->grid))
        return;
    sr_sprite sprite = {
        .color = sum / (4 * radius * SR_STRIP_MEAN),
        .x = (from->at.x + to->at.x) / 2,
        .y = (from->at.y + to->at.y) / 2,
        .depth = (from->depth + to->depth) / 2,
        .across = sr_vec2_scale(way, length / 2 + radius),
        .down = sr_vec2_scale(sr_vec2_beside(way), radius),
        .soft = from->soft,
        .attributes = {[RADII] = radii[0] / radius, radii[1] / radius, [HALF_LENGTH] = length / 2 / radius}};
    for (int channel = 0; channel < 4; channel++)
        sprite.attributes[TILT + channel] = (first[channel] - last[channel]) / sr_max(sum[channel], 1e-20f);
    SR_PUSH(*job->sprites, sprite);
}

SR_PUBLIC_KERNEL(sr_strip_emit, (const sr_projecting *job, const sr_joint *joints, int count), (job, joints, count))
{
    const int pieces = sr_max_int(count - 1, 1);
    const float wide = job->splats ? wide_variance(job, joints, count) : 0;
    section next = section_of(job, joints);
    for (int k = 1; k <= pieces; k++) {
        const sr_joint *end = &joints[sr_min_int(k, count - 1)];
        section from = next, to = next = section_of(job, end);
        if (job->splats) {
            from.thin = wide > 0 ? 1 : share_of_line(&from);
            to.thin = wide > 0 ? 1 : share_of_line(&to);
        }
        const sr_vec2 line = sr_vec2_along(to.at, from.at, -1);
        const float between = sr_vec2_length(line);
        const sr_vec2 way = between > 1e-3f ? sr_vec2_scale(line, 1 / between) : (sr_vec2){1, 0};
        const float before = k == 1 ? CAP * joints->width : 0, after = k == pieces ? CAP * end->width : 0;
        const float length = before + between + after;
        from.at = sr_vec2_along(from.at, way, -before);
        to.at = sr_vec2_along(to.at, way, after);
        if (length > 0 && from.thin + to.thin > 0)
            add_line(job, &from, &to, length, wide);
        if (length > 0 && from.thin + to.thin < 2)
            add_quad(job, &from, &to, way, length);
    }
}
