#include "import/gdx_value.h"

#include "base/number.h"

#include <string.h>

#define TEXT(...) sr_arena_printf(self->arena, __VA_ARGS__)

/* ---- Nodes and numbers ---- */

sr_node *sr_gdx_scalar(const sr_gdx_writer *self, const char *text)
{
    return sr_node_scalar(self->arena, text, self->emitter->where);
}

sr_node *sr_gdx_add_text(const sr_gdx_writer *self, sr_node *parent, const char *key, const char *text)
{
    return sr_node_add(self->arena, parent, key, sr_gdx_scalar(self, text));
}

sr_node *sr_gdx_map_in(const sr_gdx_writer *self, sr_node *parent, const char *key)
{
    sr_node *map = sr_node_get(parent, key);
    return map ? map : sr_node_add(self->arena, parent, key, sr_node_new(self->arena, SR_MAP, parent->where));
}

const char *sr_gdx_number(const sr_gdx_writer *self, double value)
{
    return TEXT("%.6g", value + 0.0);
}

bool sr_gdx_is_fixed(sr_gdx_range range)
{
    return range.min == range.max;
}

bool sr_gdx_is_zero(sr_gdx_range range)
{
    return range.min == 0 && range.max == 0;
}

const char *sr_gdx_range_text(const sr_gdx_writer *self, sr_gdx_range range)
{
    return sr_gdx_is_fixed(range) ? sr_gdx_number(self, range.min)
                                  : TEXT("%s..%s", sr_gdx_number(self, range.min), sr_gdx_number(self, range.max));
}

/* ---- Expressions ---- */

/* A curve of numbers as a sum of ramps. */
static const char *ramps_of(const sr_gdx_writer *self, const sr_node *stops)
{
    const char *text = stops->items[0]->text;
    for (size_t i = 1; i < stops->count; i++) {
        const sr_node *from = stops->items[i - 1], *to = stops->items[i];
        double start = 0, end = 0;
        sr_scan_number(from->text, &start);
        sr_scan_number(to->text, &end);
        const double rise = end - start;
        if (rise != 0)
            text = TEXT("%s + %.9g * clamp(remap(%s, %s, %s, 0, 1), 0, 1)", text, rise, self->life_share, from->key,
                        to->key);
    }
    return text;
}

const char *sr_gdx_local(const sr_gdx_writer *self, const char *role, sr_node *value)
{
    const char *text = value->text;
    const sr_node *over = sr_node_get(value, "over");
    if (self->life_share && strstr(over ? over->text : text, self->life_share))
        return TEXT("(%s)", over ? ramps_of(self, sr_node_get(value, "curve")) : text);
    if (*text && !text[strspn(text, "-.0123456789")] && !strstr(text, ".."))
        return text;
    return sr_node_put(self->arena, self->locals, TEXT("%s_%s", self->name, role), value)->key;
}

/* A range binds more loosely than any operator. */
static const char *operand(const sr_gdx_writer *self, const char *text)
{
    return strstr(text, "..") && !strchr(text, '(') ? TEXT("(%s)", text) : text;
}

const char *sr_gdx_sum(const sr_gdx_writer *self, const char *a, const char *b)
{
    if (strcmp(a, "0") == 0 || strcmp(b, "0") == 0)
        return strcmp(a, "0") == 0 ? b : a;
    return TEXT("%s + %s", operand(self, a), operand(self, b));
}

const char *sr_gdx_product(const sr_gdx_writer *self, const char *a, const char *b)
{
    if (strcmp(a, "0") == 0 || strcmp(b, "1") == 0)
        return a;
    return strcmp(b, "0") == 0 ? b : TEXT("%s * %s", operand(self, a), operand(self, b));
}

const char *sr_gdx_shared_draw(const sr_gdx_writer *self, sr_gdx_range range, const char *role, const char *cycle)
{
    if (sr_gdx_is_fixed(range))
        return sr_gdx_number(self, range.min);
    return TEXT("mix(%s, %s, shared_rand(\"%s_%s\"%s%s))", sr_gdx_number(self, range.min),
                sr_gdx_number(self, range.max), self->name, role, cycle ? ", " : "", cycle ? cycle : "");
}

/* ---- Curves ---- */

bool sr_gdx_is_flat(const sr_gdx_value *value, size_t per_stop)
{
    for (size_t i = per_stop; i < value->times.count * per_stop; i++)
        if (value->levels.items[i] != value->levels.items[i - per_stop])
            return false;
    return true;
}

bool sr_gdx_is_steady(const sr_gdx_value *value)
{
    return sr_gdx_is_flat(value, 1) || (sr_gdx_is_zero(value->high) && (value->relative || sr_gdx_is_zero(value->low)));
}

sr_node *sr_gdx_curve(const sr_gdx_writer *self, const sr_gdx_value *value, sr_gdx_span over, const sr_node *stops)
{
    const double *times = value->times.items;
    const bool repeats = self->from->continuous;
    const bool timed = over == SR_GDX_CYCLE && sr_gdx_is_fixed(self->duration) &&
                       (repeats ? sr_gdx_is_zero(self->delay) : sr_gdx_is_fixed(self->delay));
    const char *share = timed ? NULL : over == SR_GDX_CYCLE ? self->cycle_share : self->life_share;
    const double origin = timed ? self->delay.min : 0, length = timed ? self->duration.min : 1;
    sr_node *form = sr_node_new(self->arena, SR_MAP, value->where);
    if (share)
        sr_gdx_add_text(self, form, "over", share);
    sr_node *body = sr_gdx_map_in(self, form, share ? "curve" : timed ? "over_time" : "over_life");
    for (size_t i = 0; i < stops->count; i++) {
        /* A map holds a key once, so a jump becomes a steep slope. */
        const char *key = sr_gdx_number(self, origin + length * times[i]);
        const char *earlier = sr_gdx_number(self, (origin + length * times[i]) * (1 - 2e-5));
        if (sr_node_get(body, key) && !sr_node_get(body, earlier))
            sr_node_get(body, key)->key = earlier;
        sr_node_put(self->arena, body, key, stops->items[i]);
    }
    if (timed && repeats) {
        sr_node *last = sr_arena_copy(self->arena, stops->items[stops->count - 1], sizeof *last);
        sr_node_put(self->arena, body, sr_gdx_number(self, length), last);
        sr_gdx_add_text(self, form, "repeat", "true");
    }
    return form;
}

static sr_node *scaled_curve(const sr_gdx_writer *self, const sr_gdx_value *value, sr_gdx_span over, double base,
                             double rise)
{
    sr_node *stops = sr_node_new(self->arena, SR_LIST, value->where);
    for (size_t i = 0; i < value->times.count; i++)
        sr_gdx_add_text(self, stops, NULL, sr_gdx_number(self, base + rise * value->levels.items[i]));
    return sr_gdx_curve(self, value, over, stops);
}

static const char *draw_of(const sr_gdx_writer *self, const sr_gdx_value *value, sr_gdx_range range, sr_gdx_span over,
                           const char *role)
{
    /* What is written out in place may stand in several keys, which must share its draws. */
    if (over == SR_GDX_LIFE && self->life_share && !sr_gdx_is_steady(value))
        return sr_gdx_local(self, TEXT("%s_draw", role), sr_gdx_scalar(self, sr_gdx_range_text(self, range)));
    return over == SR_GDX_LIFE || value->independent ? sr_gdx_range_text(self, range)
                                                     : sr_gdx_shared_draw(self, range, role, self->cycle);
}

sr_node *sr_gdx_value_of(const sr_gdx_writer *self, const sr_gdx_value *value, sr_gdx_span over, const char *role)
{
    if (!value->active)
        return sr_gdx_scalar(self, "0");
    const bool steady = sr_gdx_is_steady(value);
    const double first = value->levels.items[0];
    if (sr_gdx_is_fixed(value->low) && sr_gdx_is_fixed(value->high)) {
        const double base = value->low.min, rise = value->high.min - (value->relative ? 0 : base);
        return steady || rise == 0 ? sr_gdx_scalar(self, sr_gdx_number(self, base + rise * first))
                                   : scaled_curve(self, value, over, base, rise);
    }
    const char *low = draw_of(self, value, value->low, over, TEXT("%s_low", role));
    const char *high = draw_of(self, value, value->high, over, role);
    const char *level = steady ? sr_gdx_number(self, first)
                               : sr_gdx_local(self, TEXT("%s_curve", role), scaled_curve(self, value, over, 0, 1));
    const char *text = value->relative || sr_gdx_is_zero(value->low)
                           ? sr_gdx_sum(self, low, sr_gdx_product(self, high, level))
                       : steady && first == 1 ? high
                       : steady && first == 0 ? low
                                              : TEXT("mix(%s, %s, %s)", low, high, level);
    return sr_node_scalar(self->arena, text, value->where);
}

const char *sr_gdx_text_of(const sr_gdx_writer *self, const sr_gdx_value *value, sr_gdx_span over, const char *role)
{
    sr_node *node = sr_gdx_value_of(self, value, over, role);
    return node->kind == SR_SCALAR ? node->text : sr_gdx_local(self, role, node);
}
