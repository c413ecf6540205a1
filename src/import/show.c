/* A cue sheet as a tree: its cues alone, or as a whole scene in the built-in `night`, framed to hold them. */
#include "import/cue_sheet.h"
#include "import/import.h"

#include <math.h>
#include <string.h>

static const double USUAL_INCHES = 3;

const char *const sr_show_framing[] = {"center", "width", "height", "depth", "distance", NULL};

typedef struct {
    double low[3], high[3];
} show_bounds;

static bool recognises(sr_bytes bytes)
{
    sr_arena *scratch = sr_arena_new();
    const sr_sheet start = sr_sheet_peek(scratch, bytes);
    const bool found = sr_cue_sheet_recognises(&start);
    sr_arena_free(&scratch);
    return found;
}

static void include(show_bounds *all, int axis, double middle, double reach)
{
    all->low[axis] = fmin(all->low[axis], middle - reach);
    all->high[axis] = fmax(all->high[axis], middle + reach);
}

/* By the trade's proportions: a 3" shell breaks at 125 m and opens 65 m wide, and a 6.7" one 220 m and 190 m. */
static show_bounds bounds_of(sr_show_cues cues, const sr_vocabulary *vocabulary)
{
    show_bounds all = {{INFINITY, 0, INFINITY}, {-INFINITY, 0, -INFINITY}};
    for (const sr_show_cue *cue = cues.items; cue < cues.items + cues.count; cue++) {
        const double stated = cue->inches > 0 ? cue->inches : sr_phrase_caliber(vocabulary, cue->shell);
        const double inches = stated > 0 ? stated : USUAL_INCHES;
        const double climb = 48 + 25.7 * inches, radius = fmax(17 * inches - 18, 20);
        const double lean = cue->angle * M_PI / 180;
        /* A cake fans out by itself. */
        include(&all, 0, cue->position[0], climb * 0.4);
        include(&all, 0, cue->position[0] + climb * sin(lean), radius);
        include(&all, 1, cue->position[1], 0);
        include(&all, 1, cue->position[1] + fmax(climb * cos(lean), 0) + radius, 0);
        include(&all, 2, cue->position[2], 0);
    }
    return all;
}

static bool is_framing(const char *key)
{
    for (const char *const *name = sr_show_framing; *name; name++)
        if (strcmp(*name, key) == 0)
            return true;
    return false;
}

static void add_setting(sr_arena *arena, sr_node *root, sr_show_cues cues, const sr_vocabulary *vocabulary)
{
    const show_bounds all = bounds_of(cues, vocabulary);
    /* The nearest mortars decide what fits, and the farthest where the shore may begin. */
    const double center[3] = {round((all.low[0] + all.high[0]) / 2), all.low[1], all.high[2]};
    sr_node_add(arena, root, "extends", sr_node_scalar(arena, "night", root->where));
    sr_node *params = sr_node_add(arena, root, "params", sr_node_new(arena, SR_MAP, root->where));
    sr_node_add_numbers(arena, params, "center", center, 3);
    sr_node_add_numbers(arena, params, "width", &(double){ceil(all.high[0] - all.low[0])}, 1);
    sr_node_add_numbers(arena, params, "height", &(double){ceil(all.high[1] - all.low[1])}, 1);
    sr_node_add_numbers(arena, params, "depth", &(double){ceil(all.high[2] - all.low[2])}, 1);
    sr_node_add(arena, root, "description", sr_node_scalar(arena, "A firework show from a cue sheet", root->where));
    sr_node_add(arena, root, "duration", sr_node_scalar(arena, "auto", root->where));
    for (size_t row = 0; row < cues.settings->count; row++)
        for (size_t i = 0; i < cues.settings->items[row]->count; i++) {
            sr_node *setting = cues.settings->items[row]->items[i];
            sr_node_put(arena, is_framing(setting->key) ? params : root, setting->key, setting);
        }
}

/* The list that `cues` would hold. Paths in it are relative to `base`. */
static sr_node *cue_list(sr_arena *arena, sr_show_cues cues, const char *base)
{
    sr_node *list = sr_node_new(arena, SR_LIST, cues.items->where);
    for (const sr_show_cue *cue = cues.items; cue < cues.items + cues.count; cue++) {
        sr_node *map = sr_node_add(arena, list, NULL, sr_node_new(arena, SR_MAP, cue->where));
        sr_node_add_numbers(arena, map, cue->at_burst ? "burst_at" : "at", &cue->seconds, 1);
        sr_node *name = sr_node_scalar(arena, *cue->shell ? cue->shell : cue->effect, cue->where);
        sr_node_add(arena, map, *cue->shell ? "shell" : "effect", name)->base = base;
        sr_node_add_numbers(arena, map, "position", cue->position, 3);
        if (cue->angle != 0)
            sr_node_add_numbers(arena, map, "rotation", (double[]){0, 0, -cue->angle}, 3);
        sr_node *set = NULL;
        if (cue->set || cue->inches != 0)
            set = sr_node_add(arena, map, "set",
                              cue->set ? sr_node_copy(arena, cue->set) : sr_node_new(arena, SR_MAP, cue->where));
        if (cue->inches != 0 && !sr_node_get(set, "caliber"))
            sr_node_add_numbers(arena, set, "caliber", &(double){round(cue->inches * 1000) / 1000}, 1);
        if (cue->duration != 0)
            sr_node_add_numbers(arena, map, "duration", &cue->duration, 1);
    }
    return list;
}

static sr_node *read_show(sr_arena *arena, sr_bytes bytes, const char *file, const sr_import_options *options,
                          sr_error *error)
{
    const sr_sheet *sheet = sr_sheet_read(arena, bytes, file, SR_NOWHERE, error);
    sr_show_cues cues = {0};
    const sr_vocabulary *vocabulary = sr_vocabulary_read(arena, options->vocabulary, error);
    if (!sheet || !vocabulary || !sr_cue_sheet_read(arena, sheet, vocabulary, options->positions, &cues, error))
        return NULL;
    if (options->warning)
        *options->warning = cues.warning;
    sr_node *root = sr_node_new(arena, SR_MAP, (sr_where){file});
    if (!options->cued)
        add_setting(arena, root, cues, vocabulary);
    sr_node_put(arena, root, "cues", cue_list(arena, cues, file));
    return root;
}

const sr_import_format sr_format_show = {recognises, read_show};

sr_node *sr_import_cues(sr_arena *arena, sr_store *store, const sr_node *name, sr_bytes words,
                        const sr_positions *positions, const char **warning, sr_error *error)
{
    const sr_sheet *sheet = sr_store_sheet(store, sr_node_path(arena, name), name->where, error);
    sr_show_cues cues = {0};
    const sr_vocabulary *vocabulary = sr_vocabulary_read(arena, words, error);
    if (!sheet || !vocabulary || !sr_cue_sheet_read(arena, sheet, vocabulary, positions, &cues, error))
        return NULL;
    *warning = cues.warning;
    return cue_list(arena, cues, sheet->path);
}
