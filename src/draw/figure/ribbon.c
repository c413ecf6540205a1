#include "draw/aov/aov_particles.h"
#include "draw/project/project.h"
#include "draw/project/strip.h"
#include "sim/trail.h"

#include <stdlib.h>

#define LONGEST 60.0f /* seconds */
/* In pixels: how far a straight piece may stray from the curve, and the shortest piece that is worth having. */
#define STRAY 0.15f
#define SHORTEST_PIECE 5.0f

enum { MOST_PIECES = 24 /* between two knots */, FEWEST_PIECES = 10 /* in all, for an even fade */ };

typedef struct {
    sr_value length, taper, fade, tail;
} ribbon;

static const sr_key keys[] = {
    {"length", SR_NUMBER, offsetof(ribbon, length), SR_WHEN_DRAWN, .unit = "s", .preset = "0.5", .max = LONGEST,
     .help = "it covers the way that the particle came in this time, though not past its birth"},
    {"taper", SR_NUMBER, offsetof(ribbon, taper), SR_WHEN_DRAWN, .preset = "1", .max = 1,
     .help = "the share of its width that it has lost at its end"},
    {"fade", SR_NUMBER, offsetof(ribbon, fade), SR_WHEN_DRAWN, .preset = "1.5", .max = 100,
     .help = "its light falls toward its end by this power: 0 not at all, 1 evenly, more for a brighter head"},
    {"tail", SR_COLOR, offsetof(ribbon, tail), SR_WHEN_DRAWN,
     .help = "the colour at its end; by default the particle's own"},
    {0},
};

static float trail_seconds(const sr_look *look)
{
    return sr_min(((const ribbon *)look->as.settings)->length.high[0], LONGEST);
}

typedef struct {
    sr_vec position;
    float behind; /* 0 at the head, 1 at the end */
} station;

/* One ribbon on its way to the screen. */
typedef struct {
    const sr_projecting *job;
    sr_rgba head, tail;
    float size, taper, fade;
    SR_ARRAY(sr_joint) joints; /* of the stretch in hand, as yet without taper or colour */
    SR_ARRAY(float) behind;    /* for each */
    bool loose;                /* the last joint is too near the one before, and gives way to the next */
} ribbon_builder;

SR_INLINE void add_joint(ribbon_builder *self, station stop, bool sharp)
{
    float magnify = 0;
    const sr_vec seen = sr_project(&self->job->shot->view, stop.position, &magnify);
    const sr_joint joint = {.at = {seen.x, seen.y}, .width = self->size * magnify, .depth = seen.z};
    if (!(fabsf(seen.x) + fabsf(seen.y) + joint.width < 1e9f))
        return;
    self->behind.count = self->joints.count -= self->loose;
    self->loose = false;
    if (self->joints.count) {
        const sr_vec2 step = sr_vec2_along(joint.at, self->joints.items[self->joints.count - 1].at, -1);
        /* Pieces much shorter than they are wide would only paint the same pixels again. */
        const bool fades = (stop.behind - self->behind.items[self->joints.count - 1]) * FEWEST_PIECES > 1;
        const float least =
            sr_max(fades ? SHORTEST_PIECE / 4 : SHORTEST_PIECE, joint.width * (1 - self->taper * stop.behind) / 2);
        self->loose = !sharp && sr_vec2_dot(step, step) < least * least;
    }
    SR_PUSH(self->joints, joint);
    SR_PUSH(self->behind, stop.behind);
}

SR_INLINE void finish_stretch(ribbon_builder *self)
{
    sr_joint *joints = self->joints.items;
    const int count = (int)self->joints.count;
    if (!count)
        return;
    /* A particle that comes to rest draws in to a round dot. */
    float pixels = 0;
    for (int k = 1; k < count && pixels < joints[0].width; k++)
        pixels += sr_vec2_length(sr_vec2_along(joints[k].at, joints[k - 1].at, -1));
    const float drawn_out = self->behind.items[0] > 0 ? 1 : sr_min(pixels / sr_max(joints[0].width, 1e-9f), 1);
    for (int k = 0; k < count; k++) {
        const float behind = sr_min(self->behind.items[k] * drawn_out, 1), narrowed = 1 - self->taper * behind;
        const float left = self->fade <= 0 ? 1 : behind < 1 ? sr_exp2(self->fade * sr_log2(1 - behind)) : 0;
        /* The tail's colour takes hold early, or it would have faded before it showed. */
        joints[k].color =
            (self->tail + (self->head - self->tail) * ((1 - behind) * (1 - behind) * (1 - behind))) * left;
        joints[k].width *= narrowed;
        joints[k].soft = (float)self->job->look->soft * self->size * narrowed;
    }
    sr_strip_emit(self->job, joints, count);
    self->joints.count = self->behind.count = 0;
    self->loose = false;
}

/* Negative behind the camera and, where the shot clips. */
SR_INLINE float clearance(const sr_shot *shot, sr_vec position)
{
    const sr_view *view = &shot->view;
    const float ahead = view->perspective ? sr_dot(sr_sub(position, view->eye), view->axes.z) - 2 * SR_NEAREST : 1e9f;
    return sr_shot_clips(shot) ? sr_min(ahead, sr_clip_distance(shot->clip, position)) : ahead;
}

SR_INLINE void draw_to(ribbon_builder *self, station from, station to, bool sharp)
{
    const float before = clearance(self->job->shot, from.position), after = clearance(self->job->shot, to.position);
    if ((before < 0) != (after < 0)) {
        const float share = before / (before - after);
        add_joint(self,
                  (station){sr_madd(from.position, sr_sub(to.position, from.position), share),
                            sr_lerp(from.behind, to.behind, share)},
                  true);
    }
    if (after >= 0)
        add_joint(self, to, sharp);
    else
        finish_stretch(self);
}

/* A cubic strays from its chord by at most a quarter of what its ends' tangents do, and by n^2 less in n pieces. */
SR_INLINE int count_pieces(const sr_view *view, const sr_knot *later, const sr_knot *earlier, float share_of_all)
{
    float magnify = 0;
    sr_project(view, later->position, &magnify);
    const float seconds = later->age - earlier->age;
    const sr_vec chord = sr_sub(later->position, earlier->position);
    const sr_vec first = sr_madd(chord, later->arriving, -seconds), last = sr_madd(chord, earlier->leaving, -seconds);
    const float stray = sqrtf(sr_max(sr_dot(first, first), sr_dot(last, last))) * magnify / 4;
    const float wanted = sr_max(stray / STRAY, share_of_all * share_of_all * FEWEST_PIECES * FEWEST_PIECES);
    return wanted > 1 ? (int)sr_min(sqrtf(wanted) + 1, MOST_PIECES) : 1;
}

SR_KERNEL(draw_ribbon, (ribbon_builder * self, const sr_knot *knots, int count), (self, knots, count))
{
    const float per_second = 1 / sr_max(knots[0].age - knots[count - 1].age, 1e-9f);
    station from = {knots[0].position, 0};
    draw_to(self, from, from, true);
    for (int k = 1; k < count; k++) {
        const float start = from.behind, end = (knots[0].age - knots[k].age) * per_second;
        const int pieces = count_pieces(&self->job->shot->view, &knots[k - 1], &knots[k], end - start);
        for (int piece = 1; piece <= pieces; piece++) {
            const float share = (float)piece / (float)pieces;
            const station to = piece < pieces ? (station){sr_trail_interpolate(&knots[k - 1], &knots[k], share),
                                                          sr_lerp(start, end, share)}
                                              : (station){knots[k].position, end};
            draw_to(self, from, to, piece == pieces && knots[k].sharp);
            from = to;
        }
    }
    finish_stretch(self);
}

/* The end is lit and fogged where it is, as if it were a particle of the tail's colour. */
static void shade_ends(const sr_projecting *job, const sr_slice *slice, const sr_sample *sample,
                       const sr_trails *trails, sr_projection *out)
{
    const ribbon *settings = job->look->as.settings;
    sr_sample ends = *sample;
    if (settings->tail.width)
        sr_eval(&settings->tail, &sample->block, ends.color);
    for (int i = 0; i < slice->batch->count; i++)
        if (trails->count[i])
            SR_SET_LANE(ends.position, i, sr_trail_of(trails, i)[trails->count[i] - 1].position);
    for (int i = 0; i < sample->block.lanes; i++)
        out->depth[i] = sr_project(&job->shot->view, SR_LANE(ends.position, i), &out->magnify[i]).z;
    sr_projection_tint(job, &ends, ends.color, out->color, out->light_from);
    sr_projection_finish(job, &ends, out);
}

static sr_rgba color_of(const sr_projection *projection, int i)
{
    return (sr_rgba){projection->color[0][i], projection->color[1][i], projection->color[2][i],
                     projection->color[3][i]};
}

static void emit(const sr_projecting *job, const sr_slice *slice, const sr_sample *sample, sr_projection *heads)
{
    const ribbon *settings = job->look->as.settings;
    sr_lanes length, taper, fade;
    sr_eval(&settings->length, &sample->block, &length);
    sr_eval(&settings->taper, &sample->block, &taper);
    sr_eval(&settings->fade, &sample->block, &fade);
    for (int i = 0; i < slice->batch->count; i++) {
        /* One that has just dived still has a reflection. Only the living have an age. */
        const bool dived = sr_clip_distance(job->shot->clip, SR_LANE(sample->position, i)) < 0 && sample->age[i] > 0;
        const bool shows = (sample->shown[i] > 0 || dived) && sample->alpha[i] > 0 && sample->size[0][i] > 0;
        length[i] = shows ? sr_clamp(length[i], 0, LONGEST) : -1;
    }
    sr_trails trails;
    sr_trails_trace(&trails, slice, sample, length);
    sr_projection ends = *heads;
    shade_ends(job, slice, sample, &trails, &ends);
    sr_projection_finish(job, sample, heads);

    ribbon_builder self = {job};
    for (int i = 0; i < slice->batch->count; i++) {
        if (!trails.count[i])
            continue;
        self.head = color_of(heads, i);
        self.tail = color_of(&ends, i);
        self.size = sample->size[0][i];
        self.taper = sr_clamp(taper[i], 0, 1);
        self.fade = fade[i];
        draw_ribbon(&self, sr_trail_of(&trails, i), trails.count[i]);
    }
    free(self.joints.items);
    free(self.behind.items);
    free(trails.knots);
}

const sr_figure sr_figure_ribbon = {
    {"ribbon", "a curved trail along the way that the particle came, `size` wide at its head", keys, sizeof(ribbon)},
    .blend = "add",
    .shader = sr_strip_shader,
    .mean = SR_STRIP_MEAN,
    .variance = SR_STRIP_VARIANCE,
    .error_at_8 = 0.012f,
    .attribute_count = SR_INSTANCE_ATTRIBUTES,
    .trail_seconds = trail_seconds,
    .emit = emit,
    .mean_of = sr_strip_mean,
};
