#include "load/builtin.h"

#include <string.h>

const sr_builtin *sr_builtin_find(const char *name)
{
    for (const sr_builtin *builtin = sr_builtins; builtin->name; builtin++)
        if (strcmp(builtin->name, name) == 0)
            return builtin;
    return NULL;
}
