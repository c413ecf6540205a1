#include "edit/worker/worker.h"

#include "asset/music/reader.h"
#include "base/printout.h"
#include "edit/worker/frame.h"
#include "edit/worker/process.h"
#include "edit/worker/sound.h"
#include "edit/worker/state.h"
#include "edit/worker/thumbnail.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

enum { THREADS_ARGUMENT = 2, NICENESS_ARGUMENT, CACHE_ARGUMENT, ARGUMENTS };

/* What a scene reads, even one with an error, as far as it gets. */
static bool list_inputs(sr_request *request, sr_error *error)
{
    sr_scene_source source;
    if (!sr_scene_source_read(request, &source, error))
        return false;
    source.options.unframed = true;
    const sr_file_log *log = sr_file_log_open(request->arena);
    sr_worker_load(request->state, &source, &(sr_error){0});
    sr_file_log_close(log);
    size_t count = 0;
    const char *const *paths = sr_file_log_found(log, &count);
    sr_printout list;
    FILE *file = sr_printout_open(&list);
    for (size_t i = 0; i < count; i++)
        fprintf(file, "%s%c", sr_path_resolve(request->arena, paths[i]), '\0');
    request->bytes = sr_printout_close(&list, request->arena);
    return true;
}

static bool (*const jobs[SR_JOB_KINDS])(sr_request *request, sr_error *error) = {
    [SR_JOB_FRAME] = sr_answer_frame,         [SR_JOB_MUSIC] = sr_answer_music, [SR_JOB_SOUND] = sr_answer_sound,
    [SR_JOB_THUMBNAIL] = sr_answer_thumbnail, [SR_JOB_INPUTS] = list_inputs,
};

static bool answer_next(const sr_edit_session *session, sr_worker_state *worker)
{
    sr_request request = {session, worker, sr_arena_new()};
    sr_job_kind job = 0;
    sr_bytes text = {0};
    bool connected =
        sr_channel_receive(SR_WORKER_SOCKET, &job, sizeof job, request.arena, &text) && (unsigned)job < SR_JOB_KINDS;
    if (connected) {
        json_t *body = sr_required(json_loadb((const char *)text.data, text.size, JSON_ALLOW_NUL, NULL));
        request.body = body;
        sr_job_outcome outcome = {0};
        if (jobs[job](&request, &outcome.error))
            outcome.error.status = SR_OK;
        outcome.status = request.status;
        connected = sr_channel_send(SR_WORKER_SOCKET, &outcome, sizeof outcome, request.bytes);
        json_decref(body);
    }
    sr_arena_free(&request.arena);
    return connected;
}

/* The kernel's own signal for a parent's death would come when the request's thread ended. */
static void *die_with_server(void *unused)
{
    while (poll(&(struct pollfd){SR_WORKER_SOCKET, POLLRDHUP}, 1, -1) < 0 && errno == EINTR)
        continue;
    kill(-getpid(), SIGKILL);
    return unused;
}

bool sr_is_edit_worker(int argc, char **argv)
{
    return argc == ARGUMENTS && strcmp(argv[1], SR_WORKER_OPTION) == 0;
}

void sr_edit_worker_serve(char **argv)
{
    prctl(PR_SET_NAME, "sparkreel"); /* or it would be listed as "exe" */
    const int niceness = (int)strtol(argv[NICENESS_ARGUMENT], NULL, 10);
    if (niceness)
        setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + niceness);
    const sr_edit_session session = {.cache = *argv[CACHE_ARGUMENT] ? argv[CACHE_ARGUMENT] : NULL,
                                     .threads = (int)strtol(argv[THREADS_ARGUMENT], NULL, 10)};
    sr_spectrogram_keep_latest();
    pthread_t watcher;
    if (pthread_create(&watcher, NULL, die_with_server, NULL) == 0)
        pthread_detach(watcher);
    sr_worker_state worker = {sr_render_context_new(SR_GL_SOFTWARE, sr_max_int(session.threads, 1))};
    while (answer_next(&session, &worker))
        continue;
    sr_worker_unload(&worker);
    sr_render_context_free(&worker.context);
}
