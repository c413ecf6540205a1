#include "edit/subcommand.h"

#include "base/text.h"
#include "edit/worker/confinement.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_MESSAGE_BYTES = 4000 };

/* The parent has threads, so this makes only system calls. */
static _Noreturn void become(const char *const *words, const char *folder, pid_t parent, int output, int messages)
{
    sigset_t none;
    sigemptyset(&none);
    signal(SIGTERM, SIG_DFL);
    sigprocmask(SIG_SETMASK, &none, NULL);
    if (prctl(PR_SET_PDEATHSIG, SIGTERM) == 0 && getppid() == parent && chdir(folder) == 0 &&
        dup2(output, STDOUT_FILENO) >= 0 && dup2(messages, STDERR_FILENO) >= 0)
        execv("/proc/self/exe", (char *const *)words);
    _exit(SR_SYSTEM_FAILURE);
}

bool sr_subcommand_start(const char *const *words, const char *folder, sr_subcommand *child, sr_error *error)
{
    SR_ARRAY(const char *) line = {0};
    SR_PUSH(line, "sparkreel");
    SR_PUSH(line, sr_confinement_option());
    for (const char *const *word = words; line.items[line.count - 1]; word++)
        SR_PUSH(line, *word);
    int ends[2] = {-1, -1};
    *child = (sr_subcommand){-1, .messages = memfd_create("messages", MFD_CLOEXEC)};
    if (child->messages >= 0 && pipe2(ends, O_CLOEXEC) == 0) {
        /* Or the server's handler could swallow a signal that is meant to stop the child. */
        sigset_t all, before;
        sigfillset(&all);
        pthread_sigmask(SIG_SETMASK, &all, &before);
        const pid_t parent = getpid();
        child->id = fork();
        if (child->id == 0)
            become(line.items, folder, parent, ends[1], child->messages);
        pthread_sigmask(SIG_SETMASK, &before, NULL);
    }
    free((void *)line.items);
    if (child->id < 0) {
        sr_error_set(error, SR_SYSTEM_FAILURE, SR_NOWHERE, "cannot run \"%s\": %s", words[0], strerror(errno));
        const int opened[] = {ends[0], ends[1], child->messages};
        for (size_t i = 0; i < SR_COUNT(opened); i++)
            if (opened[i] >= 0)
                close(opened[i]);
        return false;
    }
    close(ends[1]);
    child->output = sr_required(fdopen(ends[0], "r"));
    return true;
}

/* The last of them, which hold any error, without the program's name before each. */
static const char *read_messages(sr_arena *arena, int file)
{
    static const char name[] = "sparkreel: ";
    char text[MOST_MESSAGE_BYTES + 1] = "";
    const off_t size = lseek(file, 0, SEEK_END);
    if (pread(file, text, MOST_MESSAGE_BYTES, size > MOST_MESSAGE_BYTES ? size - MOST_MESSAGE_BYTES : 0) < 0)
        return "";
    const char *all = "";
    for (char *rest = text, *line; (line = strsep(&rest, "\n"));)
        all = sr_arena_printf(arena, "%s\n%s", all, strncmp(line, name, strlen(name)) ? line : line + strlen(name));
    return sr_trimmed(arena, all, strlen(all));
}

bool sr_subcommand_finish(sr_arena *arena, sr_subcommand *child, const char **said)
{
    int status = 0;
    fclose(child->output);
    const bool ended = TEMP_FAILURE_RETRY(waitpid(child->id, &status, 0)) == child->id;
    *said = WIFSIGNALED(status) ? sr_arena_printf(arena, "it ended with a signal: %s", strsignal(WTERMSIG(status)))
                                : read_messages(arena, child->messages);
    close(child->messages);
    return ended && status == 0;
}
