/* Forked workers that draw runs of frames in turn into shared memory, for a parent that takes them in order.
 * One GL context cannot keep a large machine busy, and several in one process hold each other up. */
#pragma once

#include "base/pixels.h"
#include "load/scene.h"
#include "render/job.h"

typedef struct sr_workers sr_workers;
typedef struct sr_worker sr_worker;

/* Runs in a worker. `share` is the job with that worker's frames and threads, and no outputs. */
typedef bool sr_worker_main(sr_worker *worker, const sr_scene *scene, const sr_job *share,
                            double busy_seconds[SR_STAGE_COUNT], sr_error *error);

/* NULL if this process must draw the job itself: it has few threads, has opened GL before, or cannot fork.
 * It stops the render context's threads first, so call it before anything borrows them or starts others. */
sr_workers *sr_workers_start(const sr_scene *scene, const sr_job *job, sr_render_context *render_context,
                             sr_worker_main *work);
/* Whether a render with so many threads may still use workers. */
bool sr_workers_possible(int threads);
/* Ends the workers, whatever they are doing, and waits for them. */
void sr_workers_free(sr_workers **workers);

/* Waits for the job's next frame and points each form that is not NULL at it, until the next call. Every call wants
 * the same forms. */
bool sr_workers_take(sr_workers *workers, sr_frame_forms *frame, sr_error *error);
/* After the last frame: adds the seconds that the workers' stages were busy, and takes off those spent waiting for
 * them. Also tells the job what drew its frames. */
void sr_workers_add_busy(sr_workers *workers, double busy_seconds[SR_STAGE_COUNT]);

/* Waits until there is room for the worker's next frame. */
sr_frame_forms sr_worker_room(sr_worker *worker);
void sr_worker_deliver(sr_worker *worker);
