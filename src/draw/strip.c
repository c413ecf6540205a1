#include "draw/strip.h"

/* Dashes hand over to quads gradually, from this variance on, since their ends do not match. */
#define HANDOVER 0.35f
/* A narrower quad would pulse as it crossed the pixels' centres. */
#define THINNEST_QUAD 2.8f
/* The cosine of the sharpest turn that is mitred. */
#define SHARPEST_MITRE (-0.5f)

enum { TILT, HALF_WIDTHS = 4, IS_CAP = 6 };

/* A joint as one of its two pieces meets it. */
typedef struct {
    sr_rgba light; /* for each pixel of length */
    sr_plane at;
    float variance, depth, soft;
    float dashed; /* the share of it that dashes draw */
} section;

SR_INLINE section section_of(const sr_projecting *job, const sr_joint *joint)
{
    const sr_view *view = &job->shot->view;
    const float blur = view->aperture > 0 ? sr_defocus(view, joint->depth) : 0;
    const float variance = joint->width * joint->width * SR_STRIP_VARIANCE + blur * blur / 4;
    const float dashed = sr_clamp((SR_SPECK_VARIANCE - variance) * (1 / (SR_SPECK_VARIANCE - HANDOVER)), 0, 1);
    return (section){joint->color * (joint->width * SR_STRIP_MEAN),
                     joint->at,
                     variance,
                     joint->depth,
                     joint->soft,
                     job->dashes ? dashed : 0};
}

/* A quad is sampled at points, so the blur of a pixel's own area is built into its width. */
SR_INLINE float half_width(const section *end)
{
    return sr_max(sqrtf((end->variance + 1.0f / 12) / SR_STRIP_VARIANCE), THINNEST_QUAD) / 2;
}

SR_INLINE float strength(sr_rgba light)
{
    return light[0] + light[1] + light[2] + light[3];
}

SR_INLINE bool in_frame(sr_plane a, sr_plane b, float reach, sr_grid frame)
{
    return sr_max(a.x, b.x) > -reach && sr_min(a.x, b.x) < (float)frame.width + reach && sr_max(a.y, b.y) > -reach &&
           sr_min(a.y, b.y) < (float)frame.height + reach;
}

SR_INLINE void add_dash(const sr_projecting *job, const section *from, const section *to, float length)
{
    const sr_rgba first = from->light * from->dashed, last = to->light * to->dashed;
    const float total = strength(first + last);
    if (!(total > 0) || !in_frame(from->at, to->at, 3, job->shot->grid))
        return;
    const sr_plane half = sr_plane_scale(sr_plane_along(from->at, to->at, -1), 0.5f);
    const sr_speck middle = {
        to->at.x + half.x, to->at.y + half.y, sr_min((from->variance + to->variance) / 2, SR_SPECK_VARIANCE),
        sr_nearness(&job->shot->view, (from->depth + to->depth) / 2), (first + last) * (length / 2)};
    SR_PUSH(*job->dashes, (sr_dash){middle, half, strength(first - last) / total, .joined = true});
}

/* Neighbours work out their shared corners from the same numbers, so no crack opens between them. */
static void add_quad(const sr_projecting *job, const section *from, const section *to, const sr_plane mitres[2],
                     bool cap)
{
    const float halves[2] = {half_width(from), half_width(to)};
    const sr_rgba first = from->light * ((1 - from->dashed) / (2 * halves[0] * SR_STRIP_MEAN)),
                  last = to->light * ((1 - to->dashed) / (2 * halves[1] * SR_STRIP_MEAN)), sum = first + last;
    if (!(strength(sum) > 0) || !in_frame(from->at, to->at, 2 * sr_max(halves[0], halves[1]), job->shot->grid))
        return;
    sr_mark mark = {.color = sum / 2,
                    .x = from->at.x,
                    .y = from->at.y,
                    .depth = (from->depth + to->depth) / 2,
                    .across = mitres[0],
                    .down = mitres[1],
                    .sweep = to->at,
                    .soft = from->soft,
                    .own = {[HALF_WIDTHS] = halves[0], halves[1], [IS_CAP] = cap}};
    for (int channel = 0; channel < 4; channel++)
        mark.own[TILT + channel] = (first[channel] - last[channel]) / sr_max(sum[channel], 1e-20f);
    SR_PUSH(*job->marks, mark);
}

/* A mark runs from (x, y) to `sweep`, and `across` and `down` are the mitres there. */
void sr_strip_corners(const sr_mark *mark, float shrink, sr_rgba corners[4])
{
    for (int corner = 0; corner < 4; corner++) {
        const int end = corner & 1;
        const float aside = mark->own[HALF_WIDTHS + end] * (corner & 2 ? 1.0f : -1.0f);
        const sr_plane at =
            sr_plane_along(end ? mark->sweep : (sr_plane){mark->x, mark->y}, end ? mark->down : mark->across, aside);
        corners[corner] = (sr_rgba){at.x * shrink, at.y * shrink, (float)end, aside};
    }
}

/* Where two pieces meet, from the middle line to the edge of a strip of half-width 1, as the `own` piece ends. */
static sr_plane mitre(sr_plane own, sr_plane other)
{
    const float cosine = sr_plane_dot(own, other);
    return sr_plane_beside(cosine < SHARPEST_MITRE ? own
                                                   : sr_plane_scale(sr_plane_along(own, other, 1), 1 / (1 + cosine)));
}

/* Half a disc holds as much light as a line of its radius that fades to nothing. */
static void add_cap(const sr_projecting *job, const section *end, sr_plane way, float outward)
{
    const float radius = half_width(end);
    const sr_plane mitres[2] = {mitre(way, way), mitre(way, way)};
    section tip = *end;
    tip.at = sr_plane_along(end->at, way, outward * radius);
    if (end->dashed < 1)
        add_quad(job, end, &tip, mitres, true);
    tip.light *= 0;
    if (end->dashed > 0)
        add_dash(job, end, &tip, radius);
}

/* A piece with no length keeps the `usual` way. */
SR_INLINE sr_plane way_from(const sr_joint *joint, sr_plane usual, float *length)
{
    const sr_plane line = sr_plane_along(joint[1].at, joint[0].at, -1);
    *length = sr_plane_length(line);
    return *length > 1e-3f ? sr_plane_scale(line, 1 / *length) : usual;
}

void sr_strip_emit(const sr_projecting *job, const sr_joint *joints, int count)
{
    float length = 0, next_length = 0;
    sr_plane way = count > 1 ? way_from(joints, (sr_plane){1, 0}, &length) : (sr_plane){1, 0}, before = way;
    section from = section_of(job, joints);
    add_cap(job, &from, way, -1);
    for (int k = 1; k < count; k++) {
        const section to = section_of(job, &joints[k]);
        const sr_plane after = k + 1 < count ? way_from(&joints[k], way, &next_length) : way;
        if (from.dashed + to.dashed > 0)
            add_dash(job, &from, &to, length);
        if (from.dashed + to.dashed < 2)
            add_quad(job, &from, &to, (sr_plane[2]){mitre(way, before), mitre(way, after)}, false);
        from = to;
        before = way;
        way = after;
        length = next_length;
    }
    add_cap(job, &from, way, 1);
}
