#include "render/listener.h"

#include "sim/event/event.h"

#include <stdlib.h>
#include <string.h>

enum { WINDOW = 4 * SR_SAMPLE_RATE, MOST_AT_ONCE = 20 * 1000 };

/* Sums of seconds round, and an event on the edge of a window, a cue or a loop belongs to what starts there. */
#define INSTANT 1e-7
/* A lens of 40 degrees stands this many frame heights away. */
#define LENS_DISTANCE 1.37f

static bool is_audible(const sr_effect_instance *instance)
{
    for (size_t i = 0; i < instance->effect->emitter_count; i++)
        if (instance->effect->emitters[i]->audible)
            return true;
    return false;
}

bool sr_scene_has_audible_events(const sr_scene *scene)
{
    for (size_t i = 0; i < scene->instances.count; i++)
        if (is_audible(&scene->instances.items[i]))
            return true;
    return false;
}

static double longest_voice(const sr_scene *scene)
{
    double longest = 0;
    for (size_t i = 0; i < scene->emitter_count; i++) {
        const sr_items *list = &scene->emitters[i]->events;
        const sr_event *events = list->items;
        for (size_t e = 0; e < list->count; e++)
            if (events[e].sound.timbre != SR_SILENCE)
                longest = fmax(longest, sr_voice_longest(&events[e].sound));
    }
    return longest;
}

void sr_listener_start(sr_listener *listener, const sr_scene *scene, sr_pool *pool)
{
    *listener = (sr_listener){scene, pool, {.for_sound = true, .cache = scene->cache}, .reached = INT64_MAX};
    listener->longest_tail =
        llround((longest_voice(scene) + SR_AUDIBLE_RANGE / SR_SPEED_OF_SOUND) * SR_SAMPLE_RATE) + 2;
    listener->loop_length = scene->loop ? llround(scene->loop_seconds * SR_SAMPLE_RATE) : 0;
    for (size_t i = 0; i < scene->simulated.count; i++) {
        const sr_effect_instance *instance = &scene->simulated.items[i];
        if (is_audible(instance))
            SR_PUSH(listener->audible, (sr_audible_instance){{instance, &listener->options, &listener->budget},
                                                             sr_instance_begin(instance),
                                                             sr_instance_end(instance)});
    }
}

void sr_listener_release(sr_listener *listener)
{
    for (size_t i = 0; i < listener->audible.count; i++)
        sr_playback_reset(&listener->audible.items[i].playback);
    free(listener->audible.items);
    free(listener->voices.items);
}

/* Fills in a voice's distance and pan, and gives the seconds that it takes to arrive. */
static double locate(const sr_scene *scene, sr_vec place, double seconds, double clip_seconds, sr_voice *voice)
{
    const sr_camera *camera = &scene->draw_scene.camera;
    const sr_view view =
        sr_adjust_view(&scene->draw_scene.adjust, clip_seconds,
                       sr_camera_view(camera, seconds, scene->draw_scene.width, scene->draw_scene.height));
    const sr_vec seen = sr_unrotate(view.axes, sr_sub(place, view.eye));
    const float magnify = view.focal / (view.perspective ? sr_max(fabsf(seen.z), SR_NEAREST) : 1);
    const float across =
        sr_clamp((1.2f * seen.x * magnify + 1.2f * (view.centre_x - view.half_width)) / view.half_width, -1e3f, 1e3f);
    voice->pan = across / sqrtf(1 + across * across);

    const bool pixels = scene->in_pixels;
    if (camera->kind == SR_VIEW_FIT || camera->kind == SR_VIEW_PIXELS) {
        /* These cameras stand nowhere, so nothing is late. */
        voice->distance =
            pixels ? 0 : sr_min(LENS_DISTANCE * 2 * view.half_height * view.zoom / view.focal, SR_AUDIBLE_RANGE / 10);
        return 0;
    }
    voice->distance = sr_length(seen) / (pixels ? SR_PIXELS_A_METRE : 1);
    return scene->sound_delay ? voice->distance / SR_SPEED_OF_SOUND : 0;
}

/* Some of the clip's time, within one pass through a loop, and the sample at which that pass starts. */
typedef struct {
    double from, to;
    int64_t origin;
} window;

static int64_t windows_a_loop(const sr_listener *self)
{
    return (self->loop_length + WINDOW - 1) / WINDOW;
}

/* A loop's passes count from the effect's start. */
static double first_pass(const sr_listener *self)
{
    return self->loop_length ? self->scene->draw_scene.adjust.start : 0;
}

static int64_t window_at(const sr_listener *self, int64_t sample)
{
    sample -= llround(first_pass(self) * SR_SAMPLE_RATE);
    const int64_t loops = self->loop_length ? sr_floor_divide(sample, self->loop_length) : 0;
    return loops * windows_a_loop(self) + sr_floor_divide(sample - loops * self->loop_length, WINDOW);
}

static window window_numbered(const sr_listener *self, int64_t number)
{
    const int64_t each = windows_a_loop(self), loops = each ? sr_floor_divide(number, each) : 0;
    const int64_t within = number - loops * each;
    const double to =
        each && within == each - 1 ? self->scene->loop_seconds : (double)((within + 1) * WINDOW) / SR_SAMPLE_RATE;
    return (window){first_pass(self) + (double)(within * WINDOW) / SR_SAMPLE_RATE, first_pass(self) + to,
                    loops * self->loop_length};
}

static void add_voice(sr_listener *self, const sr_sound_event *sound, window span, int64_t wanted_from)
{
    const sr_scene *scene = self->scene;
    const sr_effect_instance *instance = sound->instance;
    const double seconds = sr_instance_when(instance, sound->seconds);
    const double clip_seconds = fmin(fmax(sr_clock_when(scene->clock, seconds), span.from), span.to);
    const double made_at = clip_seconds + (double)span.origin / SR_SAMPLE_RATE;
    if (sr_scene_waits(scene, made_at))
        return;
    sr_voice voice = {.sound = &sound->event->sound, .params = sound->params, .key = sound->key};
    voice.params.gain *= sqrtf(1 - sr_instance_faded(instance, seconds));
    const double delay = locate(scene, sr_instance_point(instance, sound->position), seconds,
                                scene->facts.loops ? clip_seconds : made_at, &voice);
    if (voice.params.duration > 0) {
        const double pace = sr_clock_pace(scene->clock, clip_seconds) * instance->pace *
                            sr_clock_pace(instance->clock, seconds + instance->ahead);
        voice.params.duration = (float)fmin(voice.params.duration / pace, SR_LONGEST_SOUND);
    }
    if (!(voice.distance <= SR_AUDIBLE_RANGE))
        return;
    voice.start = span.origin + llround((clip_seconds + delay) * SR_SAMPLE_RATE);
    voice.length = llround(sr_voice_seconds(voice.sound, voice.params) * SR_SAMPLE_RATE);
    if (voice.length > 0 && voice.start + voice.length > wanted_from)
        SR_PUSH(self->voices, voice);
}

static bool collect_window(sr_listener *self, window span, int64_t wanted_from, sr_error *error)
{
    const sr_clock *clock = self->scene->clock;
    const double from = sr_clock_read(clock, span.from), to = sr_clock_read(clock, span.to);
    sr_sound_events sounds = {0};
    bool ok = true;
    for (size_t i = 0; i < self->audible.count && ok; i++) {
        sr_audible_instance *source = &self->audible.items[i];
        if (source->begin >= to || source->end < from - 1) {
            sr_playback_reset(&source->playback);
            continue;
        }
        const sr_effect_instance *instance = source->playback.instance;
        sounds.count = 0;
        ok = sr_playback_sounds(&source->playback, sr_instance_time(instance, fmax(from, source->begin) - INSTANT),
                                sr_instance_time(instance, to - INSTANT), &sounds, self->pool, error);
        for (size_t s = 0; s < sounds.count && ok; s++)
            add_voice(self, &sounds.items[s], span, wanted_from);
    }
    free(sounds.items);
    return ok;
}

/* Floats sum differently in another order. */
static int compare_voices(const void *first, const void *second)
{
    const sr_voice *a = first, *b = second;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    const double gaps[] = {(double)a->key - b->key,
                           (double)a->sound->timbre - b->sound->timbre,
                           (double)(a->length - b->length),
                           a->params.gain - b->params.gain,
                           a->params.size - b->params.size,
                           a->params.pitch - b->params.pitch,
                           a->pan - b->pan,
                           a->distance - b->distance};
    for (size_t i = 0; i < SR_COUNT(gaps); i++)
        if (gaps[i] != 0)
            return gaps[i] < 0 ? -1 : 1;
    return strcmp(a->sound->play.node->text, b->sound->play.node->text);
}

/* Drops the voices that are over by `from`, and refuses too many that sound before `to`. */
static bool drop_finished(sr_voices *voices, int64_t from, int64_t to, sr_error *error)
{
    size_t kept = 0, playing = 0;
    for (size_t i = 0; i < voices->count; i++) {
        const sr_voice voice = voices->items[i];
        if (voice.start + voice.length <= from)
            continue;
        voices->items[kept++] = voice;
        if (voice.start < to && ++playing > MOST_AT_ONCE)
            return sr_fail(error, SR_BAD_INPUT, voice.sound->play.node->where,
                           "more than the limit of %d sounds play at once; give the event a \"chance\"", MOST_AT_ONCE);
    }
    voices->count = kept;
    return true;
}

bool sr_listener_seek(sr_listener *listener, int64_t from, int64_t to, sr_error *error)
{
    if (!listener->audible.count)
        return true;
    const int64_t earliest = window_at(listener, from - listener->longest_tail);
    if (from < listener->reached || earliest > listener->next_window) {
        listener->voices.count = 0;
        listener->next_window = earliest;
    }
    listener->reached = INT64_MAX;
    const size_t known = listener->voices.count;
    for (const int64_t last = window_at(listener, to); listener->next_window <= last; listener->next_window++)
        if (!collect_window(listener, window_numbered(listener, listener->next_window), from, error))
            return false;
    if (listener->voices.count > known)
        qsort(listener->voices.items, listener->voices.count, sizeof(sr_voice), compare_voices);
    if (!drop_finished(&listener->voices, from, to, error))
        return false;
    listener->reached = from;
    return true;
}
