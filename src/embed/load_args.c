#include "embed/load_args.h"

#include <string.h>

static bool same_key(const char *assignment, const char *other)
{
    return strncmp(assignment, other, strcspn(assignment, "=") + 1) == 0;
}

/* A later set may need this one to have come first, as emitters.new.rate needs emitters.new. */
static bool is_built_on(const sr_scene_options *options, size_t index)
{
    const size_t length = strcspn(options->sets[index], "=");
    for (size_t later = index + 1; later < options->set_count; later++)
        if (strncmp(options->sets[later], options->sets[index], length) == 0 && options->sets[later][length] == '.')
            return true;
    return false;
}

sr_load_args sr_load_args_copy(const sr_load_args *args, const char *assignment)
{
    sr_arena *arena = sr_arena_new();
    const sr_scene_options *old = &args->options;
    const char **sets = sr_arena_alloc(arena, old->set_count + 1, sizeof *sets);
    size_t count = 0;
    for (size_t i = 0; i < old->set_count; i++)
        if (!assignment || !same_key(assignment, old->sets[i]) || is_built_on(old, i))
            sets[count++] = sr_arena_text(arena, old->sets[i]);
    if (assignment)
        sets[count++] = sr_arena_text(arena, assignment);
    return (sr_load_args){
        arena,
        sr_arena_text(arena, args->source),
        {.size = sr_arena_text(arena, old->size),
         .background = sr_arena_text(arena, old->background),
         .zoom = sr_arena_text(arena, old->zoom),
         .texture = sr_arena_text(arena, old->texture),
         .cache = sr_arena_text(arena, old->cache),
         .sets = sets,
         .set_count = count,
         .text = {old->text.data ? sr_arena_copy(arena, old->text.data, old->text.size) : NULL, old->text.size}}};
}
