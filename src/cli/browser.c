#include "cli/browser.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void remove_file(void *path)
{
    unlink(path);
}

static char *write_redirect(sr_arena *arena, const char *address)
{
    const char *runtime = getenv("XDG_RUNTIME_DIR");
    char *path = sr_arena_printf(arena, "%s/sparkreel-XXXXXX.html", runtime && *runtime == '/' ? runtime : P_tmpdir);
    const int file = mkostemps(path, strlen(".html"), O_CLOEXEC);
    if (file < 0)
        return NULL;
    sr_arena_adopt(arena, path, remove_file);
    const bool written = dprintf(file,
                                 "<!doctype html>\n<meta http-equiv=\"refresh\" content=\"0;url=%s\">\n"
                                 "<title>sparkreel</title>\n<a href=\"%s\">Open the composer</a>\n",
                                 address, address) > 0;
    return close(file) == 0 && written ? path : NULL;
}

/* In a session of its own and without our streams, so that the browser outlives Ctrl+C and holds no pipe open. */
static bool launch(char *file)
{
    posix_spawn_file_actions_t streams;
    posix_spawnattr_t attributes;
    sigset_t all;
    sigfillset(&all);
    posix_spawn_file_actions_init(&streams);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        posix_spawn_file_actions_addopen(&streams, stream, "/dev/null", O_RDWR, 0);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF);
    char opener[] = "xdg-open";
    pid_t child = 0;
    const int failure = posix_spawnp(&child, opener, &streams, &attributes, (char *[]){opener, file, NULL}, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&streams);
    return !failure;
}

static bool is_set(const char *variable)
{
    const char *value = getenv(variable);
    return value && *value;
}

void sr_browser_open(sr_arena *arena, const char *address)
{
    /* With no desktop, xdg-open would start a browser for terminals. */
    char *file = is_set("DISPLAY") || is_set("WAYLAND_DISPLAY") ? write_redirect(arena, address) : NULL;
    if (!file || !launch(file))
        fputs("Open that address in a browser. From another machine, forward its port with ssh -L.\n", stderr);
}
