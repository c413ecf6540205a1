#include "edit/worker/lane.h"

#include "base/hash64.h"
#include "base/pool.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>

/* How long stale work may hold up a newer request. A new worker must load the scene and simulate it again, so it pays
 * to wait longer for one that already has the right scene. */
static const double SECONDS_FOR_OTHER_SCENE = 1, SECONDS_FOR_SAME_SCENE = 4;

struct sr_lane {
    sr_worker_setup setup;
    sr_lane_policy policy;
    int patience;

    pthread_mutex_t lock;
    pthread_cond_t changed;
    sr_worker_process worker;
    bool busy, killed, interrupted;
    double busy_since;
    uint64_t generation, running_generation; /* a request of an earlier generation is stale */
    uint64_t latest_scene, running_scene;
};

sr_lane *sr_lane_new(sr_worker_setup setup, sr_lane_policy policy, int patience)
{
    sr_lane *lane = sr_alloc(1, sizeof *lane);
    *lane = (sr_lane){setup, policy, patience, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};
    return lane;
}

void sr_lane_warm_up(sr_lane *lane)
{
    sr_worker_process_start(&lane->worker, &lane->setup, &(sr_error){0});
}

void sr_lane_interrupt(sr_lane *lane)
{
    pthread_mutex_lock(&lane->lock);
    lane->interrupted = lane->killed = true;
    sr_worker_process_kill(&lane->worker);
    pthread_cond_broadcast(&lane->changed);
    pthread_mutex_unlock(&lane->lock);
}

void sr_lane_free(sr_lane **lane)
{
    if (!*lane)
        return;
    sr_worker_process_end(&(*lane)->worker);
    free(*lane);
    *lane = NULL;
}

static uint64_t fold_string(uint64_t hash, const json_t *string)
{
    return sr_fold_bytes(hash, json_string_value(string), json_string_length(string));
}

static uint64_t scene_hash(const json_t *body)
{
    uint64_t hash = fold_string(fold_string(0, json_object_get(body, "path")), json_object_get(body, "text"));
    const json_t *sets = json_object_get(body, "sets");
    for (size_t i = 0; i < json_array_size(sets); i++)
        hash = fold_string(hash, json_array_get(sets, i));
    return hash;
}

static void wait_at_most(sr_lane *lane, double seconds)
{
    struct timespec until;
    clock_gettime(CLOCK_MONOTONIC, &until);
    const int64_t second = 1000000000, nanoseconds = until.tv_nsec + (int64_t)(seconds * 1e9);
    until = (struct timespec){until.tv_sec + nanoseconds / second, nanoseconds % second};
    pthread_cond_clockwait(&lane->changed, &lane->lock, CLOCK_MONOTONIC, &until);
}

/* With the lock held. False if the request goes stale first. */
static bool await_turn(sr_lane *lane, uint64_t scene)
{
    if (lane->policy == SR_DROP_ALL || (lane->policy == SR_DROP_OTHER_SCENES && scene != lane->latest_scene)) {
        lane->generation++;
        pthread_cond_broadcast(&lane->changed);
    }
    lane->latest_scene = scene;
    const uint64_t generation = lane->generation;
    while (lane->busy && generation == lane->generation && !lane->interrupted) {
        const double allowed = scene == lane->running_scene ? SECONDS_FOR_SAME_SCENE : SECONDS_FOR_OTHER_SCENE;
        const double left = lane->busy_since + allowed - sr_clock_seconds();
        if (lane->killed || lane->running_generation == generation) {
            pthread_cond_wait(&lane->changed, &lane->lock);
        } else if (left > 0) {
            wait_at_most(lane, left);
        } else {
            lane->killed = true;
            sr_worker_process_kill(&lane->worker);
        }
    }
    return generation == lane->generation && !lane->interrupted;
}

static bool refuse_as_stale(sr_request *request, sr_error *error)
{
    request->status = SR_HTTP_CONFLICT;
    return sr_fail(error, SR_BAD_INPUT, SR_NOWHERE, "a newer request has taken this one's place");
}

static bool explain_end(const sr_lane *lane, int status, sr_error *error)
{
    if (lane->patience && sr_clock_seconds() - lane->busy_since >= lane->patience)
        return sr_fail(error, SR_SYSTEM_FAILURE, SR_NOWHERE, "the renderer took more than %d s", lane->patience);
    if (WIFSIGNALED(status))
        return sr_fail(error, SR_SYSTEM_FAILURE, SR_NOWHERE,
                       "the renderer crashed on this scene (%s); it starts again at the next change",
                       sigdescr_np(WTERMSIG(status)) ? sigdescr_np(WTERMSIG(status)) : "unknown signal");
    return sr_fail(error, SR_SYSTEM_FAILURE, SR_NOWHERE,
                   "the renderer %s on this scene; it starts again at the next change",
                   WEXITSTATUS(status) == SR_SYSTEM_FAILURE ? "ran out of memory" : "crashed");
}

/* With the lock held, which it gives up while the worker works. */
static bool work(sr_lane *lane, sr_job_kind job, uint64_t scene, sr_request *request, sr_error *error)
{
    if (lane->worker.id && sr_worker_process_is_gone(&lane->worker))
        sr_worker_process_end(&lane->worker);
    if (!lane->worker.id && !sr_worker_process_start(&lane->worker, &lane->setup, error))
        return false;
    lane->busy = true;
    lane->killed = false;
    lane->busy_since = sr_clock_seconds();
    lane->running_generation = lane->generation;
    lane->running_scene = scene;
    pthread_mutex_unlock(&lane->lock);
    sr_job_outcome outcome = {0};
    const bool answered = sr_worker_process_ask(&lane->worker, job, request->body, lane->patience, request->arena,
                                                &outcome, &request->bytes);
    pthread_mutex_lock(&lane->lock);
    lane->busy = false;
    pthread_cond_broadcast(&lane->changed);
    if (lane->killed || !answered) {
        const int status = sr_worker_process_end(&lane->worker);
        return lane->killed ? refuse_as_stale(request, error) : explain_end(lane, status, error);
    }
    *error = outcome.error;
    request->status = outcome.status;
    return error->status == SR_OK;
}

bool sr_lane_run(sr_lane *lane, sr_job_kind job, sr_request *request, sr_error *error)
{
    const uint64_t scene = scene_hash(request->body);
    pthread_mutex_lock(&lane->lock);
    const bool ok = await_turn(lane, scene) ? work(lane, job, scene, request, error) : refuse_as_stale(request, error);
    pthread_mutex_unlock(&lane->lock);
    return ok;
}
