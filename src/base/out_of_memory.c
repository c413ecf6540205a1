#include "base/out_of_memory.h"

#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static void (*installed_handler)(void);
static _Thread_local jmp_buf *innermost;
static _Thread_local pid_t process; /* in which this thread began */

void sr_on_out_of_memory(void (*handler)(void))
{
    installed_handler = handler;
}

void sr_out_of_memory(void)
{
    if (installed_handler)
        installed_handler();
    if (innermost && process == getpid())
        longjmp(*innermost, 1);
    /* A forked child must not go on as its parent, nor run the host's handlers. */
    if (innermost)
        raise(SIGKILL);
    abort(); /* a bug: the program has a handler, and every thread of the library is within a try */
}

bool sr_try_memory(void (*work)(void *context), void *context)
{
    if (!process)
        process = getpid();
    jmp_buf here, *const outer = innermost;
    if (setjmp(here)) {
        innermost = outer;
        return false;
    }
    innermost = &here;
    work(context);
    innermost = outer;
    return true;
}

void sr_with_lock(pthread_mutex_t *lock, void (*work)(void *context), void *context)
{
    pthread_mutex_lock(lock);
    const bool done = sr_try_memory(work, context);
    pthread_mutex_unlock(lock);
    if (!done)
        sr_out_of_memory();
}

typedef struct {
    atomic_bool *done;
    void (*work)(void);
} one_time_work;

static void do_unless_done(void *context)
{
    const one_time_work *self = context;
    if (!*self->done)
        self->work();
    *self->done = true;
}

void sr_once(sr_once_flag *flag, void (*work)(void))
{
    if (!flag->done)
        sr_with_lock(&flag->lock, do_unless_done, &(one_time_work){&flag->done, work});
}

bool sr_memory_available(size_t bytes)
{
    void *trial = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return trial != MAP_FAILED && munmap(trial, bytes) == 0;
}
