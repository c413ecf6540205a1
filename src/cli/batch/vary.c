#include "cli/batch/vary.h"

#include "base/number.h"
#include "base/text.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

enum { MOST_DIGITS = 15 };

/* Up to the first comma that is not within brackets or quotes. */
static size_t value_length(const char *text)
{
    size_t length = strspn(text, " ");
    for (int depth = 0; text[length] && (depth > 0 || text[length] != ','); length++) {
        const char letter = text[length];
        const bool may_open = length == 0 || strchr(" ,([{", text[length - 1]);
        const char *closing = may_open && strchr("\"'", letter) ? strchr(text + length + 1, letter) : NULL;
        if (closing)
            length = (size_t)(closing - text);
        depth += (strchr("([{", letter) != NULL) - (strchr(")]}", letter) != NULL);
    }
    return length;
}

static bool read_whole(const char **text, int64_t *number)
{
    const bool negative = **text == '-';
    const char *digits = *text + negative;
    *text = sr_scan_whole(digits, number);
    *number = negative ? -*number : *number;
    return *text > digits && *text - digits <= MOST_DIGITS;
}

static bool read_range(const char *text, int64_t *first, int64_t *last, int64_t *step)
{
    if (!read_whole(&text, first) || *text++ != '-' || !read_whole(&text, last))
        return false;
    *step = 1;
    return !*text || (*text++ == 'x' && read_whole(&text, step) && !*text);
}

static bool fail_too_many(size_t most, sr_error *error)
{
    return sr_usage_error(error, "--vary makes more than the limit of %zu variants", most);
}

static bool add_values(sr_arena *arena, sr_vary_axis *self, const char *text, size_t most, sr_error *error)
{
    int64_t first = 0, last = 0, step = 1;
    const bool range = read_range(text, &first, &last, &step);
    if (!*text)
        return sr_usage_error(error, "--vary %s has an empty value", self->key);
    if (range && (last < first || step < 1))
        return sr_usage_error(error, "--vary %s=%s does not rise; write a range as 1-8 or 0-100x25", self->key, text);
    const size_t count = range ? (size_t)((last - first) / step) + 1 : 1;
    if (count > most - self->values.count)
        return fail_too_many(most, error);
    for (size_t i = 0; i < count; i++)
        self->values.items[self->values.count++] =
            range ? sr_arena_printf(arena, "%" PRId64, first + (int64_t)i * step) : text;
    return true;
}

static bool read_axis(sr_arena *arena, const char *text, size_t most, sr_vary_axis *self, sr_error *error)
{
    const char *separator = text + strcspn(text, "=");
    *self = (sr_vary_axis){sr_trimmed(arena, text, (size_t)(separator - text)),
                           {sr_arena_alloc(arena, most, sizeof(char *))}};
    if (!*separator || !*self->key)
        return sr_usage_error(error, "--vary takes KEY=VALUES, such as seed=1-8 or color=red,gold, not \"%s\"", text);
    while (*separator) {
        const size_t length = value_length(separator + 1);
        if (!add_values(arena, self, sr_trimmed(arena, separator + 1, length), most, error))
            return false;
        separator += 1 + length;
    }
    return true;
}

/* An option outranks --set, so a key that has one is varied through it. */
static const char **option_for(sr_scene_options *scene, const char *key)
{
    const struct {
        const char *key, **option;
    } options[] = {{"seed", &scene->seed},
                   {"fps", &scene->fps},
                   {"duration", &scene->duration},
                   {"background", &scene->background}};
    for (size_t i = 0; i < SR_COUNT(options); i++)
        if (strcasecmp(options[i].key, key) == 0 && *options[i].option)
            return options[i].option;
    return NULL;
}

void sr_vary_set(sr_arena *arena, sr_scene_options *scene, const char *key, const char *value, const char *cell)
{
    const char **option = option_for(scene, key);
    if (option) {
        *option = value;
        return;
    }
    const char **sets = sr_arena_alloc(arena, scene->set_count + 1, sizeof *sets);
    const char **cells = sr_arena_alloc(arena, scene->set_count + 1, sizeof *cells);
    for (size_t i = 0; i < scene->set_count; i++) {
        sets[i] = scene->sets[i];
        cells[i] = scene->cells ? scene->cells[i] : NULL;
    }
    cells[scene->set_count] = cell;
    sets[scene->set_count++] = sr_arena_printf(arena, "%s=%s", key, value);
    scene->sets = sets;
    scene->cells = cells;
}

static sr_variant make_variant(sr_arena *arena, const sr_vary_axis *axes, size_t axis_count,
                               const sr_scene_options *base, size_t index)
{
    const char **values = sr_arena_alloc(arena, axis_count, sizeof *values);
    for (size_t i = axis_count; i-- > 0; index /= axes[i].values.count)
        values[i] = axes[i].values.items[index % axes[i].values.count];
    sr_variant variant = {"", values, *base};
    for (size_t i = 0; i < axis_count; i++) {
        sr_vary_set(arena, &variant.scene, axes[i].key, values[i], NULL);
        variant.label = sr_arena_printf(arena, "%s%s%s=%s", variant.label, i ? "  " : "", axes[i].key, values[i]);
    }
    return variant;
}

bool sr_vary_expand(sr_arena *arena, sr_texts varies, const sr_scene_options *base, size_t most, sr_variants *variants,
                    sr_error *error)
{
    sr_vary_axis *axes = sr_arena_alloc(arena, varies.count, sizeof *axes);
    *variants = (sr_variants){.count = 1, .last_count = 1, .axes = axes};
    for (size_t i = 0; i < varies.count; i++) {
        if (!read_axis(arena, varies.items[i], most, &axes[i], error))
            return false;
        for (size_t earlier = 0; earlier < i; earlier++)
            if (strcasecmp(axes[earlier].key, axes[i].key) == 0)
                return sr_usage_error(error, "--vary %s is given twice; list all its values in one", axes[i].key);
        variants->last_count = axes[i].values.count;
        variants->count *= variants->last_count;
        if (variants->count > most)
            return fail_too_many(most, error);
    }
    sr_variant *items = sr_arena_alloc(arena, variants->count, sizeof *items);
    for (size_t i = 0; i < variants->count; i++)
        items[i] = make_variant(arena, axes, varies.count, base, i);
    variants->items = items;
    return true;
}
