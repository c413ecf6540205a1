#include "cli/memory_failure.h"

#include "base/out_of_memory.h"
#include "media/output.h"
#include "media/temp_file.h"

#include <errno.h>
#include <signal.h>
#include <unistd.h>

static const int crashes[] = {SIGSEGV, SIGBUS, SIGABRT};
static struct sigaction inherited[NSIG];
static pid_t main_process;

static void give_up(void)
{
    static const char message[] = "sparkreel: out of memory; allow more, or use fewer --threads or a smaller --size\n";
    /* A child's files are its parent's, which reports its end. A second thread never gets past the first step. */
    if (getpid() == main_process) {
        sr_temp_files_abandon();
        sr_write_all(STDERR_FILENO, (sr_bytes){(const uint8_t *)message, sizeof message - 1});
    }
    _exit(SR_SYSTEM_FAILURE);
}

/* Mesa, LLVM and some encoders meet a failed allocation by crashing. Any other crash takes its usual course. */
static void on_crash(int number, siginfo_t *details, void *context)
{
    (void)context;
    if (errno == ENOMEM || !sr_memory_available(SR_LITTLE_MEMORY))
        give_up();
    sigaction(number, &inherited[number], NULL);
    if (details->si_code <= 0) /* it was sent, so it will not happen again by itself */
        raise(number);
}

void sr_exit_when_out_of_memory(void)
{
    main_process = getpid();
    sr_on_out_of_memory(give_up);
    const struct sigaction action = {.sa_sigaction = on_crash, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    for (size_t i = 0; i < SR_COUNT(crashes); i++)
        sigaction(crashes[i], &action, &inherited[crashes[i]]);
}
