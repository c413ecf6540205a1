#include "edit/worker/strip.h"

#include "load/cues/shells.h"
#include "load/document.h"

#include <stdlib.h>

enum { WIDTH = SR_STRIP_WIDTH, HEIGHT = SR_STRIP_HEIGHT, FRAMES = SR_STRIP_FRAMES };
enum { ROW_BYTES = 4 * WIDTH, FRAME_BYTES = ROW_BYTES * HEIGHT };
enum { BRIEF_SECONDS = 2, SECONDS_TO_FILL = 3, SECONDS_OF_A_BREAK = 5, LONGEST_WHOLE_SECONDS = 25 };
enum { VISIBLE_LEVEL = 40, MOST_ZOOM = 4 };
static const double LIVELY_SHARE = 0.15, FILLED_SHARE = 0.85;

typedef struct {
    sr_worker_state *worker;
    sr_arena *arena;
    sr_scene_staging staging;
    double from, seconds; /* of the clip */
} strip_plan;

/* Frames from evenly spaced moments, each over black and in the middle of its place. */
static const uint8_t *draw(const strip_plan *plan, sr_error *error)
{
    const sr_scene_staging *staging = &plan->staging;
    const ptrdiff_t left = (WIDTH - staging->width) / 2, top = (HEIGHT - staging->height) / 2;
    uint8_t *strip = sr_arena_alloc(plan->arena, FRAMES, FRAME_BYTES);
    for (ptrdiff_t i = 0; i < FRAMES; i++) {
        const double seconds = plan->from + plan->seconds * (double)i / FRAMES;
        const uint8_t *from = sr_worker_draw(plan->worker, staging, SR_NORMAL, seconds, error);
        if (!from)
            return NULL;
        for (ptrdiff_t y = 0; y < staging->height; y++) {
            uint8_t *to = strip + i * FRAME_BYTES + (top + y) * ROW_BYTES + left * 4;
            for (int x = 0; x < staging->width; x++, from += 4, to += 4)
                for (int channel = 0; channel < 3; channel++)
                    to[channel] = (uint8_t)(from[channel] * from[3] / UINT8_MAX);
        }
    }
    return strip;
}

/* Keeps the time in which a strip differs much from an empty picture, which as a rule its first or its last is. */
static void keep_liveliest(strip_plan *plan, const uint8_t *strip)
{
    const uint8_t *final = strip + (ptrdiff_t)(FRAMES - 1) * FRAME_BYTES;
    double changes[FRAMES] = {0}, most = 0;
    for (ptrdiff_t i = 0; i < FRAMES; i++) {
        for (ptrdiff_t byte = 0; byte < FRAME_BYTES; byte++)
            changes[i] += abs(strip[i * FRAME_BYTES + byte] - sr_min_int(strip[byte], final[byte]));
        most = fmax(most, changes[i]);
    }
    int first = 0, last = FRAMES - 1;
    while (first < last && changes[first] < most * LIVELY_SHARE)
        first++;
    while (last > first && changes[last] < most * LIVELY_SHARE)
        last--;
    const double step = plan->seconds / FRAMES, skipped = fmax(first - 0.75, 0);
    plan->from += skipped * step;
    plan->seconds = (last + 0.75 - skipped) * step;
}

/* Framed with its whole climb, a break would be some thirty pixels wide. */
static void zoom_to_lights(strip_plan *plan, const uint8_t *strip)
{
    int left = WIDTH, right = 0, top = HEIGHT, bottom = 0;
    for (ptrdiff_t byte = 0; byte < (ptrdiff_t)FRAMES * FRAME_BYTES; byte++) {
        if (strip[byte] < VISIBLE_LEVEL)
            continue;
        const int x = (int)(byte % ROW_BYTES / 4), y = (int)(byte % FRAME_BYTES / ROW_BYTES);
        left = sr_min_int(left, x);
        right = sr_max_int(right, x + 1);
        top = sr_min_int(top, y);
        bottom = sr_max_int(bottom, y + 1);
    }
    if (left >= right)
        return;
    const double fit = FILLED_SHARE * fmin((double)WIDTH / (right - left), (double)HEIGHT / (bottom - top));
    plan->staging.lens =
        sr_lens_toward((left + right) / 2.0 / WIDTH, (top + bottom) / 2.0 / HEIGHT, fmin(fmax(fit, 1), MOST_ZOOM));
}

static const uint8_t *draw_one_shot(strip_plan *plan, bool shell, sr_error *error)
{
    size_t count = 0;
    const sr_shell *shells = shell ? sr_scene_shells(plan->worker->scene, plan->arena, &count) : NULL;
    if (count == 1) {
        plan->from = shells->breaks + 0.02;
        plan->seconds = fmin(plan->seconds - plan->from, SECONDS_OF_A_BREAK);
    }
    const uint8_t *survey = draw(plan, error);
    if (!survey)
        return NULL;
    keep_liveliest(plan, survey);
    if (shell)
        zoom_to_lights(plan, survey);
    return draw(plan, error);
}

/* An effect that goes on is shown near its own speed once it is under way, and so is the middle of a show. One that
 * plays once is shown whole, without the stillness at either end. */
const uint8_t *sr_strip_draw(sr_worker_state *worker, bool shell, sr_arena *arena, sr_error *error)
{
    const sr_scene *scene = worker->scene;
    const double length = sr_frame_seconds(&scene->facts, scene->facts.frames);
    strip_plan plan = {worker, arena, {scene->facts.width, scene->facts.height}, 0, fmin(length, BRIEF_SECONDS)};
    if (scene->loop || scene->top->prewarm > 0)
        return draw(&plan, error);
    if (scene->top->endless || length > LONGEST_WHOLE_SECONDS) {
        const sr_effect_instance *middle = &scene->instances.items[scene->instances.count / 2];
        const double begin = middle->cue ? fmax(sr_clock_when(scene->clock, sr_instance_begin(middle)), 0) : 0;
        plan.from = fmin(begin + SECONDS_TO_FILL, length - plan.seconds);
        return draw(&plan, error);
    }
    /* A gas would cost as much to run again, and its smoke lingers long after the best of it. */
    plan.seconds = scene->gas_count ? fmin(length / 2, 2 * BRIEF_SECONDS) : length;
    return scene->gas_count ? draw(&plan, error) : draw_one_shot(&plan, shell, error);
}
