#include "cli/commands/watch.h"

#include "base/file_log.h"
#include "cli/signals.h"
#include "media/protect.h"

#include <stdio.h>
#include <string.h>

static const sr_file_log *watched;

bool sr_watch_outdated(void)
{
    return watched && sr_file_log_is_stale(watched);
}

/* Polling by path, unlike inotify, sees through renames, links, new folders and a container's shared folders. */
static void await_save(sr_file_log *log)
{
    while (!sr_file_log_is_stale(log))
        if (!sr_signals_sleep())
            return;
    /* A save may take several steps, so wait for the files to hold still. */
    do
        sr_file_log_restamp(log);
    while (sr_signals_sleep() && sr_file_log_is_stale(log));
}

static bool run_round(sr_arena *arena, sr_watched_work *work, const sr_arguments *arguments,
                      sr_render_context *render_context, bool first, sr_error *error)
{
    sr_file_log *log = sr_file_log_open(arena);
    sr_arena *scratch = sr_arena_new();
    sr_error fault = {0};
    sr_protect_forget_all();
    watched = log;
    work(scratch, arguments, render_context, &fault);
    watched = NULL;
    sr_arena_free(&scratch);
    sr_file_log_close(log);

    size_t found = 0;
    sr_file_log_found(log, &found);
    /* No save can mend a mistake on the command line. */
    if (first && !found && fault.status != SR_OK) {
        *error = fault;
        return false;
    }
    if (fault.status != SR_OK)
        fprintf(stderr, "sparkreel: %s\n", fault.message);
    if (!arguments->quiet && !sr_signals_caught())
        fprintf(stderr, "watching %zu file%s; Ctrl-C stops\n", found, found == 1 ? "" : "s");
    await_save(log);
    return true;
}

bool sr_watch(sr_watched_work *work, const sr_arguments *arguments, sr_render_context *render_context, sr_error *error)
{
    if (strcmp(arguments->operand, "-") == 0)
        return sr_usage_error(error, "--watch reads the scene again, so it cannot come from standard input");
    sr_signals_catch_stops();
    bool ok = true;
    for (bool first = true; ok && !sr_signals_caught(); first = false) {
        sr_arena *arena = sr_arena_new();
        ok = run_round(arena, work, arguments, render_context, first, error);
        sr_arena_free(&arena);
    }
    return ok;
}
