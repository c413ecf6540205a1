#include "edit/worker/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* Returns an errno. The worker leads its own group, so that killing it ends its children, and Ctrl+C spares it. */
static int spawn(pid_t *id, const char *const *arguments, int socket)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, socket, SR_WORKER_SOCKET);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addclosefrom_np(&actions, SR_WORKER_SOCKET + 1);
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETPGROUP);
    const int failure = posix_spawn(id, "/proc/self/exe", &actions, &attributes, (char *const *)arguments, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

bool sr_worker_process_start(sr_worker_process *process, const sr_worker_setup *setup, sr_error *error)
{
    char threads[16], niceness[16];
    snprintf(threads, sizeof threads, "%d", setup->session->threads);
    snprintf(niceness, sizeof niceness, "%d", setup->niceness);
    const char *cache = setup->session->cache ? setup->session->cache : "";
    const char *arguments[] = {"sparkreel", setup->confinement, SR_WORKER_OPTION, threads, niceness, cache, NULL};
    if (!setup->confinement)
        arguments[1] = arguments[0];
    int ends[2];
    int failure = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0 ? 0 : errno;
    if (!failure) {
        failure = spawn(&process->id, arguments + !setup->confinement, ends[1]);
        close(ends[1]);
        process->socket = ends[0];
        if (!failure)
            return true;
        close(ends[0]);
    }
    *process = (sr_worker_process){0};
    return sr_fail(error, SR_SYSTEM_FAILURE, SR_NOWHERE, "cannot start the renderer: %s", strerror(failure));
}

static bool has_spoken(const sr_worker_process *process, int milliseconds)
{
    struct pollfd socket = {process->socket, POLLIN};
    int ready = 0;
    while ((ready = poll(&socket, 1, milliseconds)) < 0 && errno == EINTR)
        continue;
    return ready != 0;
}

bool sr_worker_process_is_gone(const sr_worker_process *process)
{
    return has_spoken(process, 0);
}

bool sr_worker_process_ask(const sr_worker_process *process, sr_job_kind job, const json_t *body, int patience,
                           sr_arena *arena, sr_job_outcome *outcome, sr_bytes *answer)
{
    char *text = sr_required(json_dumps(body, JSON_COMPACT));
    const bool sent = sr_channel_send(process->socket, &job, sizeof job, (sr_bytes){(uint8_t *)text, strlen(text)});
    free(text);
    return sent && has_spoken(process, patience ? patience * 1000 : -1) &&
           sr_channel_receive(process->socket, outcome, sizeof *outcome, arena, answer);
}

void sr_worker_process_kill(const sr_worker_process *process)
{
    if (process->id)
        kill(-process->id, SIGKILL);
}

int sr_worker_process_end(sr_worker_process *process)
{
    int status = 0;
    if (!process->id)
        return status;
    sr_worker_process_kill(process);
    while (waitpid(process->id, &status, 0) < 0 && errno == EINTR)
        continue;
    close(process->socket);
    *process = (sr_worker_process){0};
    return status;
}
