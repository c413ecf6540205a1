/* Each worker has a ring of slots and a socket. The parent sends a byte for each slot that is free, whose bits are
 * the forms it wants, and the worker answers with a report for each frame. A socket that closes tells of a death. */
#include "render/workers.h"

#include "load/compiled.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { THREADS_A_WORKER = 4, MOST_WORKERS = 16, LONGEST_RUN = 4, SHARED_BYTES = 1 << 30 };

/* One for each frame, and one more when the worker has finished or failed. */
typedef struct {
    sr_error error;
    double busy_seconds[SR_STAGE_COUNT];
    sr_gl_renderer renderer;
} report;

struct sr_worker {
    const sr_workers *workers;
    pid_t process;
    int socket;
    uint8_t *ring;
    /* Each side counts these for itself. */
    size_t frames_done;
    double idle_seconds;
};

struct sr_workers {
    sr_gl_renderer *renderer;
    size_t pixels, slot_bytes;
    size_t run, slots; /* a ring holds a run and one frame more, so that a worker goes on while its run is encoded */
    size_t worker_count, started, taken;
    sr_worker workers[MOST_WORKERS];
};

static bool receive(const sr_worker *worker, void *message, size_t bytes)
{
    ssize_t got = 0;
    do
        got = recv(worker->socket, message, bytes, 0);
    while (got < 0 && errno == EINTR);
    return got == (ssize_t)bytes;
}

/* If the other side has gone, the next receive says so. */
static void post(const sr_worker *worker, const void *message, size_t bytes)
{
    while (send(worker->socket, message, bytes, MSG_NOSIGNAL) < 0 && errno == EINTR)
        continue;
}

static size_t worker_for(const sr_workers *self, size_t item)
{
    return item / self->run % self->worker_count;
}

/* A slot has a place for every form, but pages that nobody touches cost nothing. */
static sr_frame_forms next_slot(sr_worker *worker, uint8_t wanted)
{
    const sr_workers *workers = worker->workers;
    uint8_t *place = worker->ring + worker->frames_done++ % workers->slots * workers->slot_bytes;
    sr_frame_forms frame = {0};
    for (sr_pixels form = 0; form < SR_PIXEL_FORMS; form++) {
        frame.as[form] = wanted >> form & 1 ? place : NULL;
        place += workers->pixels * sr_pixel_bytes(form);
    }
    return frame;
}

/* ---- In a worker ---- */

sr_frame_forms sr_worker_room(sr_worker *worker)
{
    const double began = sr_clock_seconds();
    uint8_t wanted = 0;
    if (!receive(worker, &wanted, sizeof wanted))
        _exit(SR_SYSTEM_FAILURE);
    worker->idle_seconds += sr_clock_seconds() - began;
    return next_slot(worker, wanted);
}

void sr_worker_deliver(sr_worker *worker)
{
    post(worker, &(report){0}, sizeof(report));
}

static sr_job share_of(const sr_workers *self, const sr_job *job, size_t index)
{
    int64_t *frames = sr_alloc(job->frame_count, sizeof *frames);
    sr_job share = *job;
    share.frames = frames;
    share.frame_count = share.output_count = 0;
    share.threads = (job->threads + (int)index) / (int)self->worker_count;
    share.progress = NULL;
    share.render_context = NULL;
    for (size_t item = 0; item < job->frame_count; item++)
        if (worker_for(self, item) == index)
            frames[share.frame_count++] = job->frames[item];
    return share;
}

/* It leaves only by _exit or a kill, since the buffers and unfinished files that it inherited are the parent's. */
static _Noreturn void worker_main(sr_workers *self, const sr_scene *scene, const sr_job *job, sr_worker_main *work,
                                  pid_t parent)
{
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent)
        _exit(SR_SYSTEM_FAILURE);
    for (size_t i = 0; i < self->started; i++)
        close(self->workers[i].socket);
    sr_worker *worker = &self->workers[self->started];
    sr_job share = share_of(self, job, self->started);
    report last = {0};
    share.renderer = &last.renderer;
    work(worker, scene, &share, last.busy_seconds, &last.error);
    last.busy_seconds[SR_STAGE_COMPOSE] -= worker->idle_seconds;
    post(worker, &last, sizeof last);
    /* Closing a socket with unread bytes would reset it, and lose the reports that the parent has yet to read. */
    for (uint8_t unused; receive(worker, &unused, sizeof unused);)
        continue;
    _exit(SR_OK);
}

/* ---- In the parent ---- */

static bool fork_worker(sr_workers *self, const sr_scene *scene, const sr_job *job, sr_worker_main *work)
{
    const size_t bytes = self->slots * self->slot_bytes;
    uint8_t *ring = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (ring == MAP_FAILED)
        return false;
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) == 0) {
        const pid_t parent = getpid(), process = fork();
        self->workers[self->started] = (sr_worker){self, process, ends[process == 0], ring};
        close(ends[process != 0]);
        if (process == 0)
            worker_main(self, scene, job, work, parent);
        if (process > 0) {
            self->started++;
            return true;
        }
        close(ends[0]);
    }
    munmap(ring, bytes);
    return false;
}

static size_t within(size_t wanted, size_t most)
{
    return wanted < 1 || most < 1 ? 1 : wanted < most ? wanted : most;
}

/* Every worker steps the whole simulation. A gas is most of the work and keeps all threads busy, so it has only one. */
static void divide_work(sr_workers *self, const sr_scene *scene, const sr_job *job)
{
    const sr_scene_facts *facts = &scene->facts;
    /* Rounded up, so that every form of every slot is aligned for the widest vector. */
    self->pixels = ((size_t)facts->width * (size_t)facts->height + 63) / 64 * 64;
    for (sr_pixels form = 0; form < SR_PIXEL_FORMS; form++)
        self->slot_bytes += self->pixels * sr_pixel_bytes(form);
    const size_t affordable = SHARED_BYTES / (self->pixels * sr_pixel_bytes(SR_SRGB16));
    const size_t workers = within(within((size_t)job->threads / THREADS_A_WORKER, MOST_WORKERS), affordable / 2);
    self->worker_count = scene->gas_count ? 1 : within(workers, job->frame_count);
    self->run = within(within(job->frame_count / self->worker_count, LONGEST_RUN), affordable / self->worker_count - 1);
    self->slots = self->run + 1;
}

bool sr_workers_possible(int threads)
{
    return threads >= 2 * THREADS_A_WORKER && !sr_render_context_ever_opened_gl();
}

sr_workers *sr_workers_start(const sr_scene *scene, const sr_job *job, sr_render_context *render_context,
                             sr_worker_main *work)
{
    /* Even a clip of one frame gets a worker: drawing it here would rule out workers for the rest of a batch. */
    if (!sr_workers_possible(job->threads) || !job->frames || job->take_frame || job->aovs)
        return NULL;
    sr_workers *self = sr_alloc(1, sizeof *self);
    self->renderer = job->renderer;
    divide_work(self, scene, job);
    sr_render_context_stop_threads(render_context);
    while (self && self->started < self->worker_count)
        if (!fork_worker(self, scene, job, work))
            sr_workers_free(&self);
    return self;
}

/* The status that the worker ended with. */
static int kill_worker(sr_worker *worker)
{
    int status = 0;
    if (worker->process && kill(worker->process, SIGKILL) == 0)
        while (waitpid(worker->process, &status, 0) < 0 && errno == EINTR)
            continue;
    worker->process = 0;
    return status;
}

void sr_workers_free(sr_workers **workers)
{
    sr_workers *self = *workers;
    if (!self)
        return;
    for (sr_worker *worker = self->workers; worker < self->workers + self->started; worker++) {
        kill_worker(worker);
        close(worker->socket);
        munmap(worker->ring, self->slots * self->slot_bytes);
    }
    free(self);
    *workers = NULL;
}

static bool await_report(sr_worker *worker, report *latest, sr_error *error)
{
    if (!receive(worker, latest, sizeof *latest)) {
        const int status = kill_worker(worker);
        return sr_fail(error, SR_SYSTEM_FAILURE, SR_NOWHERE,
                       "a process that draws frames ended early (%s); if memory ran out, use fewer --threads",
                       WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "it exited");
    }
    return latest->error.status == SR_OK ||
           sr_fail(error, latest->error.status, SR_NOWHERE, "%s", latest->error.message);
}

bool sr_workers_take(sr_workers *workers, sr_frame_forms *frame, sr_error *error)
{
    uint8_t wanted = 0;
    for (sr_pixels form = 0; form < SR_PIXEL_FORMS; form++)
        wanted |= (uint8_t)((frame->as[form] != NULL) << form);
    if (workers->taken)
        post(&workers->workers[worker_for(workers, workers->taken - 1)], &wanted, sizeof wanted);
    else
        for (size_t i = 0; i < workers->slots * workers->worker_count; i++)
            post(&workers->workers[i % workers->worker_count], &wanted, sizeof wanted);
    sr_worker *worker = &workers->workers[worker_for(workers, workers->taken++)];
    *frame = next_slot(worker, wanted);
    const double began = sr_clock_seconds();
    const bool ok = await_report(worker, &(report){0}, error);
    worker->idle_seconds += sr_clock_seconds() - began;
    return ok;
}

void sr_workers_add_busy(sr_workers *workers, double busy_seconds[SR_STAGE_COUNT])
{
    for (size_t i = 0; i < workers->worker_count; i++) {
        busy_seconds[SR_STAGE_ENCODE] -= workers->workers[i].idle_seconds;
        report last = {0};
        if (!receive(&workers->workers[i], &last, sizeof last))
            continue;
        for (int stage = 0; stage < SR_STAGE_COUNT; stage++)
            busy_seconds[stage] += last.busy_seconds[stage];
        if (workers->renderer)
            *workers->renderer = last.renderer;
    }
}
