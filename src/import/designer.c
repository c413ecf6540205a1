#include "import/designer.h"

#include "import/format.h"

#include <math.h>
#include <string.h>
#include <strings.h>

enum { GRAVITY_MODE = 0, RADIUS_MODE = 1, GL_ONE = 1, GL_ONE_MINUS_SRC_ALPHA = 771 };

static const double MAX_RATE = 1e8;
static const double ONE_STEP = 0.016; /* just short of the players' 1/60 s */

#define AT(member) offsetof(sr_designer_effect, member)

const sr_designer_field sr_designer_fields[] = {
    {"emitterType", NULL, AT(mode)},
    {"maxParticles", NULL, AT(max_particles)},
    {"duration", NULL, AT(duration)},
    {"particleLifespan", "particleLifespanVariance", AT(life)},
    /* sourcePosition is only a place on the author's canvas. */
    {NULL, "sourcePositionVariance", AT(position[0]), "x", "x"},
    {NULL, "sourcePositionVariance", AT(position[1]), "y", "y"},
    {"speed", "speedVariance", AT(speed)},
    {"angle", "angleVariance", AT(angle)},
    {"gravity", NULL, AT(gravity[0]), "x", "x"},
    {"gravity", NULL, AT(gravity[1]), "y", "y"},
    {"radialAcceleration", "radialAccelVariance", AT(radial)},
    {"tangentialAcceleration", "tangentialAccelVariance", AT(tangential)},
    {"maxRadius", "maxRadiusVariance", AT(radius[0])},
    {"minRadius", "minRadiusVariance", AT(radius[1])},
    {"rotatePerSecond", "rotatePerSecondVariance", AT(orbit)},
    {"startParticleSize", "startParticleSizeVariance", AT(size[0])},
    {"finishParticleSize", "finishParticleSizeVariance", AT(size[1])},
    {"rotationStart", "rotationStartVariance", AT(rotation[0])},
    {"rotationEnd", "rotationEndVariance", AT(rotation[1])},
    {"startColor", "startColorVariance", AT(color[0][0]), "red", "Red"},
    {"finishColor", "finishColorVariance", AT(color[1][0]), "red", "Red"},
    {"startColor", "startColorVariance", AT(color[0][1]), "green", "Green"},
    {"finishColor", "finishColorVariance", AT(color[1][1]), "green", "Green"},
    {"startColor", "startColorVariance", AT(color[0][2]), "blue", "Blue"},
    {"finishColor", "finishColorVariance", AT(color[1][2]), "blue", "Blue"},
    {"startColor", "startColorVariance", AT(color[0][3]), "alpha", "Alpha"},
    {"finishColor", "finishColorVariance", AT(color[1][3]), "alpha", "Alpha"},
    {"blendFuncSource", NULL, AT(blend[0])},
    {"blendFuncDestination", NULL, AT(blend[1])},
    {"yCoordFlipped", NULL, AT(y_flipped)},
};

static const struct {
    int number;
    const char *word, *spelled_out; /* the FFParticleSystem dialect has Starling's longer names */
} factors[] = {
    {0, "zero", "zero"},
    {GL_ONE, "one", "one"},
    {768, "src_color", "source_color"},
    {769, "one_minus_src_color", "one_minus_source_color"},
    {770, "src_alpha", "source_alpha"},
    {GL_ONE_MINUS_SRC_ALPHA, "one_minus_src_alpha", "one_minus_source_alpha"},
    {772, "dst_alpha", "destination_alpha"},
    {773, "one_minus_dst_alpha", "one_minus_destination_alpha"},
    {774, "dst_color", "destination_color"},
    {775, "one_minus_dst_color", "one_minus_destination_color"},
    {776, "src_alpha_saturate", "source_alpha_saturate"},
};

int sr_designer_blend_number(const char *name)
{
    if (strncasecmp(name, "GL_", 3) == 0)
        name += 3;
    for (size_t i = 0; i < SR_COUNT(factors); i++)
        if (strcasecmp(name, factors[i].word) == 0 || strcasecmp(name, factors[i].spelled_out) == 0)
            return factors[i].number;
    return -1;
}

/* ---- Numbers as text ---- */

static double low(sr_varied value)
{
    return value.base - fabs(value.variance);
}

static double high(sr_varied value)
{
    return value.base + fabs(value.variance);
}

static bool is_always(sr_varied value, double number)
{
    return value.base == number && value.variance == 0;
}

static sr_varied scaled(sr_varied value, double factor)
{
    return (sr_varied){value.base * factor, value.variance * factor, value.where};
}

/* The players hold floats, so an eighth digit would be noise: 0.60000002. Adding 0 turns -0 into 0. */
static const char *number_text(sr_arena *arena, double number)
{
    return sr_arena_printf(arena, "%.7g", number + 0.0);
}

static const char *range_text(sr_arena *arena, sr_varied value)
{
    if (value.variance == 0)
        return number_text(arena, value.base);
    return sr_arena_printf(arena, "%s..%s", number_text(arena, low(value)), number_text(arena, high(value)));
}

/* For an expression, where the name lets x and y share one draw. */
static const char *draw_text(sr_arena *arena, sr_varied value, const char *name)
{
    if (value.variance == 0)
        return number_text(arena, value.base);
    return sr_arena_printf(arena, "mix(%s, %s, rand(\"%s\"))", number_text(arena, low(value)),
                           number_text(arena, high(value)), name);
}

/* ---- Nodes ---- */

static sr_node *add_text(sr_arena *arena, sr_node *parent, const char *key, const char *text, sr_where where)
{
    return sr_node_add(arena, parent, key, sr_node_scalar(arena, text, where));
}

static sr_node *add_number(sr_arena *arena, sr_node *parent, const char *key, double number, sr_where where)
{
    return add_text(arena, parent, key, number_text(arena, number), where);
}

static sr_node *add_range(sr_arena *arena, sr_node *parent, const char *key, sr_varied value)
{
    return add_text(arena, parent, key, range_text(arena, value), value.where);
}

static sr_node *add_new(sr_arena *arena, sr_node *parent, const char *key, sr_node_kind kind, sr_where where)
{
    return sr_node_add(arena, parent, key, sr_node_new(arena, kind, where));
}

static bool same_constant(const sr_node *a, const sr_node *b)
{
    bool same = strcmp(a->text, b->text) == 0 && !strstr(a->text, "..") && !strchr(a->text, '(');
    for (size_t i = 0; same && i < a->count; i++)
        same = same_constant(a->items[i], b->items[i]);
    return same;
}

static void add_over_life(sr_arena *arena, sr_node *emitter, const char *key, sr_node *start, sr_node *end)
{
    if (same_constant(start, end)) {
        sr_node_add(arena, emitter, key, start);
        return;
    }
    sr_node *curve = add_new(arena, emitter, key, SR_MAP, start->where);
    sr_node *stops = add_new(arena, curve, "over_life", SR_LIST, start->where);
    sr_node_add(arena, stops, NULL, start);
    sr_node_add(arena, stops, NULL, end);
}

static void add_change(sr_arena *arena, sr_node *emitter, const char *key, sr_varied start, sr_varied end, double usual)
{
    if (!is_always(start, usual) || !is_always(end, usual))
        add_over_life(arena, emitter, key, sr_node_scalar(arena, range_text(arena, start), start.where),
                      sr_node_scalar(arena, range_text(arena, end), end.where));
}

/* ---- The emitter ---- */

static void add_births(sr_arena *arena, sr_node *emitter, const sr_designer_effect *effect)
{
    const double most = trunc(effect->max_particles.base), life = effect->life.base;
    const double stop = effect->duration.base == 0 ? ONE_STEP : effect->duration.base;
    const sr_where where = effect->max_particles.where;
    if (effect->rate > 0) {
        add_number(arena, emitter, "rate", fmin(effect->rate, MAX_RATE), where);
        if (effect->rate * high(effect->life) > most)
            add_number(arena, emitter, "max_alive", most, where);
    } else if (life * MAX_RATE < most) { /* no lifespan to speak of: every free slot is filled at every step */
        add_number(arena, emitter, "min_alive", most, where);
    } else {
        add_number(arena, emitter, "rate", most / life, where);
        /* The cap prevents seeking, so it is left out where it cannot be reached. */
        if (effect->life.variance != 0 && (stop < 0 || stop > life))
            add_number(arena, emitter, "max_alive", most, where);
    }
    if (stop > 0)
        add_number(arena, emitter, "stop", stop, effect->duration.where);
    add_range(arena, emitter, "life", effect->life);
}

/* The factor for y and for every angle. */
static double up(const sr_designer_effect *effect)
{
    return effect->y_down ? -1 : 1;
}

static sr_varied heading(const sr_designer_effect *effect)
{
    sr_varied angle = scaled(effect->angle, up(effect));
    angle.base -= 360 * floor(angle.base / 360);
    return angle;
}

static void add_forces(sr_arena *arena, sr_node *emitter, const sr_designer_effect *effect)
{
    const sr_varied *gravity = effect->gravity;
    sr_node *forces = sr_node_new(arena, SR_LIST, emitter->where);
    if (!is_always(gravity[0], 0) || !is_always(gravity[1], 0)) {
        sr_node *force = add_new(arena, forces, NULL, SR_MAP, gravity->where);
        sr_node *vector = add_new(arena, force, "gravity", SR_LIST, gravity->where);
        add_range(arena, vector, NULL, gravity[0]);
        add_range(arena, vector, NULL, scaled(gravity[1], up(effect)));
    }
    if (!is_always(effect->radial, 0))
        add_range(arena, add_new(arena, forces, NULL, SR_MAP, effect->radial.where), "radial", effect->radial);
    if (!is_always(effect->tangential, 0))
        add_range(arena, add_new(arena, forces, NULL, SR_MAP, effect->tangential.where), "tangential",
                  scaled(effect->tangential, up(effect)));
    if (forces->count > 0)
        sr_node_add(arena, emitter, "forces", forces);
}

/* The angle of a particle that faces its launch shares these draws. */
static const char *launch_text(sr_arena *arena, const sr_designer_effect *effect, sr_varied value, const char *name)
{
    return effect->faces_launch ? draw_text(arena, value, name) : range_text(arena, value);
}

static void add_flight(sr_arena *arena, sr_node *emitter, const sr_designer_effect *effect)
{
    const sr_varied *position = effect->position;
    if (position[0].variance != 0 || position[1].variance != 0) {
        const sr_where where = position->where;
        sr_node *box = add_new(arena, add_new(arena, emitter, "shape", SR_MAP, where), "box", SR_MAP, where);
        sr_node *size = add_new(arena, box, "size", SR_LIST, where);
        for (int axis = 0; axis < 3; axis++)
            add_number(arena, size, NULL, axis < 2 ? 2 * fabs(position[axis].variance) : 0, where);
    }
    if (!is_always(effect->speed, 0))
        add_text(arena, emitter, "heading", launch_text(arena, effect, heading(effect), "angle"), effect->angle.where);
    add_text(arena, emitter, "speed", launch_text(arena, effect, effect->speed, "speed"), effect->speed.where);
    add_forces(arena, emitter, effect);
}

static void add_orbit(sr_arena *arena, sr_node *emitter, const sr_designer_effect *effect)
{
    const sr_varied start = effect->radius[0], end = effect->radius[1];
    const char *radius = draw_text(arena, start, "start_radius");
    if (!effect->keeps_radius && (start.variance != 0 || !is_always(end, start.base)))
        radius = sr_arena_printf(arena, "mix(%s, %s, age / life)", radius, draw_text(arena, end, "end_radius"));
    const char *angle = draw_text(arena, heading(effect), "angle");
    if (!is_always(effect->orbit, 0))
        angle =
            sr_arena_printf(arena, "%s + age * %s", angle, draw_text(arena, scaled(effect->orbit, up(effect)), "turn"));

    add_number(arena, emitter, "speed", 0, effect->mode.where);
    sr_node *offset = add_new(arena, emitter, "offset", SR_LIST, start.where);
    /* The model subtracts the radius: angle 0 is on the left. */
    add_text(arena, offset, NULL, sr_arena_printf(arena, "-cos(radians(%s)) * %s", angle, radius), start.where);
    add_text(arena, offset, NULL, sr_arena_printf(arena, "-sin(radians(%s)) * %s", angle, radius), start.where);
}

static sr_node *size_node(sr_arena *arena, sr_varied size, double least, const char *name)
{
    const char *text = range_text(arena, size);
    if (high(size) <= least)
        text = number_text(arena, least);
    else if (low(size) < least)
        text = sr_arena_printf(arena, "max(%s, %s)", number_text(arena, least), draw_text(arena, size, name));
    return sr_node_scalar(arena, text, size.where);
}

static sr_node *channel_node(sr_arena *arena, sr_varied channel, bool clamped)
{
    const char *text = range_text(arena, channel);
    if (clamped && (low(channel) >= 1 || high(channel) <= 0))
        text = high(channel) <= 0 ? "0" : "1";
    else if (clamped && (low(channel) < 0 || high(channel) > 1))
        text = sr_arena_printf(arena, "clamp(%s, 0, 1)", text);
    return sr_node_scalar(arena, text, channel.where);
}

static sr_node *color_node(sr_arena *arena, const sr_varied *channels, bool clamped)
{
    sr_node *color = sr_node_new(arena, SR_LIST, channels->where);
    for (int i = 0; i < 3; i++)
        sr_node_add(arena, color, NULL, channel_node(arena, channels[i], clamped));
    return color;
}

static bool is_white(const sr_varied *channels)
{
    return is_always(channels[0], 1) && is_always(channels[1], 1) && is_always(channels[2], 1);
}

static void add_size(sr_arena *arena, sr_node *emitter, const sr_designer_effect *effect)
{
    sr_node *start = size_node(arena, effect->size[0], effect->least_size[0], "start_size");
    if (effect->keeps_size)
        sr_node_add(arena, emitter, "size", start);
    else
        add_over_life(arena, emitter, "size", start,
                      size_node(arena, effect->size[1], effect->least_size[1], "end_size"));
}

/* A negative speed launches the other way. The rotations still give the rate of turning. */
static const char *facing_text(sr_arena *arena, const sr_designer_effect *effect, sr_varied start, sr_varied end)
{
    const char *text = is_always(effect->speed, 0) ? "0" : draw_text(arena, heading(effect), "angle");
    if (low(effect->speed) < 0)
        text = sr_arena_printf(arena, "%s + if(%s < 0, 180, 0)", text, draw_text(arena, effect->speed, "speed"));
    if (effect->launch_turn != 0)
        text = sr_arena_printf(arena, "%s + %s", text, number_text(arena, effect->launch_turn));
    if (start.variance != 0 || !is_always(end, start.base))
        text = sr_arena_printf(arena, "%s + (%s - %s) * age / life", text, draw_text(arena, end, "end_angle"),
                               draw_text(arena, start, "start_angle"));
    return text;
}

static void add_turning(sr_arena *arena, sr_node *emitter, const sr_designer_effect *effect)
{
    const sr_varied start = scaled(effect->rotation[0], up(effect)), end = scaled(effect->rotation[1], up(effect));
    if (effect->faces_launch)
        add_text(arena, emitter, "angle", facing_text(arena, effect, start, end), start.where);
    else
        add_change(arena, emitter, "angle", start, end, 0);
    add_change(arena, emitter, "spin", scaled(effect->spin[0], up(effect)), scaled(effect->spin[1], up(effect)), 0);
}

static void add_looks(sr_arena *arena, sr_node *emitter, const sr_designer_effect *effect)
{
    const sr_varied *start = effect->color[0], *end = effect->color[1];
    const bool clamped = effect->clamps_colors;
    add_size(arena, emitter, effect);
    add_turning(arena, emitter, effect);
    if (!is_white(start) || !is_white(end))
        add_over_life(arena, emitter, "color", color_node(arena, start, clamped), color_node(arena, end, clamped));
    if (!is_always(start[3], 1) || !is_always(end[3], 1))
        add_over_life(arena, emitter, "alpha", channel_node(arena, start[3], clamped),
                      channel_node(arena, end[3], clamped));
}

static bool add_factor(sr_arena *arena, sr_node *blend, sr_varied factor, sr_error *error)
{
    for (size_t i = 0; i < SR_COUNT(factors); i++)
        if (factor.base == factors[i].number) {
            add_text(arena, blend, NULL, factors[i].word, factor.where);
            return true;
        }
    return sr_fail(error, SR_BAD_INPUT, factor.where, "%s is %g, which is no blend factor; use 0, 1, or 768 to 776",
                   blend->count ? "blendFuncDestination" : "blendFuncSource", factor.base);
}

static bool add_draw(sr_arena *arena, sr_node *emitter, const sr_designer_effect *effect,
                     const sr_import_options *options, sr_error *error)
{
    const sr_varied *pair = effect->blend;
    sr_node *draw = add_new(arena, emitter, "draw", SR_MAP, effect->texture.where);
    if (!sr_import_texture(arena, draw, &effect->texture, options, error))
        return false;
    if (effect->square && sr_node_get(draw, "texture"))
        add_number(arena, draw, "aspect", 1, draw->where);
    sr_node *blend = add_new(arena, draw, "blend", SR_LIST, pair->where);
    const bool both = pair[0].base == GL_ONE && pair[1].base == GL_ONE_MINUS_SRC_ALPHA;
    add_text(arena, draw, "premultiply", both ? "both" : "texture", pair->where);
    return add_factor(arena, blend, pair[0], error) && add_factor(arena, blend, pair[1], error);
}

static bool check_effect(const sr_designer_effect *effect, sr_error *error)
{
    if (effect->mode.base != GRAVITY_MODE && effect->mode.base != RADIUS_MODE)
        return sr_fail(error, SR_BAD_INPUT, effect->mode.where,
                       "emitterType is %g; it must be 0 (gravity) or 1 (radius)", effect->mode.base);
    if (effect->max_particles.base < 1)
        return sr_fail(error, SR_BAD_INPUT, effect->max_particles.where,
                       "maxParticles is missing or below 1, so nothing would show; give it a count");
    if (high(effect->life) <= 0)
        return sr_fail(error, SR_BAD_INPUT, effect->life.where,
                       "particleLifeSpan and its variance leave no time to live, so nothing would show; raise either");
    return true;
}

sr_node *sr_designer_draw(const sr_node *scene)
{
    return sr_node_get(sr_node_get(scene, "emitters")->items[0], "draw");
}

sr_node *sr_designer_scene(sr_arena *arena, const sr_designer_effect *effect, sr_where where,
                           const sr_import_options *options, sr_error *error)
{
    if (!check_effect(effect, error))
        return NULL;
    sr_node *scene = sr_import_scene(arena, where);
    /* Random numbers depend on the emitter's name, so it is not the file's. */
    sr_node *emitter = add_new(arena, add_new(arena, scene, "emitters", SR_MAP, where), "particles", SR_MAP, where);
    add_births(arena, emitter, effect);
    if (effect->mode.base == RADIUS_MODE)
        add_orbit(arena, emitter, effect);
    else
        add_flight(arena, emitter, effect);
    if (effect->attached)
        add_text(arena, emitter, "space", "local", where);
    add_looks(arena, emitter, effect);
    return add_draw(arena, emitter, effect, options, error) ? scene : NULL;
}
