/* A worker as the server sees it: this program, run again. For one thread at a time, but for sr_worker_process_kill. */
#pragma once

#include "edit/route.h"
#include "edit/worker/channel.h"

#include <sys/types.h>

/* A worker's arguments are this, its threads, how much it lowers its priority, and the cache's folder or "". */
#define SR_WORKER_OPTION "--edit-worker"
enum { SR_WORKER_SOCKET = 3 };

typedef struct {
    pid_t id; /* 0 if there is none */
    int socket;
} sr_worker_process;

typedef struct {
    const sr_edit_session *session;
    const char *confinement; /* as sr_confinement_option gives it, or NULL */
    int niceness;
} sr_worker_setup;

bool sr_worker_process_start(sr_worker_process *process, const sr_worker_setup *setup, sr_error *error);
/* Whether it ended while it had nothing to do. */
bool sr_worker_process_is_gone(const sr_worker_process *process);
/* Fails if the worker ends first, or is silent for so many seconds. 0 sets no limit. */
bool sr_worker_process_ask(const sr_worker_process *process, sr_job_kind job, const json_t *body, int patience,
                           sr_arena *arena, sr_job_outcome *outcome, sr_bytes *answer);
/* Makes a question that is under way fail. */
void sr_worker_process_kill(const sr_worker_process *process);
/* Kills it and waits for it. Returns its status, as waitpid gives it. */
int sr_worker_process_end(sr_worker_process *process);
