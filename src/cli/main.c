#include "cli/arguments.h"
#include "cli/command.h"
#include "cli/faults.h"
#include "cli/heap.h"
#include "cli/help/usage.h"
#include "cli/memory_failure.h"
#include "cli/signals.h"
#include "edit/worker/confinement.h"
#include "edit/worker/worker.h"

#include <errno.h>
#include <fcntl.h>
#include <libavutil/log.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* Or the next file to be opened would take a closed stream's number, and receive its messages. A descriptor that is
 * only a path fails every read and write as a closed one does. */
static void occupy_closed_streams(void)
{
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            open("/", O_PATH);
}

static bool run(sr_arena *arena, int argc, char **argv, sr_error *error)
{
    if (!sr_confinement_obey(&argc, &argv, error))
        return false;
    if (sr_is_edit_worker(argc, argv)) {
        sr_heap_tune();
        sr_edit_worker_serve(argv);
        return true;
    }
    sr_arguments arguments;
    if (!sr_arguments_parse(arena, argc, argv, &arguments, error))
        return false;
    if (arguments.help)
        sr_print_usage(arena, arguments.command);
    else if (arguments.version)
        puts("sparkreel " SR_VERSION);
    else if (!arguments.command->run(arena, &arguments, error))
        return false;
    if (fflush(stdout) != 0 || ferror(stdout))
        return sr_fail(error, SR_SYSTEM_FAILURE, SR_NOWHERE, "cannot write to standard output: %s", strerror(errno));
    return true;
}

int main(int argc, char **argv)
{
    occupy_closed_streams();
    sr_signals_ignore_write_failures();
    sr_exit_when_out_of_memory();
    sr_faults_warn();
    av_log_set_level(AV_LOG_QUIET);
    sr_arena *arena = sr_arena_new();
    sr_error error = {0};
    const bool done = run(arena, argc, argv, &error);
    sr_arena_free(&arena);
    sr_signals_raise_caught();
    if (done)
        return error.status == SR_DIFFERENT ? SR_DIFFERENT : SR_OK;
    fprintf(stderr, "sparkreel: %s\n", error.message);
    return (int)error.status;
}
