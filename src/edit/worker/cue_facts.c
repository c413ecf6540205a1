#include "edit/worker/cue_facts.h"

#include "edit/worker/cue_origins.h"
#include "edit/worker/numbers.h"
#include "scene/compile.h"

#include <search.h>
#include <stdlib.h>

enum { MOST_COLORS = 3 };

typedef struct {
    const sr_document *document;
    uint32_t colors[MOST_COLORS];
    size_t count;
} effect_palette;

typedef struct {
    const sr_effect_instance *instance;
    double end; /* in scene time */
    effect_palette palette;
} cue_firing;

static void add_color(effect_palette *palette, uint32_t color)
{
    for (size_t i = 0; i < palette->count; i++)
        if (palette->colors[i] == color)
            return;
    if (palette->count < MOST_COLORS)
        palette->colors[palette->count++] = color;
}

/* One that varies is taken at a few of its draws. */
static void add_value(effect_palette *palette, const sr_value *value)
{
    for (uint32_t key = 0; key < (value->program ? MOST_COLORS : 1); key++) {
        const sr_vec color = sr_eval_at(value, (sr_instant){.key = sr_hash(key, 1)});
        const float parts[3] = {color.x, color.y, color.z};
        uint32_t packed = 0;
        for (int i = 0; i < 3; i++)
            packed = packed << 8 | (uint32_t)lroundf(fminf(fmaxf(parts[i], 0), 1) * 255);
        if (packed)
            add_color(palette, packed);
    }
}

/* A shell's params say what it looks like. Any other effect is as its first emitters are. */
static effect_palette palette_of(const sr_document *document)
{
    static const char *const params[] = {"color", "change_to"};
    const sr_key key = {"color", SR_COLOR, .when = SR_WHEN_DRAWN};
    effect_palette palette = {document};
    for (size_t i = 0; i < SR_COUNT(params); i++) {
        const sr_param *param = sr_find_param(&document->scope, params[i]);
        sr_value value = {0};
        if (param && sr_bind_key(&key, &value, param->value, NULL, "", &(sr_error){0}) && value.width == 3)
            add_value(&palette, &value);
    }
    for (size_t i = 0; !palette.count && i < document->effect.emitter_count; i++)
        add_value(&palette, &document->effect.emitters[i]->color);
    return palette;
}

static int by_document(const void *a, const void *b)
{
    return SR_COMPARE((uintptr_t)((const effect_palette *)a)->document,
                      (uintptr_t)((const effect_palette *)b)->document);
}

static const effect_palette *known_palette(void **known, const sr_document *document, sr_arena *arena)
{
    effect_palette palette = {document};
    effect_palette *const *found = tfind(&palette, known, by_document);
    if (!found) {
        palette = palette_of(document);
        found = sr_required(tsearch(sr_arena_copy(arena, &palette, sizeof palette), known, by_document));
    }
    return *found;
}

static json_t *firing_json(const sr_scene *scene, const cue_firing *firing, int index, sr_arena *arena)
{
    const sr_effect_instance *instance = firing->instance;
    const sr_cue *cue = instance->cue;
    const sr_document *document = sr_document_of(instance);
    const double length = sr_frame_seconds(&scene->facts, scene->facts.frames);
    const double at = sr_clock_when(scene->clock, sr_instance_when(instance, document->clock.start));
    const double breaks = sr_clock_when(scene->clock, sr_instance_when(instance, document->breaks_at));
    const double end = isfinite(firing->end) ? sr_clock_when(scene->clock, firing->end) : INFINITY;
    json_t *colors = sr_json_pack("[]");
    for (size_t i = 0; i < firing->palette.count; i++)
        sr_json_add(colors, NULL, sr_json_text(sr_arena_printf(arena, "#%06x", firing->palette.colors[i])));
    return sr_json_pack("{so so si so so so so so so so}", "cue", sr_json_count(index), "file",
                        sr_json_text(cue->where.file ? cue->where.file : ""), "line", cue->where.line, "label",
                        sr_json_text((cue->phrase ? cue->shell : cue->effect).node->text), "at",
                        sr_seconds_json(isfinite(at) ? at : length), "breaksAt",
                        document->breaks_at >= 0 && isfinite(breaks) ? sr_seconds_json(breaks) : json_null(), "end",
                        sr_seconds_json(fmax(isfinite(end) ? end : length, at)), "position",
                        sr_vector_json(instance->position), "direction",
                        sr_vector_json(sr_instance_vector(instance, (sr_vec){0, document->scope.pixels ? -1 : 1, 0})),
                        "colors", colors);
}

json_t *sr_cues_json(const sr_scene *scene, sr_arena *arena)
{
    SR_ARRAY(cue_firing) firings = {0};
    void *palettes = NULL;
    const sr_cue *latest = NULL;
    /* What an instance cues comes straight after it, and a shell's later parts repeat as its first did. */
    size_t first_repeat = 0, current = 0;
    for (size_t i = 1; i < scene->instances.count; i++) {
        const sr_effect_instance *instance = &scene->instances.items[i];
        const sr_cue *cue = sr_own_cue(scene, instance);
        if (cue && !cue->later_part) {
            current = firings.count;
            first_repeat = cue == latest ? first_repeat : current;
            SR_PUSH(firings, (cue_firing){instance, -INFINITY});
        } else if (cue) {
            current = cue == latest ? current + 1 : first_repeat;
        }
        latest = cue ? cue : latest;
        if (current >= firings.count)
            continue;
        cue_firing *firing = &firings.items[current];
        firing->end = fmax(firing->end, sr_instance_end(instance));
        const effect_palette *palette = known_palette(&palettes, sr_document_of(instance), arena);
        for (size_t color = 0; color < palette->count; color++)
            add_color(&firing->palette, palette->colors[color]);
    }
    const int *indices = sr_cue_indices(scene, arena);
    json_t *list = sr_json_pack("[]");
    for (const cue_firing *firing = firings.items; firing && firing < firings.items + firings.count; firing++)
        sr_json_add(list, NULL, firing_json(scene, firing, indices[firing->instance->cue - scene->top->cues], arena));
    tdestroy(palettes, sr_leave_to_arena);
    free(firings.items);
    return list;
}
