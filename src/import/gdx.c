/* libGDX's 2D particle effects, as scenes. */
#include "import/format.h"
#include "import/gdx_file.h"
#include "import/texture.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

enum { LONGEST_NAME = 40 };

static const double MILLISECOND = 0.001, ONE_STEP = 1.0 / 60;

/* One emitter being written. Values are handled as the text of expressions, and curves among them as locals. */
typedef struct {
    sr_arena *arena;
    const sr_gdx_emitter *from;
    const char *name;
    sr_node *emitter, *locals;
    sr_gdx_range delay, duration; /* seconds */
    const char *cycle;            /* counts a continuous emitter's cycles */
    const char *cycle_share;      /* how far it is through its duration */
    const char *life_share;       /* how far a particle is through its life; NULL for age / life */
} writer;

/* What a value's timeline runs over, and so how often its ranges are drawn. */
typedef enum { LIFE, CYCLE } span;

#define TEXT(...) sr_arena_printf(self->arena, __VA_ARGS__)

/* ---- Nodes and numbers ---- */

static sr_node *scalar(const writer *self, const char *text)
{
    return sr_node_scalar(self->arena, text, self->emitter->where);
}

static sr_node *add_text(const writer *self, sr_node *parent, const char *key, const char *text)
{
    return sr_node_add(self->arena, parent, key, scalar(self, text));
}

static sr_node *map_in(const writer *self, sr_node *parent, const char *key)
{
    sr_node *map = sr_node_get(parent, key);
    return map ? map : sr_node_add(self->arena, parent, key, sr_node_new(self->arena, SR_MAP, parent->where));
}

static sr_node *pair(const writer *self, sr_node *x, sr_node *y)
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
static void set(const writer *self, const char *key, sr_node *value, const char *usual)
{
    if (!usual || !is_text(value, usual))
        sr_node_add(self->arena, self->emitter, key, value);
}

static void set_vector(const writer *self, const char *key, sr_node *x, sr_node *y)
{
    if (!is_text(x, "0") || !is_text(y, "0"))
        set(self, key, pair(self, x, y), NULL);
}

/* Six digits drop the noise of the editor's floats. Adding 0 turns -0 into 0. */
static const char *number(const writer *self, double value)
{
    return TEXT("%.6g", value + 0.0);
}

static bool is_fixed(sr_gdx_range range)
{
    return range.min == range.max;
}

static bool is_zero(sr_gdx_range range)
{
    return range.min == 0 && range.max == 0;
}

static const char *range_text(const writer *self, sr_gdx_range range)
{
    return is_fixed(range) ? number(self, range.min) : TEXT("%s..%s", number(self, range.min), number(self, range.max));
}

/* ---- Expressions ---- */

/* Names a value, so that expressions can hold it and share its draws. A plain number stands for itself. */
static const char *local(const writer *self, const char *role, sr_node *value)
{
    const char *text = value->text;
    if (*text && !text[strspn(text, "-.0123456789")] && !strstr(text, ".."))
        return text;
    return sr_node_put(self->arena, self->locals, TEXT("%s_%s", self->name, role), value)->key;
}

/* A range binds more loosely than any operator. */
static const char *operand(const writer *self, const char *text)
{
    return strstr(text, "..") && !strchr(text, '(') ? TEXT("(%s)", text) : text;
}

static const char *sum(const writer *self, const char *a, const char *b)
{
    if (strcmp(a, "0") == 0 || strcmp(b, "0") == 0)
        return strcmp(a, "0") == 0 ? b : a;
    return TEXT("%s + %s", operand(self, a), operand(self, b));
}

static const char *product(const writer *self, const char *a, const char *b)
{
    if (strcmp(a, "0") == 0 || strcmp(b, "1") == 0)
        return a;
    return strcmp(b, "0") == 0 ? b : TEXT("%s * %s", operand(self, a), operand(self, b));
}

/* One draw for all of an emitter's particles, or with `cycle` for those of one cycle. */
static const char *shared_draw(const writer *self, sr_gdx_range range, const char *role, const char *cycle)
{
    if (is_fixed(range))
        return number(self, range.min);
    return TEXT("mix(%s, %s, shared_rand(\"%s_%s\"%s%s))", number(self, range.min), number(self, range.max), self->name,
                role, cycle ? ", " : "", cycle ? cycle : "");
}

/* ---- Curves ---- */

static bool is_flat(const sr_gdx_value *value, size_t per_stop)
{
    for (size_t i = per_stop; i < value->times.count * per_stop; i++)
        if (value->levels.items[i] != value->levels.items[i - per_stop])
            return false;
    return true;
}

static bool is_steady(const sr_gdx_value *value)
{
    return is_flat(value, 1) || (is_zero(value->high) && (value->relative || is_zero(value->low)));
}

/* A curve through `stops`, a list with an item for each of the value's times. */
static sr_node *curve(const writer *self, const sr_gdx_value *value, span over, const sr_node *stops)
{
    const double *times = value->times.items;
    const bool repeats = self->from->continuous;
    const bool timed =
        over == CYCLE && is_fixed(self->duration) && (repeats ? is_zero(self->delay) : is_fixed(self->delay));
    const char *share = timed ? NULL : over == CYCLE ? self->cycle_share : self->life_share;
    const double origin = timed ? self->delay.min : 0, length = timed ? self->duration.min : 1;
    sr_node *form = sr_node_new(self->arena, SR_MAP, value->where);
    if (share)
        add_text(self, form, "over", share);
    sr_node *body = map_in(self, form, share ? "curve" : timed ? "over_time" : "over_life");
    for (size_t i = 0; i < stops->count; i++) {
        /* A map holds a key once, so a jump becomes a steep slope. */
        const char *key = number(self, origin + length * times[i]);
        const char *earlier = number(self, (origin + length * times[i]) * (1 - 2e-5));
        if (sr_node_get(body, key) && !sr_node_get(body, earlier))
            sr_node_get(body, key)->key = earlier;
        sr_node_put(self->arena, body, key, stops->items[i]);
    }
    if (timed && repeats) {
        sr_node *last = sr_arena_copy(self->arena, stops->items[stops->count - 1], sizeof *last);
        sr_node_put(self->arena, body, number(self, length), last);
        add_text(self, form, "repeat", "true");
    }
    return form;
}

static sr_node *scaled_curve(const writer *self, const sr_gdx_value *value, span over, double base, double rise)
{
    sr_node *stops = sr_node_new(self->arena, SR_LIST, value->where);
    for (size_t i = 0; i < value->times.count; i++)
        add_text(self, stops, NULL, number(self, base + rise * value->levels.items[i]));
    return curve(self, value, over, stops);
}

static const char *draw_of(const writer *self, const sr_gdx_value *value, sr_gdx_range range, span over,
                           const char *role)
{
    return over == LIFE || value->independent ? range_text(self, range) : shared_draw(self, range, role, self->cycle);
}

/* low + (relative ? high : high - low) * level, in the plainest form that says it. */
static sr_node *value_of(const writer *self, const sr_gdx_value *value, span over, const char *role)
{
    if (!value->active)
        return scalar(self, "0");
    const bool steady = is_steady(value);
    const double first = value->levels.items[0];
    if (is_fixed(value->low) && is_fixed(value->high)) {
        const double base = value->low.min, rise = value->high.min - (value->relative ? 0 : base);
        return steady || rise == 0 ? scalar(self, number(self, base + rise * first))
                                   : scaled_curve(self, value, over, base, rise);
    }
    const char *low = draw_of(self, value, value->low, over, TEXT("%s_low", role));
    const char *high = draw_of(self, value, value->high, over, role);
    const char *level =
        steady ? number(self, first) : local(self, TEXT("%s_curve", role), scaled_curve(self, value, over, 0, 1));
    const char *text = value->relative || is_zero(value->low) ? sum(self, low, product(self, high, level))
                       : steady && first == 1                 ? high
                       : steady && first == 0                 ? low
                                                              : TEXT("mix(%s, %s, %s)", low, high, level);
    return sr_node_scalar(self->arena, text, value->where);
}

/* The same, for use once inside an expression. */
static const char *text_of(const writer *self, const sr_gdx_value *value, span over, const char *role)
{
    sr_node *node = value_of(self, value, over, role);
    return node->kind == SR_SCALAR ? node->text : local(self, role, node);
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

static void add_births(writer *self)
{
    const sr_gdx_emitter *from = self->from;
    self->delay = seconds(from->delay.low, 0);
    self->duration = seconds(from->duration.low, ONE_STEP); /* the engine emits for whole steps */
    const char *delay = local(self, "delay", scalar(self, shared_draw(self, self->delay, "delay", NULL)));
    const char *duration = local(self, "duration", scalar(self, shared_draw(self, self->duration, "duration", NULL)));
    const char *end = is_fixed(self->delay) && is_fixed(self->duration)
                          ? number(self, self->delay.min + self->duration.min)
                          : sum(self, delay, duration);
    const char *period = strchr(end, '+') ? TEXT("(%s)", end) : end;
    const char *clock = from->continuous ? TEXT("t %% %s", period) : "t";
    self->cycle = from->continuous ? TEXT("t / %s", period) : NULL;
    self->cycle_share =
        is_zero(self->delay) ? TEXT("%s / %s", clock, duration) : TEXT("(%s - %s) / %s", clock, delay, duration);

    const sr_gdx_value emission = whole(from->emission, 1);
    const double rate = highest(&emission), least = fmin(from->least, from->most);
    /* Our rate begins with a birth, which stands for the one that the engine adds whatever its rate. */
    if (rate > 0 && from->continuous && !is_zero(self->delay)) {
        const char *during = text_of(self, &emission, CYCLE, "rate");
        add_text(self, self->emitter, "rate", TEXT("if(%s < %s, 0, %s)", clock, delay, during));
    } else if (rate > 0) {
        set(self, "rate", value_of(self, &emission, CYCLE, "rate"), NULL);
    } else if (least == 0) {
        sr_node *burst = sr_node_new(self->arena, SR_MAP, emission.where);
        add_text(self, burst, "at", delay);
        add_text(self, burst, "count", "1");
        sr_node *bursts =
            sr_node_add(self->arena, self->emitter, "bursts", sr_node_new(self->arena, SR_LIST, burst->where));
        sr_node_add(self->arena, bursts, NULL, burst);
    }
    set(self, "start", scalar(self, delay), "0");
    if (!from->continuous)
        add_text(self, self->emitter, "stop", end);
    set(self, "min_alive", scalar(self, TEXT("%.0f", least)), "0");
    /* The cap prevents seeking, so it is left out where it cannot be reached. */
    const double overlap = fmin(highest(&from->life) * MILLISECOND, from->continuous ? INFINITY : self->duration.max);
    if (least + ceil(rate * overlap) > from->most)
        add_text(self, self->emitter, "max_alive", TEXT("%.0f", from->most));
}

static sr_node *rules_for(const writer *self, const char *key)
{
    return map_in(self, map_in(self, self->emitter, "rules"), key);
}

/* A life offset is time that a particle has `skipped`: it lives that much less, and starts that far into its curves. */
static void add_life(writer *self)
{
    const sr_gdx_value life = whole(self->from->life, MILLISECOND), skip = whole(self->from->life_offset, MILLISECOND);
    sr_node *full = value_of(self, &life, CYCLE, "life");
    if (highest(&skip) == 0) {
        set(self, "life", full, NULL);
        return;
    }
    const char *length = local(self, "life", full);
    add_text(self, self->emitter, "life", TEXT("%s - skipped", length));
    add_text(self, rules_for(self, "start"), "skipped",
             TEXT("max(min(%s, %s - 0.001), 0)", text_of(self, &skip, CYCLE, "skip"), length));
    self->life_share = "(age + skipped) / (life + skipped)";
}

/* Moves x and y into the ellipse. Returns the angle on its rim, or NULL if particles fill it. */
static const char *place_in_ellipse(const writer *self, const char *place[2])
{
    static const char *const arcs[] = {[SR_GDX_BOTH] = "0..360", [SR_GDX_TOP] = "-179..0", [SR_GDX_BOTTOM] = "0..179"};
    const sr_gdx_emitter *from = self->from;
    const char *around = local(self, "around", scalar(self, arcs[from->edges ? from->side : SR_GDX_BOTH]));
    const char *out = from->edges ? "0.5" : local(self, "out", scalar(self, "0.5 * sqrt(rand())"));
    for (int axis = 0; axis < 2; axis++) {
        const char *role = axis ? "spawn_y" : "spawn_x";
        const char *diameter = local(self, role, value_of(self, &from->spawn[axis], CYCLE, role));
        place[axis] =
            sum(self, place[axis], TEXT("%s * %s * %s(radians(%s))", diameter, out, axis ? "sin" : "cos", around));
    }
    return from->edges ? around : NULL;
}

/* Returns the direction that the place of birth suggests, if any. */
static const char *add_place(const writer *self)
{
    const sr_gdx_emitter *from = self->from;
    const char *place[] = {range_text(self, from->offset[0].low), range_text(self, from->offset[1].low)}, *rim = NULL;
    if (from->shape == SR_GDX_ELLIPSE && highest(&from->spawn[0]) > 0 && highest(&from->spawn[1]) > 0)
        rim = place_in_ellipse(self, place);
    set_vector(self, "position", scalar(self, place[0]), scalar(self, place[1]));
    if (from->shape == SR_GDX_LINE || from->shape == SR_GDX_SQUARE) {
        sr_node *extent = pair(self, value_of(self, &from->spawn[0], CYCLE, "spawn_x"),
                               value_of(self, &from->spawn[1], CYCLE, "spawn_y"));
        const bool line = from->shape == SR_GDX_LINE;
        sr_node *shape = map_in(self, map_in(self, self->emitter, "shape"), line ? "line" : "box");
        if (line)
            sr_node_add(self->arena, shape, "from", pair(self, scalar(self, "0"), scalar(self, "0")));
        else
            add_text(self, extent, NULL, "0");
        sr_node_add(self->arena, shape, line ? "to" : "size", extent);
    }
    if (from->attached)
        add_text(self, self->emitter, "space", "local");
    return rim;
}

/* The engine's curves give the velocity itself, wind and gravity included, so it is a rule and not a force. */
static void add_steering(const writer *self, const char *heading)
{
    const sr_gdx_emitter *from = self->from;
    const char *speed = local(self, "speed", value_of(self, &from->velocity, LIFE, "speed"));
    const char *x =
        sum(self, product(self, speed, TEXT("cos(radians(%s))", heading)), text_of(self, &from->wind, LIFE, "wind"));
    const char *y = sum(self, product(self, speed, TEXT("sin(radians(%s))", heading)),
                        text_of(self, &from->gravity, LIFE, "gravity"));
    sr_node *velocity = pair(self, scalar(self, x), scalar(self, y));
    add_text(self, self->emitter, "speed", "0");
    if (self->life_share) { /* the skipped time is one step */
        velocity = scalar(self, local(self, "velocity", velocity));
        add_text(self, rules_for(self, "start"), "leap", TEXT("%s * skipped", velocity->text));
        add_text(self, self->emitter, "offset", "leap");
    }
    sr_node_add(self->arena, rules_for(self, "per_second"), "position", velocity);
}

/* Returns what `aligned` adds to the rotation. */
static const char *add_motion(const writer *self, const char *rim)
{
    const sr_gdx_emitter *from = self->from;
    if (!from->velocity.active && !from->aligned) {
        add_text(self, self->emitter, "speed", "0");
        return "0";
    }
    const bool steered =
        from->velocity.active && (self->life_share || !is_steady(&from->velocity) || !is_steady(&from->angle) ||
                                  !is_steady(&from->wind) || !is_steady(&from->gravity));
    const bool outward = rim && from->angle.times.count < 2;
    sr_node *heading = outward ? scalar(self, rim) : value_of(self, &from->angle, LIFE, "heading");
    if (!outward && (steered || from->aligned))
        heading = scalar(self, local(self, "heading", heading));
    if (steered) {
        add_steering(self, heading->text);
    } else if (from->velocity.active) {
        set(self, "heading", heading, NULL);
        set(self, "speed", value_of(self, &from->velocity, LIFE, "speed"), NULL);
        set_vector(self, "velocity", value_of(self, &from->wind, LIFE, "wind"),
                   value_of(self, &from->gravity, LIFE, "gravity"));
    } else {
        add_text(self, self->emitter, "speed", "0");
    }
    return from->aligned ? heading->text : "0";
}

static void add_tint(const writer *self)
{
    const sr_gdx_value *tint = &self->from->tint;
    sr_node *stops = sr_node_new(self->arena, SR_LIST, tint->where);
    for (size_t i = 0; i < tint->times.count; i++) {
        sr_node *color = sr_node_add(self->arena, stops, NULL, sr_node_new(self->arena, SR_LIST, tint->where));
        for (size_t channel = 0; channel < 3; channel++)
            add_text(self, color, NULL, TEXT("%.4g", tint->levels.items[3 * i + channel]));
    }
    const double *first = tint->levels.items;
    if (!is_flat(tint, 3))
        set(self, "color", curve(self, tint, LIFE, stops), NULL);
    else if (first[0] != 1 || first[1] != 1 || first[2] != 1)
        set(self, "color", stops->items[0], NULL);
}

static void add_looks(const writer *self, const char *alignment)
{
    const sr_gdx_emitter *from = self->from;
    sr_node *width = value_of(self, &from->scale[0], LIFE, "width");
    set(self, "size",
        from->scale[1].active ? pair(self, width, value_of(self, &from->scale[1], LIFE, "height")) : width, NULL);
    set(self, "angle",
        from->aligned ? scalar(self, sum(self, alignment, text_of(self, &from->rotation, LIFE, "angle")))
                      : value_of(self, &from->rotation, LIFE, "angle"),
        "0");
    add_tint(self);
    sr_gdx_value alpha = from->transparency;
    alpha.relative = false;
    set(self, "alpha", value_of(self, &alpha, LIFE, "alpha"), "1");
}

static bool add_image(const writer *self, sr_node *draw, size_t index, const sr_import_options *options,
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

static bool add_images(const writer *self, sr_node *draw, const sr_import_options *options, sr_error *error)
{
    const sr_gdx_emitter *from = self->from;
    if (!add_image(self, draw, 0, options, error))
        return false;
    if (from->image_count < 2 || from->sprite_mode == SR_GDX_SINGLE || (options && options->texture))
        return true;
    sr_node *files = sr_node_put(self->arena, draw, "texture", sr_node_new(self->arena, SR_LIST, from->images->where));
    for (size_t i = 0; i < from->image_count; i++) {
        sr_node *one = sr_node_new(self->arena, SR_MAP, files->where);
        if (!add_image(self, one, i, options, error))
            return false;
        sr_node_add(self->arena, files, NULL, sr_node_get(one, "texture"));
    }
    if (from->sprite_mode == SR_GDX_ANIMATED) {
        add_text(self, map_in(self, draw, "flipbook"), "blend", "false");
        if (self->life_share)
            add_text(self, draw, "frame", TEXT("%zu * %s", from->image_count, self->life_share));
    }
    return true;
}

static bool add_draw(const writer *self, const sr_import_options *options, sr_error *error)
{
    sr_node *draw = map_in(self, self->emitter, "draw");
    if (!add_images(self, draw, options, error))
        return false;
    add_text(self, draw, "blend", self->from->additive ? "add" : "alpha");
    if (self->from->premultiplied && sr_node_get(draw, "texture"))
        add_text(self, draw, "premultiply", "color");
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
    for (const sr_gdx_emitter *from = effect.emitters; from < effect.emitters + effect.count; from++) {
        if (from->most == 0)
            continue;
        writer self = {arena, from, plain_name(arena, from->name.text, emitters), .locals = locals};
        self.emitter = sr_node_add(arena, emitters, self.name, sr_node_new(arena, SR_MAP, from->name.where));
        add_births(&self);
        add_life(&self);
        add_looks(&self, add_motion(&self, add_place(&self)));
        if (!add_draw(&self, options, error))
            return NULL;
    }
    if (!emitters->count) {
        sr_error_set(error, SR_BAD_INPUT, where,
                     "every emitter's Count has a max of 0, so nothing would show; raise one");
        return NULL;
    }
    sr_node *scene = sr_import_scene(arena, where);
    if (locals->count)
        sr_node_add(arena, scene, "locals", locals);
    sr_node_add(arena, scene, "emitters", emitters);
    return scene;
}

const sr_import_format sr_format_gdx = {sr_gdx_recognises, read_gdx};
