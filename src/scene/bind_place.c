/* Paths, names and messages for the binder. */
#include "scene/bind.h"

#include <string.h>

/* Every key of every emitter passes through here, which is too often for printf. */
static const char *join(sr_arena *arena, const char *const *parts)
{
    size_t length = 0;
    for (const char *const *part = parts; *part; part++)
        length += strlen(*part);
    char *text = sr_arena_alloc(arena, length + 1, 1), *end = text;
    for (const char *const *part = parts; *part; part++)
        end = stpcpy(end, *part);
    return text;
}

const char *sr_place_name(sr_place place, const char *name)
{
    return join(place.scratch, (const char *[]){"\"", name, place.what ? "\" of " : "\"", place.what, NULL});
}

sr_place sr_place_below(sr_place place, const char *step)
{
    place.path = place.path[0] ? join(place.scratch, (const char *[]){place.path, ".", step, NULL}) : step;
    return place;
}

sr_place sr_place_inside(sr_place place, const char *name, const sr_node *node)
{
    place.what = sr_place_name(place, name);
    if (node)
        place.where = node->key ? node->key_where : node->where;
    return place;
}

const char *sr_offer(sr_place place, sr_suggestion *suggestion, const char *options, const char *name)
{
    sr_suggest(suggestion, name);
    return options ? join(place.scratch, (const char *[]){options, ", ", name, NULL}) : name;
}

bool sr_refuse_unknown(sr_place place, sr_where where, const char *noun, sr_suggestion *suggestion, const char *options)
{
    const bool lists = !suggestion->best && options;
    return SR_REFUSE(place, where, "unknown %s \"%.80s\"%s%s%s%s", noun, suggestion->typed, place.what ? " in " : "",
                     place.what ? place.what : "", lists ? "; expected one of: " : sr_suggestion_hint(suggestion),
                     lists ? options : "");
}
