/* What to say of a --set whose name is neither a param nor a key. It is most often a guess at what an option does. */
#include "base/text.h"
#include "load/loader.h"
#include "scene/bind.h"

enum { MOST_PARAMS_NAMED = 30 };

static const struct {
    const char *advice, *guesses[8];
} options[] = {
    {"--speed N plays any effect faster or slower", {"speed", "slow", "fast", "tempo", "pace", "slowmo"}},
    {"--scale N draws any effect larger or smaller", {"scale", "zoom", "big", "radius"}},
    {"-s WIDTHxHEIGHT sets the frame's size, and --scale N the effect's", {"width", "height", "resolution"}},
    {"--place X,Y moves any effect", {"place", "position", "pos", "x", "y", "offset", "center", "centre"}},
    {"--hue DEGREES turns any effect's colours", {"hue", "color", "colour", "tint", "colors", "colours"}},
    {"--start SECONDS delays any effect", {"start", "delay", "at", "begin"}},
    {"-D post.exposure=STOPS brightens or dims any effect", {"exposure", "brightness", "intensity"}},
};

static const char *advice_for(const char *name)
{
    for (size_t i = 0; i < SR_COUNT(options); i++)
        for (size_t k = 0; k < SR_COUNT(options[i].guesses) && options[i].guesses[k]; k++)
            if (sr_same_name(name, options[i].guesses[k]))
                return options[i].advice;
    return NULL;
}

/* It is given beside any real name that is as near: "sped" may be "speed" or "seed". */
static const char *advice_for_typo(sr_suggestion real)
{
    sr_suggestion guess = {.typed = real.typed};
    for (size_t i = 0; i < SR_COUNT(options); i++)
        sr_suggest(&guess, options[i].guesses[0]);
    return guess.best && (!real.best || guess.distance <= real.distance) ? advice_for(guess.best) : NULL;
}

static bool refuse(sr_arena *arena, const sr_node *entry, const sr_node *params, sr_error *error)
{
    const char *advice = advice_for(entry->key), *own = NULL;
    sr_suggestion suggestion = {.typed = entry->key};
    for (const sr_key *key = sr_scene_keys; !advice && key->name; key++)
        sr_suggest(&suggestion, key->name);
    for (size_t i = 0; params && params->kind == SR_MAP && i < params->count; i++) {
        sr_suggest(&suggestion, params->items[i]->key);
        if (i <= MOST_PARAMS_NAMED)
            own = sr_arena_printf(arena, "%s%s%.40s", own ? own : "", own ? ", " : "",
                                  i < MOST_PARAMS_NAMED ? params->items[i]->key : "...");
    }
    advice = advice ? advice : advice_for_typo(suggestion);
    return sr_fail(error, SR_BAD_INPUT, entry->key_where, "unknown key \"%.80s\"%s%s%s%s %s%s", entry->key,
                   advice ? "; " : "", advice ? advice : "", sr_suggestion_hint(&suggestion),
                   suggestion.best ? "" : ".", own ? "This scene's params are: " : "This scene has no params",
                   own ? own : "");
}

bool sr_refuse_unknown_set(sr_arena *arena, const sr_node *root, sr_error *error)
{
    for (size_t i = 0; root->kind == SR_MAP && i < root->count; i++) {
        const sr_node *entry = root->items[i];
        const char *from = entry->key_where.file;
        if (from && strncmp(from, "--set ", strlen("--set ")) == 0 && !sr_find_key(sr_scene_keys, entry->key))
            return sr_node_get(sr_node_get(root, "locals"), entry->key)
                       ? sr_refuse_local(entry->key, entry->key_where, error)
                       : refuse(arena, entry, sr_node_get(root, "params"), error);
    }
    return true;
}
