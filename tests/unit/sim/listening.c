/* A soundtrack is made a window at a time, and no window may run again the ticks before it. */
#include "load/scene.h"
#include "render/listener.h"

#include <criterion/criterion.h>
#include <string.h>

enum { SECONDS = 40 };

/* With no cache nothing clears `unsaved_work`, so it counts every tick that a seek runs. */
static double work_of_listening(const sr_scene *scene, int64_t samples_at_once)
{
    sr_listener listener;
    sr_listener_start(&listener, scene, NULL);
    cr_assert_eq(listener.audible.count, 1);
    sr_playback *playback = &listener.audible.items[0].playback;
    double work = 0;
    for (int64_t from = 0; from < (int64_t)SECONDS * SR_SAMPLE_RATE; from += samples_at_once) {
        sr_error error = {0};
        cr_assert(sr_listener_seek(&listener, from, from + samples_at_once, &error), "%s", error.message);
        work += playback->unsaved_work;
        playback->unsaved_work = 0;
    }
    cr_expect_gt(listener.voices.count, 0);
    sr_listener_release(&listener);
    return work;
}

Test(listening, window_by_window_costs_what_one_pass_does)
{
    const char *text = "duration: 40\n"
                       "prewarm: 0.37\n"
                       "time_scale: 1.1\n"
                       "camera: {position: [0, 0, 5]}\n"
                       "emitters: {a: {rate: 9, max_alive: 3, life: 0.5..1, events: {when: death, sound: boom}}}";
    sr_error error = {0};
    sr_scene *scene =
        sr_scene_load("capped.yaml", &(sr_scene_options){.text = {(const uint8_t *)text, strlen(text)}}, &error);
    cr_assert(scene, "%s", error.message);
    const double once = work_of_listening(scene, (int64_t)SECONDS * SR_SAMPLE_RATE);
    cr_expect_gt(once, 0);
    cr_expect_float_eq(work_of_listening(scene, SR_SAMPLE_RATE / 10) / once, 1, 0.05);
    sr_scene_free(&scene);
}
