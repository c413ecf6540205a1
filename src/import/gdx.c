/* libGDX's 2D particle effects, as scenes. */
#include "import/format.h"
#include "import/gdx_value.h"
#include "import/texture.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

enum { LONGEST_NAME = 40 };

static const double MILLISECOND = 0.001, ONE_STEP = 1.0 / 60;

#define TEXT(...) sr_arena_printf(self->arena, __VA_ARGS__)

static sr_node *pair(const sr_gdx_writer *self, sr_node *x, sr_node *y)
{
    sr_node *list = sr_node_new(self->arena, SR_LIST, x->where);
    sr_node_add(self->arena, list, NULL, x);
    sr_node_add(self->arena, list, NULL, y);
    return list;
}

static bool is_text(const sr_node *node, const char *text)
{
    return strcmp(node->text, text) == 0;
}

/* Leaves out what is the key's default. */
static void set(const sr_gdx_writer *self, const char *key, sr_node *value, const char *usual)
{
    if (!usual || !is_text(value, usual))
        sr_node_add(self->arena, self->emitter, key, value);
}

static void set_vector(const sr_gdx_writer *self, const char *key, sr_node *x, sr_node *y)
{
    if (!is_text(x, "0") || !is_text(y, "0"))
        set(self, key, pair(self, x, y), NULL);
}

static double highest(const sr_gdx_value *value)
{
    double most = 0;
    for (size_t i = 0; i < value->times.count; i++) {
        const double level = value->levels.items[i], rest = value->relative ? 1 : 1 - level;
        most = fmax(most, fmax(value->low.min * rest, value->low.max * rest) +
                              fmax(value->high.min * level, value->high.max * level));
    }
    return most;
}

/* The engine keeps emission and life as whole numbers. */
static sr_gdx_value whole(sr_gdx_value value, double unit)
{
    value.low = (sr_gdx_range){trunc(value.low.min) * unit, trunc(value.low.max) * unit};
    value.high = (sr_gdx_range){trunc(value.high.min) * unit, trunc(value.high.max) * unit};
    return value;
}

/* ---- The emitter ---- */

static sr_gdx_range seconds(sr_gdx_range milliseconds, double least)
{
    return (sr_gdx_range){fmax(milliseconds.min * MILLISECOND, least), fmax(milliseconds.max * MILLISECOND, least)};
}

static void add_births(sr_gdx_writer *self)
{
    const sr_gdx_emitter *from = self->from;
    self->delay = seconds(from->delay.low, 0);
    self->duration = seconds(from->duration.low, ONE_STEP); /* the engine emits for whole steps */
    const char *delay =
        sr_gdx_local(self, "delay", sr_gdx_scalar(self, sr_gdx_shared_draw(self, self->delay, "delay", NULL)));
    const char *duration =
        sr_gdx_local(self, "duration", sr_gdx_scalar(self, sr_gdx_shared_draw(self, self->duration, "duration", NULL)));
    const char *end = sr_gdx_is_fixed(self->delay) && sr_gdx_is_fixed(self->duration)
                          ? sr_gdx_number(self, self->delay.min + self->duration.min)
                          : sr_gdx_sum(self, delay, duration);
    const char *period = strchr(end, '+') ? TEXT("(%s)", end) : end;
    const char *clock = from->continuous ? TEXT("t %% %s", period) : "t";
    self->cycle = from->continuous ? TEXT("t / %s", period) : NULL;
    self->cycle_share =
        sr_gdx_is_zero(self->delay) ? TEXT("%s / %s", clock, duration) : TEXT("(%s - %s) / %s", clock, delay, duration);

    const sr_gdx_value emission = whole(from->emission, 1);
    const double rate = highest(&emission), least = fmin(from->least, from->most);
    /* Our rate begins with a birth, which stands for the one that the engine adds whatever its rate. */
    if (rate > 0 && from->continuous && !sr_gdx_is_zero(self->delay)) {
        const char *during = sr_gdx_text_of(self, &emission, SR_GDX_CYCLE, "rate");
        sr_gdx_add_text(self, self->emitter, "rate", TEXT("if(%s < %s, 0, %s)", clock, delay, during));
    } else if (rate > 0) {
        set(self, "rate", sr_gdx_value_of(self, &emission, SR_GDX_CYCLE, "rate"), NULL);
    } else if (least == 0) {
        sr_node *burst = sr_node_new(self->arena, SR_MAP, emission.where);
        sr_gdx_add_text(self, burst, "at", delay);
        sr_gdx_add_text(self, burst, "count", "1");
        sr_node *bursts =
            sr_node_add(self->arena, self->emitter, "bursts", sr_node_new(self->arena, SR_LIST, burst->where));
        sr_node_add(self->arena, bursts, NULL, burst);
    }
    set(self, "start", sr_gdx_scalar(self, delay), "0");
    if (!from->continuous)
        sr_gdx_add_text(self, self->emitter, "stop", end);
    set(self, "min_alive", sr_gdx_scalar(self, TEXT("%.0f", least)), "0");
    /* The cap prevents seeking, so it is left out where it cannot be reached. */
    const double overlap = fmin(highest(&from->life) * MILLISECOND, from->continuous ? INFINITY : self->duration.max);
    if (least + ceil(rate * overlap) > from->most)
        sr_gdx_add_text(self, self->emitter, "max_alive", TEXT("%.0f", from->most));
}

static sr_node *rules_for(const sr_gdx_writer *self, const char *key)
{
    return sr_gdx_map_in(self, sr_gdx_map_in(self, self->emitter, "rules"), key);
}

/* A life offset is time that a particle has `skipped`: it lives that much less, and starts that far into its curves. */
static void add_life(sr_gdx_writer *self)
{
    const sr_gdx_value life = whole(self->from->life, MILLISECOND), skip = whole(self->from->life_offset, MILLISECOND);
    sr_node *full = sr_gdx_value_of(self, &life, SR_GDX_CYCLE, "life");
    if (highest(&skip) == 0) {
        set(self, "life", full, NULL);
        return;
    }
    const char *length = sr_gdx_local(self, "life", full);
    sr_gdx_add_text(self, self->emitter, "life", TEXT("%s - skipped", length));
    sr_gdx_add_text(self, rules_for(self, "start"), "skipped",
                    TEXT("max(min(%s, %s - 0.001), 0)", sr_gdx_text_of(self, &skip, SR_GDX_CYCLE, "skip"), length));
    self->life_share = "(age + skipped) / (life + skipped)";
}

/* Moves x and y into the ellipse. Returns the angle on its rim, or NULL if particles fill it. */
static const char *place_in_ellipse(const sr_gdx_writer *self, const char *place[2])
{
    static const char *const arcs[] = {[SR_GDX_BOTH] = "0..360", [SR_GDX_TOP] = "-179..0", [SR_GDX_BOTTOM] = "0..179"};
    const sr_gdx_emitter *from = self->from;
    const char *around =
        sr_gdx_local(self, "around", sr_gdx_scalar(self, arcs[from->edges ? from->side : SR_GDX_BOTH]));
    const char *out = from->edges ? "0.5" : sr_gdx_local(self, "out", sr_gdx_scalar(self, "0.5 * sqrt(rand())"));
    for (int axis = 0; axis < 2; axis++) {
        const char *role = axis ? "spawn_y" : "spawn_x";
        const char *diameter = sr_gdx_local(self, role, sr_gdx_value_of(self, &from->spawn[axis], SR_GDX_CYCLE, role));
        place[axis] = sr_gdx_sum(self, place[axis],
                                 TEXT("%s * %s * %s(radians(%s))", diameter, out, axis ? "sin" : "cos", around));
    }
    return from->edges ? around : NULL;
}

/* Returns the direction that the place of birth suggests, if any. */
static const char *add_place(const sr_gdx_writer *self)
{
    const sr_gdx_emitter *from = self->from;
    const char *place[] = {sr_gdx_range_text(self, from->offset[0].low), sr_gdx_range_text(self, from->offset[1].low)},
               *rim = NULL;
    if (from->shape == SR_GDX_ELLIPSE && highest(&from->spawn[0]) > 0 && highest(&from->spawn[1]) > 0)
        rim = place_in_ellipse(self, place);
    set_vector(self, "position", sr_gdx_scalar(self, place[0]), sr_gdx_scalar(self, place[1]));
    if (from->shape == SR_GDX_LINE || from->shape == SR_GDX_SQUARE) {
        sr_node *extent = pair(self, sr_gdx_value_of(self, &from->spawn[0], SR_GDX_CYCLE, "spawn_x"),
                               sr_gdx_value_of(self, &from->spawn[1], SR_GDX_CYCLE, "spawn_y"));
        const bool line = from->shape == SR_GDX_LINE;
        sr_node *shape = sr_gdx_map_in(self, sr_gdx_map_in(self, self->emitter, "shape"), line ? "line" : "box");
        if (line)
            sr_node_add(self->arena, shape, "from", pair(self, sr_gdx_scalar(self, "0"), sr_gdx_scalar(self, "0")));
        else
            sr_gdx_add_text(self, extent, NULL, "0");
        sr_node_add(self->arena, shape, line ? "to" : "size", extent);
    }
    if (from->attached)
        sr_gdx_add_text(self, self->emitter, "space", "local");
    return rim;
}

/* The engine's curves give the velocity itself, wind and gravity included, so it is a rule and not a force. */
static void add_steering(const sr_gdx_writer *self, const char *heading)
{
    const sr_gdx_emitter *from = self->from;
    const char *speed = sr_gdx_local(self, "speed", sr_gdx_value_of(self, &from->velocity, SR_GDX_LIFE, "speed"));
    sr_node *velocity = sr_node_new(self->arena, SR_LIST, self->emitter->where),
            *leap = sr_node_new(self->arena, SR_LIST, velocity->where);
    for (int axis = 0; axis < 2; axis++) {
        const char *role = axis ? "gravity" : "wind";
        const char *drift = sr_gdx_text_of(self, axis ? &from->gravity : &from->wind, SR_GDX_LIFE, role);
        if (self->life_share)
            drift = sr_gdx_local(self, TEXT("%s_drift", role), sr_gdx_scalar(self, drift));
        const char *sum = sr_gdx_sum(
            self, sr_gdx_product(self, speed, TEXT("%s(radians(%s))", axis ? "sin" : "cos", heading)), drift);
        sr_gdx_add_text(self, velocity, NULL, sum);
        sr_gdx_add_text(self, leap, NULL, TEXT("(%s) * skipped", sum));
    }
    sr_gdx_add_text(self, self->emitter, "speed", "0");
    if (self->life_share) { /* the skipped time is one step */
        sr_node_add(self->arena, rules_for(self, "start"), "leap", leap);
        sr_gdx_add_text(self, self->emitter, "offset", "leap");
    }
    sr_node_add(self->arena, rules_for(self, "per_second"), "position", velocity);
}

/* The engine follows a timeline only if it has several points, whatever their values. */
static bool has_timeline(const sr_gdx_value *value)
{
    return value->times.count > 1;
}

/* The engine adds the heading only where it sets the rotation anyway: at birth if Rotation is on, and in each step if
 * Velocity is, but for a changing Angle only along with a changing Rotation. */
static bool follows_heading(const sr_gdx_emitter *from)
{
    if (from->velocity.active)
        return from->aligned && (!has_timeline(&from->angle) || has_timeline(&from->rotation));
    return from->aligned && from->rotation.active && !has_timeline(&from->rotation) && !has_timeline(&from->angle);
}

/* Returns what `aligned` adds to the rotation. */
static const char *add_motion(const sr_gdx_writer *self, const char *rim)
{
    const sr_gdx_emitter *from = self->from;
    const bool aligned = follows_heading(from);
    if (!from->velocity.active && !aligned) {
        sr_gdx_add_text(self, self->emitter, "speed", "0");
        return "0";
    }
    const bool steered = from->velocity.active &&
                         (self->life_share || !sr_gdx_is_steady(&from->velocity) || !sr_gdx_is_steady(&from->angle) ||
                          !sr_gdx_is_steady(&from->wind) || !sr_gdx_is_steady(&from->gravity));
    /* The rim's angle comes too late for the rotation at birth. */
    const bool outward = rim && from->velocity.active && !has_timeline(&from->angle);
    sr_node *heading = outward ? sr_gdx_scalar(self, rim) : sr_gdx_value_of(self, &from->angle, SR_GDX_LIFE, "heading");
    if (!outward && (steered || from->aligned))
        heading = sr_gdx_scalar(self, sr_gdx_local(self, "heading", heading));
    if (steered) {
        add_steering(self, heading->text);
    } else if (from->velocity.active) {
        set(self, "heading", heading, NULL);
        set(self, "speed", sr_gdx_value_of(self, &from->velocity, SR_GDX_LIFE, "speed"), NULL);
        set_vector(self, "velocity", sr_gdx_value_of(self, &from->wind, SR_GDX_LIFE, "wind"),
                   sr_gdx_value_of(self, &from->gravity, SR_GDX_LIFE, "gravity"));
    } else {
        sr_gdx_add_text(self, self->emitter, "speed", "0");
    }
    return aligned ? heading->text : "0";
}

static void add_tint(const sr_gdx_writer *self)
{
    const sr_gdx_value *tint = &self->from->tint;
    sr_node *stops = sr_node_new(self->arena, SR_LIST, tint->where);
    for (size_t i = 0; i < tint->times.count; i++) {
        sr_node *color = sr_node_add(self->arena, stops, NULL, sr_node_new(self->arena, SR_LIST, tint->where));
        for (size_t channel = 0; channel < 3; channel++)
            sr_gdx_add_text(self, color, NULL, TEXT("%.4g", tint->levels.items[3 * i + channel]));
    }
    const double *first = tint->levels.items;
    if (!sr_gdx_is_flat(tint, 3))
        set(self, "color", sr_gdx_curve(self, tint, SR_GDX_LIFE, stops), NULL);
    else if (first[0] != 1 || first[1] != 1 || first[2] != 1)
        set(self, "color", stops->items[0], NULL);
}

static void add_looks(const sr_gdx_writer *self, const char *alignment)
{
    const sr_gdx_emitter *from = self->from;
    sr_node *width = sr_gdx_value_of(self, &from->scale[0], SR_GDX_LIFE, "width");
    set(self, "size",
        from->scale[1].active ? pair(self, width, sr_gdx_value_of(self, &from->scale[1], SR_GDX_LIFE, "height"))
                              : width,
        NULL);
    set(self, "angle",
        from->aligned ? sr_gdx_scalar(self, sr_gdx_sum(self, alignment,
                                                       sr_gdx_text_of(self, &from->rotation, SR_GDX_LIFE, "angle")))
                      : sr_gdx_value_of(self, &from->rotation, SR_GDX_LIFE, "angle"),
        "0");
    add_tint(self);
    sr_gdx_value alpha = from->transparency;
    alpha.relative = false;
    set(self, "alpha", sr_gdx_value_of(self, &alpha, SR_GDX_LIFE, "alpha"), "1");
}

static bool add_image(const sr_gdx_writer *self, sr_node *draw, size_t index, const sr_import_options *options,
                      sr_error *error)
{
    const sr_gdx_line *line = &self->from->images[index];
    const char *name = self->from->image_count ? line->text : "";
    while (strpbrk(name, "/\\")) /* the engine drops the author's folders */
        name += strcspn(name, "/\\") + 1;
    return sr_import_texture(self->arena, draw,
                             &(sr_named_texture){.field = "Image Path", .name = name, .where = line->where}, options,
                             error);
}

static bool add_images(const sr_gdx_writer *self, sr_node *draw, const sr_import_options *options, sr_error *error)
{
    const sr_gdx_emitter *from = self->from;
    if (!add_image(self, draw, 0, options, error))
        return false;
    if (from->image_count < 2 || from->sprite_mode == SR_GDX_SINGLE || options->texture)
        return true;
    sr_node *files = sr_node_put(self->arena, draw, "texture", sr_node_new(self->arena, SR_LIST, from->images->where));
    for (size_t i = 0; i < from->image_count; i++) {
        sr_node *one = sr_node_new(self->arena, SR_MAP, files->where);
        if (!add_image(self, one, i, options, error))
            return false;
        sr_node_add(self->arena, files, NULL, sr_node_get(one, "texture"));
    }
    if (from->sprite_mode == SR_GDX_ANIMATED) {
        sr_gdx_add_text(self, sr_gdx_map_in(self, draw, "flipbook"), "blend", "false");
        if (self->life_share)
            sr_gdx_add_text(self, draw, "frame", TEXT("%zu * %s", from->image_count, self->life_share));
    }
    return true;
}

static bool add_draw(const sr_gdx_writer *self, const sr_import_options *options, sr_error *error)
{
    sr_node *draw = sr_gdx_map_in(self, self->emitter, "draw");
    if (!add_images(self, draw, options, error))
        return false;
    sr_gdx_add_text(self, draw, "blend", self->from->additive ? "add" : "alpha");
    if (self->from->premultiplied && sr_node_get(draw, "texture"))
        sr_gdx_add_text(self, draw, "premultiply", "color");
    return true;
}

/* ---- The scene ---- */

/* One that expressions and --set can spell, and that no other emitter has. */
static const char *plain_name(sr_arena *arena, const char *text, const sr_node *emitters)
{
    char plain[LONGEST_NAME + 2] = "";
    size_t length = 0;
    for (bool gap = false; *text && length < LONGEST_NAME; text++) {
        const int letter = (unsigned char)*text;
        const bool kept = letter < 0x80 && (length ? isalnum(letter) : isalpha(letter));
        if (kept && gap)
            plain[length++] = '_';
        if (kept)
            plain[length++] = (char)tolower(letter);
        gap = !kept && length;
    }
    const char *stem = length ? plain : "particles", *name = sr_arena_printf(arena, "%s", stem);
    for (size_t n = 2; sr_node_get(emitters, name); n = n > emitters->count ? n + 1 : emitters->count + 1)
        name = sr_arena_printf(arena, "%s_%zu", stem, n);
    return name;
}

static sr_node *read_gdx(sr_arena *arena, sr_bytes bytes, const char *file, const sr_import_options *options,
                         sr_error *error)
{
    sr_gdx_effect effect;
    if (!sr_gdx_read(arena, bytes, file, &effect, error))
        return NULL;
    const sr_where where = {file, 1};
    sr_node *emitters = sr_node_new(arena, SR_MAP, where), *locals = sr_node_new(arena, SR_MAP, where);
    for (const sr_gdx_emitter *from = effect.items; from < effect.items + effect.count; from++) {
        if (from->most == 0)
            continue;
        sr_gdx_writer self = {arena, from, plain_name(arena, from->name.text, emitters), .locals = locals};
        self.emitter = sr_node_add(arena, emitters, self.name, sr_node_new(arena, SR_MAP, from->name.where));
        add_births(&self);
        add_life(&self);
        add_looks(&self, add_motion(&self, add_place(&self)));
        if (!add_draw(&self, options, error))
            return NULL;
    }
    if (!emitters->count)
        return sr_fail_null(error, SR_BAD_INPUT, where,
                            "every emitter's Count has a max of 0, so nothing would show; raise one");
    sr_node *scene = sr_import_scene(arena, where);
    if (locals->count)
        sr_node_add(arena, scene, "locals", locals);
    sr_node_add(arena, scene, "emitters", emitters);
    return scene;
}

const sr_import_format sr_format_gdx = {sr_gdx_recognises, read_gdx};
