#include "embed/owner_thread.h"

#include "base/async_task.h"
#include "base/memory.h"
#include "base/out_of_memory.h"

#include <errno.h>
#include <fenv.h>
#include <locale.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

struct sr_owner_thread {
    pthread_t thread;
    locale_t locale;
    sem_t asked, answered;
    sr_owner_task *task; /* NULL tells it to end */
    void *context;
    sr_error *error;
    bool succeeded;
};

static void await(sem_t *semaphore)
{
    while (sem_wait(semaphore) != 0)
        continue; /* a signal came first */
}

static void run_task(void *context)
{
    sr_owner_thread *self = context;
    errno = 0;
    self->succeeded = self->task(self->context, self->error);
}

static void *serve(void *argument)
{
    sr_owner_thread *self = argument;
    uselocale(self->locale);
    /* Games often flush tiny floats to zero, and a new thread inherits that. */
    fesetenv(FE_DFL_ENV);
    for (await(&self->asked); self->task; await(&self->asked)) {
        self->succeeded = false;
        if (!sr_try_memory(run_task, self))
            sr_error_set_out_of_memory(self->error);
        sem_post(&self->answered);
    }
    sr_async_task_finish();
    uselocale(LC_GLOBAL_LOCALE);
    return NULL;
}

/* Signals that are sent to the process are for the host's threads. Faults still reach its crash handler. */
static int start_without_signals(sr_owner_thread *self)
{
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS};
    sigset_t blocked, callers;
    sigfillset(&blocked);
    for (size_t i = 0; i < SR_COUNT(faults); i++)
        sigdelset(&blocked, faults[i]);
    pthread_sigmask(SIG_SETMASK, &blocked, &callers);
    const int status = pthread_create(&self->thread, NULL, serve, self);
    pthread_sigmask(SIG_SETMASK, &callers, NULL);
    return status;
}

static void release(sr_owner_thread *self)
{
    sem_destroy(&self->asked);
    sem_destroy(&self->answered);
    freelocale(self->locale);
    free(self);
}

sr_owner_thread *sr_owner_thread_new(sr_error *error)
{
    sr_owner_thread *self = calloc(1, sizeof *self); /* not sr_alloc: this is the host's thread */
    if (self)
        self->locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!self || !self->locale) {
        free(self);
        sr_error_set_out_of_memory(error);
        return NULL;
    }
    sem_init(&self->asked, 0, 0);
    sem_init(&self->answered, 0, 0);
    const int status = start_without_signals(self);
    if (status == 0)
        return self;
    errno =
        sr_memory_available(SR_LITTLE_MEMORY) ? status : ENOMEM; /* EAGAIN also stands for a stack that did not fit */
    sr_error_set(error, SR_SYSTEM_FAILURE, SR_NOWHERE, "cannot start a thread: %s", strerror(status));
    release(self);
    return NULL;
}

void sr_owner_thread_free(sr_owner_thread **owner)
{
    sr_owner_thread *self = *owner;
    if (!self)
        return;
    self->task = NULL;
    sem_post(&self->asked);
    pthread_join(self->thread, NULL);
    release(self);
    *owner = NULL;
}

bool sr_owner_thread_run(sr_owner_thread *owner, sr_owner_task *task, void *context, sr_error *error)
{
    owner->task = task;
    owner->context = context;
    owner->error = error;
    sem_post(&owner->asked);
    await(&owner->answered);
    return owner->succeeded;
}
