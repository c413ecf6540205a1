/* Turns a scene's events into the voices that its camera hears. */
#pragma once

#include "base/pool.h"
#include "load/compiled.h"
#include "sim/playback.h"
#include "sound/synth.h"

typedef SR_ARRAY(sr_voice) sr_voices;

typedef struct {
    sr_playback playback;
    double begin, end; /* in scene time */
} sr_audible_instance;

/* Events are gathered a window of the clip's time at once. Windows are numbered, and lie where they do whatever
 * range is asked for. */
typedef struct {
    const sr_scene *scene;
    sr_pool *pool;
    sr_sim_options options;
    sr_memory_budget budget;
    SR_ARRAY(sr_audible_instance) audible; /* the instances that can make a sound */
    int64_t longest_tail;                  /* the most samples from an event to the end of its voice */
    int64_t loop_length;                   /* the samples in a loop; else 0 */
    int64_t next_window, reached;
    sr_voices voices; /* in an order that depends on nothing but themselves */
} sr_listener;

bool sr_scene_has_audible_events(const sr_scene *scene);

/* It must stay where it is. */
void sr_listener_start(sr_listener *listener, const sr_scene *scene, sr_pool *pool);
void sr_listener_release(sr_listener *listener);

/* Makes `voices` hold every one that sounds among these samples, and perhaps some that start later. */
bool sr_listener_seek(sr_listener *listener, int64_t from, int64_t to, sr_error *error);
