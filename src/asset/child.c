/* A child of a threaded program has one thread, and inherits every lock that the others held: the C++ runtime's, an
 * allocator's, the host's own. It may therefore sleep for ever, which no limit on CPU time ends. So the parent watches
 * its CPU clock, and replaces a child that has stopped. */
#include "asset/child.h"
#include "base/async_task.h"
#include "base/number.h"
#include "base/out_of_memory.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* A slow disk stops the clock too, so each child gets twice as long as the last: 0.5 s to 8 s. */
enum { MOST_CPU_SECONDS = 120, POLL_MS = 100, FIRST_IDLE_POLLS = 5, MOST_CHILDREN = 5 };

typedef struct {
    const sr_child_job *job;
    FILE *in;
    pid_t process;
    int pipe_end, most_idle_polls;
    bool stalled;
} child;

static void lower_limit(int resource, rlim_t most)
{
    struct rlimit limit = {0};
    if (getrlimit(resource, &limit) == 0 && limit.rlim_cur > most)
        setrlimit(resource, &(struct rlimit){most, most});
}

_Noreturn static void be_child(const sr_child_job *job, int pipe_end, pid_t parent)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(0);
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    /* Or it would hold open what belongs to others: a host's files, and the pipe of a load on another thread. */
    pipe_end = dup2(pipe_end, STDERR_FILENO + 1);
    closefrom(STDERR_FILENO + 2);
    const int quiet = open("/dev/null", O_WRONLY | O_CLOEXEC);
    dup2(quiet, STDOUT_FILENO);
    dup2(quiet, STDERR_FILENO);
    char line[32] = "";
    int64_t pages = 0;
    FILE *usage = fopen("/proc/self/statm", "re"), *out = fdopen(pipe_end, "wb");
    if (usage && fgets(line, sizeof line, usage) && sr_scan_whole(line, &pages) != line)
        lower_limit(RLIMIT_AS, (rlim_t)pages * (rlim_t)sysconf(_SC_PAGESIZE) + job->most_bytes);
    lower_limit(RLIMIT_CPU, MOST_CPU_SECONDS);
    lower_limit(RLIMIT_CORE, 0);
    if (out) {
        job->send(job->context, out);
        fflush(out);
    }
    _exit(0);
}

/* The host may have reaped it already. */
static bool has_ended(pid_t process)
{
    siginfo_t news = {0};
    return waitid(P_PID, (id_t)process, &news, WEXITED | WNOHANG | WNOWAIT) != 0 || news.si_pid != 0;
}

static long long cpu_nanoseconds(pid_t process)
{
    clockid_t clock;
    struct timespec time = {0};
    if (clock_getcpuclockid(process, &clock) == 0)
        clock_gettime(clock, &time);
    return time.tv_sec * 1000000000LL + time.tv_nsec;
}

/* A process that the host forked meanwhile may hold the pipe open, so its end cannot be waited for. */
static ssize_t read_from(void *cookie, char *buffer, size_t size)
{
    child *self = cookie;
    long long used = -1;
    bool ended = false;
    for (int idle_polls = 0; !self->stalled;) {
        const int ready = poll(&(struct pollfd){self->pipe_end, POLLIN}, 1, ended ? 0 : POLL_MS);
        if (ready > 0)
            return read(self->pipe_end, buffer, size);
        if (ready < 0 && errno == EINTR)
            continue;
        if (ended || ready < 0)
            return 0;
        ended = has_ended(self->process);
        const long long now = cpu_nanoseconds(self->process);
        idle_polls = now == used && !ended ? idle_polls + 1 : 0;
        used = now;
        self->stalled = idle_polls >= self->most_idle_polls;
    }
    return 0;
}

static void receive(void *context)
{
    const child *self = context;
    self->job->receive(self->job->context, self->in);
}

/* Returns an errno. */
static int run_once(child *self)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return errno;
    const pid_t parent = getpid();
    self->pipe_end = ends[0];
    self->process = fork();
    if (self->process == 0)
        be_child(self->job, ends[1], parent);
    self->in = self->process > 0 ? fopencookie(self, "rb", (cookie_io_functions_t){.read = read_from}) : NULL;
    const int failure = self->in ? 0 : errno;
    close(ends[1]);
    const bool had_memory = !self->in || sr_try_memory(receive, self);
    if (self->in)
        fclose(self->in);
    close(ends[0]);
    if (self->process > 0 && !has_ended(self->process))
        kill(self->process, SIGKILL);
    while (self->process > 0 && waitpid(self->process, NULL, 0) < 0 && errno == EINTR)
        continue;
    if (!had_memory)
        sr_out_of_memory();
    return failure;
}

const char *sr_child_run(const sr_child_job *job)
{
    sr_async_task_finish();
    for (int attempt = 0; attempt < MOST_CHILDREN; attempt++) {
        child self = {job, .most_idle_polls = FIRST_IDLE_POLLS << attempt};
        const int failure = run_once(&self);
        if (failure || !self.stalled)
            return failure ? strerror(failure) : NULL;
    }
    return "the process that reads it stopped making progress, time after time";
}
