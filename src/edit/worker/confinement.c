#include "edit/worker/confinement.h"

#include "base/confine.h"
#include "edit/worker/process.h"
#include "media/output.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define OPTION "--confined-by="

enum { SECONDS_TO_LOAD = 20, MOST_LIST_BYTES = 256 << 20 };

static char option[64];

/* Each with a NUL after it. A scene that crashes or hangs while it loads gets none. */
static sr_bytes list_inputs(const sr_edit_session *session, sr_arena *arena)
{
    const char *source = session->path ? session->path : session->builtin;
    sr_worker_process worker = {0};
    if (!source || !sr_worker_process_start(&worker, &(sr_worker_setup){session}, &(sr_error){0}))
        return (sr_bytes){0};
    json_t *body =
        sr_json_pack("{so so}", "path", sr_json_text(source), "sets", sr_json_texts(session->sets, session->set_count));
    sr_bytes list = {0};
    if (!sr_worker_process_ask(&worker, SR_JOB_INPUTS, body, SECONDS_TO_LOAD, arena, &(sr_job_outcome){0}, &list))
        list = (sr_bytes){0};
    json_decref(body);
    sr_worker_process_end(&worker);
    return list;
}

/* The list is a file in the server's memory, since the frames of a sequence would be too many for a command line. If
 * it cannot be made, the option names no file, and whatever is given it refuses to run. */
void sr_confinement_prepare(const sr_edit_session *session)
{
    sr_arena *arena = sr_arena_new();
    const int list = memfd_create("confinement", MFD_CLOEXEC);
    const bool written =
        sr_write_all(list, (sr_bytes){(const uint8_t *)session->folder, strlen(session->folder) + 1}) &&
        sr_write_all(list, list_inputs(session, arena));
    snprintf(option, sizeof option, OPTION "/proc/%d/fd/%d", (int)getpid(), written ? list : -1);
    sr_arena_free(&arena);
}

const char *sr_confinement_option(void)
{
    return option;
}

bool sr_confinement_obey(int *argc, char ***argv, sr_error *error)
{
    static sr_arena *volatile arena; /* lasts as long as the process, and stays in sight of leak checkers */
    char **arguments = *argv;
    if (*argc < 2 || strncmp(arguments[1], OPTION, strlen(OPTION)) != 0)
        return true;
    arena = sr_arena_new();
    sr_bytes list = {0};
    if (!sr_file_read(arena, arguments[1] + strlen(OPTION), MOST_LIST_BYTES, SR_NOWHERE, &list, error))
        return false;
    sr_confine((const char *)list.data, list.size);
    arguments[1] = arguments[0];
    ++*argv;
    --*argc;
    return true;
}
