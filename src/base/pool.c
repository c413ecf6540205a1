#include "base/pool.h"

#include "base/memory.h"
#include "base/number.h"
#include "base/out_of_memory.h"

#include <limits.h>
#include <locale.h>
#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef struct loop {
    void (*work)(void *context, size_t item, int worker);
    void *context;
    size_t count;
    atomic_size_t next;
    atomic_bool out_of_memory;
    atomic_int helpers; /* workers inside it now */
    struct loop *later;
} loop;

struct sr_pool {
    pthread_mutex_t lock;
    pthread_cond_t posted, left;
    loop *loops;
    atomic_int posts; /* changes with each new loop */
    locale_t locale;  /* of the thread that made it, so that messages spell numbers alike */
    bool closing;
    int started, numbered;
    pthread_t workers[SR_MAX_THREADS];
};

static bool read_line(const char *folder, const char *name, char *line, int room)
{
    char path[PATH_MAX + 64];
    snprintf(path, sizeof path, "/sys/fs/cgroup%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    const bool read = fgets(line, room, file) != NULL;
    fclose(file);
    return read;
}

/* Microseconds of CPU for each period; "max" and -1 mean no quota. */
static double quota_cores(const char *quota, const char *period)
{
    double allowed = 0, length = 0;
    sr_scan_number(quota, &allowed);
    if (period)
        sr_scan_number(period + strspn(period, " "), &length);
    return allowed > 0 && length > 0 ? allowed / length : INFINITY;
}

static double cgroup_cores(void)
{
    char quota[64], period[64], line[PATH_MAX] = "";
    if (read_line("/cpu", "cpu.cfs_quota_us", quota, sizeof quota) &&
        read_line("/cpu", "cpu.cfs_period_us", period, sizeof period))
        return quota_cores(quota, period);

    FILE *membership = fopen("/proc/self/cgroup", "re");
    if (!membership)
        return INFINITY;
    while (fgets(line, sizeof line, membership) && strncmp(line, "0::", 3) != 0)
        continue;
    fclose(membership);
    line[strcspn(line, "\n")] = '\0';
    char *group = line + strcspn(line, "/");

    /* Version 2: the tightest quota on the way up to the root holds. */
    double cores = INFINITY;
    for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
        *end = '\0';
        if (read_line(group, "cpu.max", quota, sizeof quota))
            cores = fmin(cores, quota_cores(quota, strchr(quota, ' ')));
    }
    return cores;
}

int sr_available_cores(void)
{
    cpu_set_t allowed;
    const int cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : SR_MAX_THREADS;
    return (int)fmin(fmin(cores, SR_MAX_THREADS), ceil(cgroup_cores()));
}

static void run_items(loop *job, int worker)
{
    for (size_t item = job->next++; item < job->count; item = job->next++)
        job->work(job->context, item, worker);
}

typedef struct {
    loop *job;
    int worker;
} participant;

static void run_items_of(void *context)
{
    const participant *self = context;
    run_items(self->job, self->worker);
}

/* The loop lives on its caller's stack, so nobody unwinds until all have left it. */
static void take_part(loop *job, int worker)
{
    if (sr_try_memory(run_items_of, &(participant){job, worker}))
        return;
    job->out_of_memory = true;
    job->next = job->count;
}

/* A solver posts thousands of short loops a second, and waking a thread takes as long as one of them. So a thread looks
 * for a moment before it sleeps. */
static void spin_while_equal(const atomic_int *value, int old)
{
    const double until = sr_clock_seconds() + 20e-6;
    while (*value == old && sr_clock_seconds() < until)
        continue;
}

static void *serve(void *argument)
{
    sr_pool *pool = argument;
    uselocale(pool->locale);
    pthread_mutex_lock(&pool->lock);
    const int worker = ++pool->numbered;
    while (!pool->closing) {
        loop *job = pool->loops;
        while (job && job->next >= job->count)
            job = job->later;
        if (!job) {
            const int posts = pool->posts;
            pthread_mutex_unlock(&pool->lock);
            spin_while_equal(&pool->posts, posts);
            pthread_mutex_lock(&pool->lock);
            if (pool->posts == posts && !pool->closing)
                pthread_cond_wait(&pool->posted, &pool->lock);
            continue;
        }
        job->helpers++;
        pthread_mutex_unlock(&pool->lock);
        take_part(job, worker);
        pthread_mutex_lock(&pool->lock);
        if (--job->helpers == 0)
            pthread_cond_broadcast(&pool->left);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

sr_pool *sr_pool_new(int threads)
{
    sr_pool *pool = sr_alloc(1, sizeof *pool);
    pool->locale = uselocale((locale_t)0);
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->posted, NULL);
    pthread_cond_init(&pool->left, NULL);
    /* Fewer workers than asked for is slower, not wrong. */
    while (pool->started + 1 < threads && pool->started + 1 < SR_MAX_THREADS &&
           pthread_create(&pool->workers[pool->started], NULL, serve, pool) == 0)
        pool->started++;
    return pool;
}

void sr_pool_free(sr_pool **pool)
{
    sr_pool *self = *pool;
    if (!self)
        return;
    pthread_mutex_lock(&self->lock);
    self->closing = true;
    pthread_cond_broadcast(&self->posted);
    pthread_mutex_unlock(&self->lock);
    for (int i = 0; i < self->started; i++)
        pthread_join(self->workers[i], NULL);
    pthread_cond_destroy(&self->left);
    pthread_cond_destroy(&self->posted);
    pthread_mutex_destroy(&self->lock);
    free(self);
    *pool = NULL;
}

int sr_pool_threads(const sr_pool *pool)
{
    return pool ? pool->started + 1 : 1;
}

void sr_pool_for(sr_pool *pool, size_t count, void (*work)(void *context, size_t item, int worker), void *context)
{
    loop job = {.work = work, .context = context, .count = count};
    if (count < 2 || sr_pool_threads(pool) == 1) {
        run_items(&job, 0);
        return;
    }
    pthread_mutex_lock(&pool->lock);
    job.later = pool->loops;
    pool->loops = &job;
    pool->posts++;
    pthread_mutex_unlock(&pool->lock);
    pthread_cond_broadcast(&pool->posted);

    take_part(&job, 0);
    spin_while_equal(&job.helpers, 1);

    pthread_mutex_lock(&pool->lock);
    while (job.helpers > 0)
        pthread_cond_wait(&pool->left, &pool->lock);
    loop **link = &pool->loops;
    while (*link != &job)
        link = &(*link)->later;
    *link = job.later;
    pthread_mutex_unlock(&pool->lock);
    if (job.out_of_memory)
        sr_out_of_memory();
}

double sr_clock_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}
