#include "load/loader.h"

#include "scene/param_cache.h"

#include <search.h>
#include <stdlib.h>

void sr_loader_warn(sr_loader *loader, const char *warning)
{
    for (size_t i = 0; warning && i < loader->warnings.count; i++)
        warning = strcmp(loader->warnings.items[i], warning) == 0 ? NULL : warning;
    if (warning)
        SR_PUSH(loader->warnings, warning);
}

void sr_loader_release(sr_loader *loader)
{
    tdestroy(loader->parsed_effects, sr_leave_to_arena);
    tdestroy(loader->compiled_effects, sr_leave_to_arena);
    tdestroy(loader->phrases, sr_leave_to_arena);
    if (loader->cache)
        sr_param_cache_release(loader->cache);
    sr_arena_free(&loader->scratch);
    free((void *)loader->effects.items);
    free(loader->warnings.items);
    free(loader->textured.items);
    free(loader->props.items);
}
