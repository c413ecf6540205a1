#include "check/baseline/name.h"

#include "base/file.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *append_names(sr_arena *arena, const char *key, const char *path)
{
    char *rest = sr_arena_printf(arena, "%s", path);
    for (const char *name; (name = strsep(&rest, "/"));) {
        if (strcmp(name, "..") == 0)
            key = sr_arena_printf(arena, "%s/@up", key);
        else if (*name && strcmp(name, ".") != 0)
            key = sr_arena_printf(arena, "%s/%s%s", key, *name == '@' ? "@" : "", name);
    }
    return key;
}

/* Both paths are absolute and hold no link. */
static const char *from_folder(sr_arena *arena, const char *here, const char *folder, bool may_climb)
{
    size_t shared = 0;
    for (size_t i = 0; here[i] && here[i] == folder[i]; i++)
        if (here[i] == '/')
            shared = i + 1;
    if (here[shared] && !may_climb)
        return append_names(arena, "/@root", folder);
    const char *key = "";
    for (const char *rest = here + shared; *rest; rest++)
        if (*rest == '/')
            key = append_names(arena, key, "..");
    return append_names(arena, key, folder + shared);
}

const char *sr_baseline_name_of(sr_arena *arena, const char *path)
{
    /* Links are followed only where the spelling alone cannot tell, since where they lead varies between machines. */
    const bool absolute = *path == '/', plain = !absolute && !strstr(path, "../");
    char here[PATH_MAX], folder[PATH_MAX];
    if (plain || !getcwd(here, sizeof here) || !realpath(sr_path_beside(arena, path, "."), folder))
        return append_names(arena, absolute ? "/@root" : "", path) + 1;
    const char *key = from_folder(arena, sr_arena_printf(arena, "%s/", here[1] ? here : ""),
                                  sr_arena_printf(arena, "%s/", folder), !absolute);
    return append_names(arena, key, strrchr(path, '/')) + 1;
}
