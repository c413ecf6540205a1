#include "cli/signals.h"

#include "base/memory.h"
#include "base/pool.h"

#include <signal.h>
#include <stdatomic.h>
#include <time.h>

/* A handler can reach nothing but statics, and may run on any thread. */
static atomic_int caught;
static _Atomic double caught_at;

void sr_signals_ignore_write_failures(void)
{
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

static void note_stop(int number)
{
    /* Not simply the second signal: timeout(1) sends two together. */
    const double now = sr_clock_seconds();
    if (!caught) {
        caught_at = now;
        caught = number;
    } else if (now - caught_at >= 1) {
        sr_signals_raise_caught();
    }
}

void sr_signals_catch_stops(void)
{
    static const int stops[] = {SIGINT, SIGTERM, SIGHUP};
    const struct sigaction note = {.sa_handler = note_stop, .sa_flags = SA_RESTART};
    for (size_t i = 0; i < SR_COUNT(stops); i++) {
        /* What nohup or a shell's & has us ignore stays ignored. */
        struct sigaction inherited;
        if (sigaction(stops[i], NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN)
            sigaction(stops[i], &note, NULL);
    }
}

bool sr_signals_caught(void)
{
    return caught != 0;
}

bool sr_signals_sleep(void)
{
    nanosleep(&(struct timespec){.tv_nsec = 100L * 1000 * 1000}, NULL);
    return !caught;
}

void sr_signals_raise_caught(void)
{
    if (!caught)
        return;
    signal(caught, SIG_DFL);
    raise(caught);
}
