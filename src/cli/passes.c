#include "cli/passes.h"

#include "base/file.h"
#include "base/text.h"
#include "media/sink.h"

#include <string.h>

/* In the order of sr_aov, from its first pass. */
static const char *const names[] = {"emission", "depth", "motion", "normal", "six-way", NULL};

static bool add_pass(sr_arena *arena, const char *text, sr_texts *outputs, sr_aov *aovs, sr_error *error)
{
    const size_t length = strcspn(text, "=");
    const char *name = sr_arena_printf(arena, "%.*s", (int)length, text), *path = text + length + (text[length] != 0);
    sr_aov aov = SR_AOV_EMISSION;
    while (names[aov - 1] && strcasecmp(names[aov - 1], name) != 0)
        aov++;
    if (!names[aov - 1] || !*path)
        return sr_usage_error(error, "--pass takes NAME=PATH, as in depth=depth.exr, not \"%s\"; the names are %s",
                              text, sr_join_words(arena, names, ""));
    if (!sr_sink_takes_frames(path) || (sr_aov_is_six_way(aov) && strcmp(path, "-") == 0))
        return sr_usage_error(error, "\"%s\" cannot hold the pass %s; name an .exr, a .png, a sheet or a movie", path,
                              name);
    const char *extension = sr_path_extension(path);
    for (int map = 0; map < 1 + sr_aov_is_six_way(aov); map++) {
        aovs[outputs->count] = aov + map;
        outputs->items[outputs->count++] = !sr_aov_is_six_way(aov)
                                               ? path
                                               : sr_arena_printf(arena, "%.*s-%s%s", (int)(extension - path), path,
                                                                 map ? "negative" : "positive", extension);
    }
    return true;
}

bool sr_passes_add(sr_arena *arena, sr_arguments *arguments, sr_error *error)
{
    const sr_texts passes = arguments->passes, given = arguments->outputs;
    if (!passes.count)
        return true;
    const size_t most = given.count + 2 * passes.count;
    sr_aov *aovs = sr_arena_alloc(arena, most, sizeof *aovs);
    arguments->aovs = aovs;
    arguments->outputs.items = sr_arena_alloc(arena, most, sizeof(char *));
    memcpy((void *)arguments->outputs.items, (const void *)given.items, given.count * sizeof(char *));
    for (size_t i = 0; i < passes.count; i++)
        if (!add_pass(arena, passes.items[i], &arguments->outputs, aovs, error))
            return false;
    return true;
}
