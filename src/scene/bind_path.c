/* The binder's paths, names and messages. */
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

const char *sr_binder_name(sr_binder binder, const char *name)
{
    return join(binder.scratch, (const char *[]){"\"", name, binder.what ? "\" of " : "\"", binder.what, NULL});
}

sr_binder sr_binder_below(sr_binder binder, const char *step)
{
    binder.path = binder.path[0] ? join(binder.scratch, (const char *[]){binder.path, ".", step, NULL}) : step;
    return binder;
}

sr_binder sr_binder_inside(sr_binder binder, const char *name, const sr_node *node)
{
    binder.what = sr_binder_name(binder, name);
    if (node)
        binder.where = node->key ? node->key_where : node->where;
    return binder;
}

const char *sr_offer(sr_binder binder, sr_suggestion *suggestion, const char *options, const char *name)
{
    sr_suggest(suggestion, name);
    return options ? join(binder.scratch, (const char *[]){options, ", ", name, NULL}) : name;
}

bool sr_refuse_unknown(sr_binder binder, sr_where where, const char *noun, sr_suggestion *suggestion,
                       const char *options)
{
    const bool lists = !suggestion->best && options;
    return SR_REFUSE(binder, where, "unknown %s \"%.80s\"%s%s%s%s", noun, suggestion->typed, binder.what ? " in " : "",
                     binder.what ? binder.what : "", lists ? "; expected one of: " : sr_suggestion_hint(suggestion),
                     lists ? options : "");
}
