/* Exports, one at a time. A thread starts `render` and follows its progress. */
#include "base/sequence.h"
#include "edit/export_command.h"
#include "edit/routes.h"
#include "edit/subcommand.h"
#include "media/sink.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The second signal ends a render that is stuck, but leaves its hidden file for the next one to clear. */
enum { SECONDS_BETWEEN_SIGNALS = 10 };

typedef enum { EXPORT_IDLE, EXPORT_RUNNING, EXPORT_DONE, EXPORT_FAILED, EXPORT_CANCELLED } export_phase;
static const char *const phase_names[] = {"idle", "running", "done", "failed", "cancelled"};

typedef struct {
    sr_arena *arena;
    sr_export_command command;
    pthread_t thread;
    export_phase phase;
    pid_t child; /* 0 unless it may be signalled */
    bool cancelled;
    json_int_t done, frames;
    const char *message;
} export_job;

typedef struct {
    const sr_edit_session *session;
    pthread_mutex_t mutex;
    pthread_cond_t ended;
    bool closing;
    export_job job;
} exporter;

static void follow(exporter *self, FILE *events)
{
    char *line = NULL;
    for (size_t room = 0; getline(&line, &room, events) > 0;) {
        json_t *event = json_loads(line, 0, NULL);
        pthread_mutex_lock(&self->mutex);
        json_unpack(event, "{sI sI}", "frames_done", &self->job.done, "frames", &self->job.frames);
        pthread_mutex_unlock(&self->mutex);
        json_decref(event);
    }
    free(line);
}

static void *run_job(void *state)
{
    exporter *self = state;
    export_job *job = &self->job;
    sr_subcommand child;
    sr_error error = {0};
    pthread_mutex_lock(&self->mutex);
    bool ok = !job->cancelled && sr_subcommand_start(job->command.words, ".", &child, &error);
    if (ok) {
        job->child = child.id;
        pthread_mutex_unlock(&self->mutex);
        follow(self, child.output);
        pthread_mutex_lock(&self->mutex);
        job->child = 0;
        ok = sr_subcommand_finish(job->arena, &child, &job->message);
    } else {
        job->message = sr_arena_text(job->arena, error.message);
    }
    job->phase = ok ? EXPORT_DONE : job->cancelled ? EXPORT_CANCELLED : EXPORT_FAILED;
    if (job->phase == EXPORT_CANCELLED)
        job->message = "";
    pthread_cond_broadcast(&self->ended);
    pthread_mutex_unlock(&self->mutex);
    return NULL;
}

/* These four are called with the mutex held. */

static void cancel_job(exporter *self)
{
    /* Another request may have started the next one by the time that this wakes. */
    self->job.cancelled = true;
    while (self->job.phase == EXPORT_RUNNING && self->job.cancelled) {
        if (self->job.child)
            kill(self->job.child, SIGTERM);
        pthread_cond_timedwait(&self->ended, &self->mutex, &(struct timespec){time(NULL) + SECONDS_BETWEEN_SIGNALS});
    }
}

static void forget_job(export_job *job)
{
    if (job->phase != EXPORT_IDLE)
        pthread_join(job->thread, NULL);
    sr_arena_free(&job->arena);
    *job = (export_job){0};
}

static bool start_job(exporter *self, sr_request *request, sr_error *error)
{
    if (self->job.phase == EXPORT_RUNNING || self->closing) {
        request->status = SR_HTTP_CONFLICT;
        return sr_fail(error, SR_BAD_INPUT, SR_NOWHERE, "another export is still running");
    }
    export_job *job = &self->job;
    forget_job(job);
    job->arena = sr_arena_new();
    struct stat saved;
    if (!sr_export_command_read(request, job->arena, &job->command, error) ||
        !sr_file_examine(job->command.scene, &saved, SR_NOWHERE, error))
        return false;
    const int failure = pthread_create(&job->thread, NULL, run_job, self);
    if (failure)
        return sr_fail(error, SR_SYSTEM_FAILURE, SR_NOWHERE, "cannot start the export: %s", strerror(failure));
    job->phase = EXPORT_RUNNING;
    return true;
}

static json_t *state_of(const export_job *job)
{
    return sr_json_pack("{ss so sI sI so}", "state", phase_names[job->phase], "command",
                        sr_json_text(job->phase == EXPORT_IDLE ? "" : job->command.shown), "done", job->done, "frames",
                        job->frames, "message", sr_json_text(job->message ? job->message : ""));
}

static bool answer_state(sr_request *request, sr_error *error)
{
    (void)error;
    exporter *self = request->state;
    pthread_mutex_lock(&self->mutex);
    request->json = state_of(&self->job);
    pthread_mutex_unlock(&self->mutex);
    return true;
}

static bool answer_start(sr_request *request, sr_error *error)
{
    exporter *self = request->state;
    pthread_mutex_lock(&self->mutex);
    const bool started = start_job(self, request, error);
    request->json = state_of(&self->job);
    pthread_mutex_unlock(&self->mutex);
    return started;
}

static bool answer_cancel(sr_request *request, sr_error *error)
{
    exporter *self = request->state;
    pthread_mutex_lock(&self->mutex);
    cancel_job(self);
    pthread_mutex_unlock(&self->mutex);
    return answer_state(request, error);
}

static bool output_exists(sr_arena *arena, const char *output)
{
    size_t frames = 0;
    if (sr_is_sequence(output))
        sr_sequence_list(arena, output, &frames);
    return frames > 0 || access(output, F_OK) == 0;
}

static bool answer_command(sr_request *request, sr_error *error)
{
    sr_export_command command;
    if (!sr_export_command_read(request, request->arena, &command, error))
        return false;
    request->json = sr_json_pack("{so sb}", "command", sr_json_text(command.shown), "exists",
                                 output_exists(request->arena, command.output));
    return true;
}

static bool answer_options(sr_request *request, sr_error *error)
{
    (void)error;
    json_t *extensions = sr_json_pack("[]"), *options = sr_json_pack("[]");
    for (size_t i = 0; sr_sink_extension(i); i++)
        sr_json_add(extensions, NULL, sr_json_text(sr_sink_extension(i)));
    for (const sr_export_option *option = request->session->export_options; option->name; option++) {
        json_t *offers = sr_json_pack("[]");
        for (char *rest = sr_arena_text(request->arena, option->offers), *word; (word = strsep(&rest, " ")) && *word;)
            sr_json_add(offers, NULL, sr_json_text(word));
        sr_json_add(options, NULL,
                    sr_json_pack("{ss ss ss? so}", "name", option->name, "help", option->help, "value", option->value,
                                 "offers", offers));
    }
    request->json = sr_json_pack("{so so}", "extensions", extensions, "options", options);
    return true;
}

static void *start(const sr_edit_session *session)
{
    exporter *self = sr_alloc(1, sizeof *self);
    *self = (exporter){session, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};
    return self;
}

static void interrupt(void *state)
{
    exporter *self = state;
    pthread_mutex_lock(&self->mutex);
    self->closing = true;
    cancel_job(self);
    pthread_mutex_unlock(&self->mutex);
}

static void stop(void *state)
{
    exporter *self = state;
    forget_job(&self->job);
    free(self);
}

static const sr_route routes[] = {
    {"export-options", answer_options}, {"export-command", answer_command}, {"start-export", answer_start},
    {"export-state", answer_state},     {"cancel-export", answer_cancel},   {0},
};

const sr_route_group sr_export_routes = {routes, start, interrupt, stop};
