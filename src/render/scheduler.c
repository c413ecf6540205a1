#include "render/scheduler.h"

#include "base/pool.h"

#include <pthread.h>

typedef struct {
    const sr_scheduler *scheduler;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    size_t done[SR_MAX_SCHEDULED_STAGES];
    bool stopped;
    sr_error *error;
} schedule_state;

typedef struct {
    schedule_state *shared;
    int stage;
    pthread_t thread;
} stage_thread;

/* The lock is held throughout these, except while a stage works. */
static bool may_start(const schedule_state *self, int stage)
{
    const sr_scheduled_stage *own = &self->scheduler->stages[stage];
    const size_t item = self->done[stage], available = stage ? self->done[stage - 1] : self->scheduler->item_count;
    const size_t slots = own->waits && own->waits(self->scheduler->context) ? 1 : own->slots;
    return !self->stopped && item < available && (!slots || item < self->done[own->last_user] + slots);
}

static void stop(schedule_state *self, const sr_error *cause)
{
    if (!self->stopped)
        *self->error = *cause;
    self->stopped = true;
    pthread_cond_broadcast(&self->changed);
}

static void do_item(schedule_state *self, int stage)
{
    sr_scheduled_stage *own = &self->scheduler->stages[stage];
    const size_t item = self->done[stage];
    pthread_mutex_unlock(&self->lock);
    sr_error error = {0};
    const double began = sr_clock_seconds();
    const bool ok = own->work(self->scheduler->context, item, &error);
    own->busy_seconds += sr_clock_seconds() - began;
    pthread_mutex_lock(&self->lock);
    if (!ok)
        stop(self, &error);
    self->done[stage] += ok;
    pthread_cond_broadcast(&self->changed);
}

static void begin(schedule_state *self, int stage)
{
    const sr_scheduled_stage *own = &self->scheduler->stages[stage];
    if (!own->begin || self->stopped)
        return;
    pthread_mutex_unlock(&self->lock);
    sr_error error = {0};
    const bool ok = own->begin(self->scheduler->context, &error);
    pthread_mutex_lock(&self->lock);
    if (!ok)
        stop(self, &error);
}

static void *run_stage(void *argument)
{
    const stage_thread *own = argument;
    schedule_state *self = own->shared;
    pthread_mutex_lock(&self->lock);
    begin(self, own->stage);
    while (!self->stopped && self->done[own->stage] < self->scheduler->item_count)
        if (may_start(self, own->stage))
            do_item(self, own->stage);
        else
            pthread_cond_wait(&self->changed, &self->lock);
    pthread_mutex_unlock(&self->lock);
    return NULL;
}

static void report(schedule_state *self, size_t done)
{
    const sr_scheduler *scheduler = self->scheduler;
    pthread_mutex_unlock(&self->lock);
    const bool go_on = !scheduler->progress || scheduler->progress(scheduler->progress_context, done);
    pthread_mutex_lock(&self->lock);
    if (!go_on)
        stop(self, &(sr_error){0});
}

/* The caller takes its own stage, and any that has no thread; the latest first, which keeps data in cache. */
static void run_on_caller(schedule_state *self, const bool *has_thread)
{
    const int last = self->scheduler->stage_count - 1;
    pthread_mutex_lock(&self->lock);
    for (int stage = 0; stage <= last; stage++)
        if (!has_thread[stage])
            begin(self, stage);
    report(self, 0);
    for (size_t reported = 0; !self->stopped && reported < self->scheduler->item_count;) {
        int stage = last;
        while (stage >= 0 && (has_thread[stage] || !may_start(self, stage)))
            stage--;
        if (reported < self->done[last])
            report(self, ++reported);
        else if (stage >= 0)
            do_item(self, stage);
        else
            pthread_cond_wait(&self->changed, &self->lock);
    }
    pthread_mutex_unlock(&self->lock);
}

bool sr_scheduler_run(const sr_scheduler *scheduler, sr_error *error)
{
    schedule_state shared = {scheduler, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, .error = error};
    stage_thread threads[SR_MAX_SCHEDULED_STAGES] = {0};
    bool has_thread[SR_MAX_SCHEDULED_STAGES] = {0};
    for (int stage = 0; stage < scheduler->stage_count; stage++) {
        threads[stage] = (stage_thread){&shared, stage};
        has_thread[stage] = scheduler->threaded && stage != scheduler->home_stage &&
                            pthread_create(&threads[stage].thread, NULL, run_stage, &threads[stage]) == 0;
    }
    run_on_caller(&shared, has_thread);
    for (int stage = 0; stage < scheduler->stage_count; stage++)
        if (has_thread[stage])
            pthread_join(threads[stage].thread, NULL);
    return !shared.stopped;
}
