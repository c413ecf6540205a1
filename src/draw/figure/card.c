/* A flat thing that tumbles. It has one normal, so it is shaded once, here, and its shader is only an outline. */
#include "draw/project/facing.h"
#include "draw/project/project.h"

/* How much darker a plain back is. */
#define PLAIN_BACK 0.55f

enum { RECTANGLE, DISC, LEAF, PETAL };
static const char *const outlines[] = {"rectangle", "disc", "leaf", "petal", NULL};

typedef struct {
    int outline;
    sr_value tumble, turn, axis, back, gloss;
    double shininess;
} card;

static const sr_key keys[] = {
    {"outline", SR_CHOICE, offsetof(card, outline), .choices = outlines, .preset = "rectangle",
     .help = "its shape, unless it has a texture"},
    {"tumble", SR_NUMBER, offsetof(card, tumble), SR_WHEN_DRAWN, .unit = "degrees/s", .preset = "200..600",
     .help = "it has turned about its axis by this times its age"},
    {"turn", SR_NUMBER, offsetof(card, turn), SR_WHEN_DRAWN, .unit = "degrees", .preset = "0",
     .help = "and by this as well"},
    {"axis", SR_VECTOR, offsetof(card, axis), SR_WHEN_DRAWN,
     .help = "what it tumbles about; by default each has an axis of its own, and starts facing any way"},
    {"back", SR_COLOR, offsetof(card, back), SR_WHEN_DRAWN,
     .help = "the colour of its back; by default a darker front"},
    {"gloss", SR_NUMBER, offsetof(card, gloss), SR_WHEN_DRAWN, .preset = "1", .max = 1e6,
     .help = "the light that it gains when it mirrors a lamp: 0 for paper, 20 for glitter"},
    {"shininess", SR_REAL, offsetof(card, shininess), .preset = "40", .min = 1, .max = 10000,
     .help = "the higher, the briefer its glints"},
    {0},
};

/* Pointed at both ends, and folded along a rib. */
static const char leaf[] =
    "vec4 figure() {\n"
    "    float y = clamp(at.y, -2, 2), reach = (1 - y * y) * (0.97 + 0.3 * y), slope = 0.3 - y * (1.94 + 0.9 * y);\n"
    "    float pixel = length(vec2(1, slope) / pixels), rib = 0.03 * (1 + y);\n"
    "    float cover = max(edge((reach - at.x) / pixel) + edge((reach + at.x) / pixel) - 1, 0);\n"
    "    float left = edge((rib - at.x) * pixels.x), right = edge((rib + at.x) * pixels.x);\n"
    "    return cover * vec4(vec3(1.45 - 0.55 * left - 0.3 * right), 1);\n"
    "}";

/* Broad at the top, and deeper in colour toward its stalk. */
static const char petal[] =
    "vec4 figure() {\n"
    "    float y = clamp(at.y, -2, 2), room = 1 - y * y, wide = 0.93 - 0.37 * y;\n"
    "    vec2 slope = 2 * vec2(at.x, wide * (y * wide + 0.37 * room));\n"
    "    float cover = edge((room * wide * wide - at.x * at.x) / max(length(slope / pixels), 1e-12));\n"
    "    return cover * within_square() * vec4(vec3(0.98 - 0.2 * y), 1);\n"
    "}";

static bool prepare(sr_look *look, sr_scoped from, sr_error *error)
{
    (void)error;
    const struct {
        const char *shader;
        float mean, variance, aspect;
    } shapes[] = {
        [RECTANGLE] = {sr_figure_square.shader, sr_figure_square.mean, sr_figure_square.variance, 1},
        [DISC] = {sr_figure_disc.shader, sr_figure_disc.mean, sr_figure_disc.variance, 1},
        [LEAF] = {leaf, 0.97f * 2 / 3, 0.053f, 1.8f},
        [PETAL] = {petal, 0.93f * SR_PI / 4, 0.06f, 1.3f},
    };
    const int outline = ((const card *)look->as.settings)->outline;
    if (look->texture)
        return true;
    sr_look_own_figure(look, from.scope->arena)->shader = shapes[outline].shader;
    sr_profile_describe(&look->profile, shapes[outline].mean, shapes[outline].variance, 0);
    if (!sr_node_get(from.node, "aspect"))
        look->aspect = shapes[outline].aspect;
    return true;
}

SR_INLINE sr_vec turn_about(sr_vec axis, float cosine, float sine, sr_vec a)
{
    return sr_madd(sr_madd(sr_scale(a, cosine), sr_cross(axis, a), sine), axis, sr_dot(axis, a) * (1 - cosine));
}

/* Receives the way that each card starts out facing. An axis of its own lies near its plane, or it would only spin. */
SR_KERNEL(tumble,
          (const sr_projecting *job, const sr_sample *sample, sr_lanes *restrict normals, sr_projection *restrict out),
          (job, sample, normals, out))
{
    const card *self = job->look->as.settings;
    const sr_view view = job->shot->view;
    const sr_lane_uint *key = (const sr_lane_uint *)sample->block.input[SR_IN_KEY];
    const int lanes = sample->block.lanes;

    sr_lanes rate, turn, axes[3];
    sr_eval(&self->tumble, &sample->block, &rate);
    sr_eval(&self->turn, &sample->block, &turn);
    if (self->axis.width)
        sr_eval(&self->axis, &sample->block, axes);
    else
        for (int i = 0; i < lanes; i++) {
            const sr_vec own = sr_on_sphere(sr_random(key[i], 0x243f6a88U) - 0.5f, sr_random(key[i], 0x85a308d3U));
            SR_SET_LANE(axes, i, sr_rotate(sr_basis_around(SR_LANE(normals, i)), own));
        }
    for (int i = 0; i < lanes; i++) {
        const sr_basis start = sr_basis_around(SR_LANE(normals, i));
        const sr_vec axis = sr_normalize(SR_LANE(axes, i));
        const float degrees = turn[i] + rate[i] * sample->age[i];
        const float turns = ((fabsf(degrees) < INFINITY) & (sr_dot(axis, axis) > 0.5f)) ? degrees / 360 : 0;
        const float cosine = sr_cos_turns(turns), sine = sr_sin_turns(turns);
        const sr_basis now = {turn_about(axis, cosine, sine, start.x), turn_about(axis, cosine, sine, start.y),
                              turn_about(axis, cosine, sine, start.z)};
        sr_orient(&view, false, now, out, i);
        SR_SET_LANE(normals, i, sr_unrotate(view.axes, now.z));
    }
}

/* `normals` are as the camera sees them, and `backs` are the colours of the other side. */
SR_KERNEL(shade,
          (const sr_projecting *job, const sr_sample *sample, sr_lanes *restrict normals, sr_lanes *restrict backs,
           sr_projection *restrict out),
          (job, sample, normals, backs, out))
{
    const card *self = job->look->as.settings;
    const sr_view view = job->shot->view;
    const int lanes = sample->block.lanes;
    for (int i = 0; i < lanes; i++) {
        const int front = sr_dot(SR_LANE(normals, i), sr_ray_to(&view, out, i)) <= 0;
        SR_SET_LANE(out->color, i, sr_select_vec(front, SR_LANE(out->color, i), SR_LANE(backs, i)));
        SR_SET_LANE(normals, i, sr_scale(SR_LANE(normals, i), front ? 1 : -1));
    }
    if (!job->look->lit || job->look->aov)
        return;
    const float shininess = (float)self->shininess;
    sr_lanes gloss;
    sr_eval(&self->gloss, &sample->block, &gloss);
    for (int i = 0; i < lanes; i++) {
        const sr_vec normal = SR_LANE(normals, i), from = SR_LANE(out->light_from, i);
        const sr_vec halfway = sr_normalize(sr_sub(sr_normalize(from), sr_normalize(sr_ray_to(&view, out, i))));
        const float direct = sr_length(from), lambert = sr_dot(normal, from);
        const float glint = lambert > 0 ? gloss[i] * direct * sr_pow(sr_dot(normal, halfway), shininess) : 0;
        const float light = 1 - direct + sr_max(lambert, -SR_TRANSLUCENCY * lambert) + glint;
        SR_SET_LANE(out->color, i, sr_scale(SR_LANE(out->color, i), light));
    }
}

static void color_backs(const sr_projecting *job, const sr_sample *sample, const sr_projection *out, sr_lanes *backs)
{
    const card *self = job->look->as.settings;
    if (self->back.width) {
        sr_lanes written[3], colors[4], from[3];
        sr_eval(&self->back, &sample->block, written);
        sr_projection_tint(job, sample, written, colors, from);
        memcpy(backs, colors, 3 * sizeof(sr_lanes));
        return;
    }
    const float darker = job->look->linear ? PLAIN_BACK : sr_linear_to_srgb(PLAIN_BACK);
    for (int i = 0; i < sample->block.lanes; i++)
        SR_SET_LANE(backs, i, sr_scale(SR_LANE(out->color, i), darker));
}

SR_KERNEL(arrange,
          (const sr_projecting *job, const sr_slice *slice, const sr_sample *sample, sr_projection *restrict out),
          (job, slice, sample, out))
{
    const card *self = job->look->as.settings;
    const sr_lane_uint *key = (const sr_lane_uint *)sample->block.input[SR_IN_KEY];
    const int lanes = sample->block.lanes, any_way = !self->axis.width;
    sr_lanes normals[3], backs[3];
    if (job->look->facing.width)
        sr_facing_ways(&job->look->facing, slice, sample, normals);
    else
        for (int i = 0; i < lanes; i++) {
            const float height = any_way ? 2 * sr_random(key[i], 0x13198a2eU) - 1 : 1;
            SR_SET_LANE(normals, i, sr_on_sphere(height, sr_random(key[i], 0x03707344U)));
        }
    tumble(job, sample, normals, out);
    color_backs(job, sample, out, backs);
    shade(job, sample, normals, backs, out);
}

const sr_figure sr_figure_card = {
    {"card", "a flat piece that tumbles and glints: confetti, glitter, a leaf or a petal", keys, sizeof(card)},
    .blend = "alpha",
    .takes_texture = true,
    .tumbles = true,
    .lit = true,
    .prepare = prepare,
    .arrange = arrange,
};
