#include "render/listener.h"

#include "sim/event/event.h"
#include "sim/troupe.h"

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

static double clip_length(const sr_scene *scene)
{
    return sr_frame_seconds(&scene->facts, scene->facts.frames);
}

void sr_hearing_start(sr_hearing *hearing, const sr_scene *scene, sr_pool *pool)
{
    *hearing = (sr_hearing){scene, pool, .reached = INT64_MAX};
    hearing->memory = llround((longest_voice(scene) + SR_EARSHOT / SR_SPEED_OF_SOUND) * SR_SAMPLE_RATE) + 2;
    hearing->lap = scene->loop ? llround(clip_length(scene) * SR_SAMPLE_RATE) : 0;
    for (size_t i = 0; i < scene->simulated.count; i++) {
        const sr_effect_instance *instance = &scene->simulated.items[i];
        if (is_audible(instance))
            SR_PUSH(hearing->performers,
                    (sr_performer){instance, sr_instance_begin(instance), sr_instance_end(instance)});
    }
}

void sr_hearing_release(sr_hearing *hearing)
{
    free(hearing->performers.items);
    free(hearing->voices.items);
}

/* Fills in a voice's distance and pan, and gives the seconds that it takes to arrive. */
static double locate(const sr_scene *scene, sr_vec place, double seconds, sr_voice *voice)
{
    const sr_camera *camera = &scene->draw_scene.camera;
    const sr_view view = sr_camera_view(camera, seconds, scene->draw_scene.width, scene->draw_scene.height);
    const sr_vec seen = sr_unrotate(view.axes, sr_sub(place, view.eye));
    const float magnify = view.focal / (view.perspective ? sr_max(fabsf(seen.z), SR_NEAREST) : 1);
    const float across = sr_clamp(1.2f * seen.x * magnify / view.centre_x, -1e3f, 1e3f);
    voice->pan = across / sqrtf(1 + across * across);

    const bool pixels = scene->in_pixels;
    if (camera->kind == SR_VIEW_FIT || camera->kind == SR_VIEW_PIXELS) {
        /* These cameras stand nowhere, so nothing is late. */
        voice->distance = pixels ? 0 : sr_min(LENS_DISTANCE * 2 * view.centre_y / view.focal, SR_EARSHOT / 10);
        return 0;
    }
    voice->distance = sr_length(seen) / (pixels ? SR_PIXELS_A_METRE : 1);
    return scene->sound_delay ? voice->distance / SR_SPEED_OF_SOUND : 0;
}

/* Some of the clip's time, within one lap of a loop, and the sample at which that lap starts. */
typedef struct {
    double from, to;
    int64_t origin;
} window;

static int64_t windows_a_lap(const sr_hearing *self)
{
    return (self->lap + WINDOW - 1) / WINDOW;
}

static int64_t window_at(const sr_hearing *self, int64_t sample)
{
    const int64_t laps = self->lap ? sr_floor_divide(sample, self->lap) : 0;
    return laps * windows_a_lap(self) + sr_floor_divide(sample - laps * self->lap, WINDOW);
}

static window window_numbered(const sr_hearing *self, int64_t number)
{
    const int64_t each = windows_a_lap(self), laps = each ? sr_floor_divide(number, each) : 0;
    const int64_t within = number - laps * each;
    const double to =
        each && within == each - 1 ? clip_length(self->scene) : (double)((within + 1) * WINDOW) / SR_SAMPLE_RATE;
    return (window){(double)(within * WINDOW) / SR_SAMPLE_RATE, to, laps * self->lap};
}

static void hear(sr_hearing *self, const sr_sounding *sounding, window span, int64_t wanted_from)
{
    const sr_scene *scene = self->scene;
    const sr_effect_instance *instance = sounding->instance;
    const double seconds = sr_instance_when(instance, sounding->seconds);
    const double clip_seconds = fmin(fmax(sr_clock_when(scene->clock, seconds), span.from), span.to);
    sr_voice voice = {.sound = &sounding->event->sound, .playing = sounding->playing, .key = sounding->key};
    const double delay = locate(scene, sr_instance_point(instance, sounding->position), seconds, &voice);
    if (voice.playing.duration > 0) {
        const double pace = sr_clock_pace(scene->clock, clip_seconds) * instance->pace *
                            sr_clock_pace(instance->clock, seconds + instance->ahead);
        voice.playing.duration = (float)fmin(voice.playing.duration / pace, SR_LONGEST_SOUND);
    }
    if (!(voice.distance <= SR_EARSHOT))
        return;
    voice.start = span.origin + llround((clip_seconds + delay) * SR_SAMPLE_RATE);
    voice.length = llround(sr_voice_seconds(voice.sound, voice.playing) * SR_SAMPLE_RATE);
    if (voice.length > 0 && voice.start + voice.length > wanted_from)
        SR_PUSH(self->voices, voice);
}

static bool listen_to(sr_hearing *self, window span, int64_t wanted_from, sr_error *error)
{
    const sr_clock *clock = self->scene->clock;
    const double from = sr_clock_read(clock, span.from), to = sr_clock_read(clock, span.to);
    sr_soundings soundings = {0};
    bool ok = true;
    for (size_t i = 0; i < self->performers.count && ok; i++) {
        const sr_performer *performer = &self->performers.items[i];
        if (performer->begin >= to || performer->end < from - 1)
            continue;
        const sr_effect_instance *instance = performer->instance;
        soundings.count = 0;
        ok = sr_instance_listen(instance, sr_instance_time(instance, fmax(from, performer->begin) - INSTANT),
                                sr_instance_time(instance, to - INSTANT), &soundings, self->pool, error);
        for (size_t s = 0; s < soundings.count && ok; s++)
            hear(self, &soundings.items[s], span, wanted_from);
    }
    free(soundings.items);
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
                           a->playing.gain - b->playing.gain,
                           a->playing.size - b->playing.size,
                           a->playing.pitch - b->playing.pitch,
                           a->pan - b->pan,
                           a->distance - b->distance};
    for (size_t i = 0; i < SR_COUNT(gaps); i++)
        if (gaps[i] != 0)
            return gaps[i] < 0 ? -1 : 1;
    return strcmp(a->sound->play.node->text, b->sound->play.node->text);
}

/* Drops the voices that are over by `from`, and refuses too many that sound before `to`. */
static bool thin_out(sr_voices *voices, int64_t from, int64_t to, sr_error *error)
{
    size_t kept = 0, sounding = 0;
    for (size_t i = 0; i < voices->count; i++) {
        const sr_voice voice = voices->items[i];
        if (voice.start + voice.length <= from)
            continue;
        voices->items[kept++] = voice;
        if (voice.start < to && ++sounding > MOST_AT_ONCE)
            return sr_fail(error, SR_BAD_INPUT, voice.sound->play.node->where,
                           "more than the limit of %d sounds play at once; give the event a \"chance\"", MOST_AT_ONCE);
    }
    voices->count = kept;
    return true;
}

bool sr_hearing_reach(sr_hearing *hearing, int64_t from, int64_t to, sr_error *error)
{
    if (!hearing->performers.count)
        return true;
    const int64_t earliest = window_at(hearing, from - hearing->memory);
    if (from < hearing->reached || earliest > hearing->next_window) {
        hearing->voices.count = 0;
        hearing->next_window = earliest;
    }
    hearing->reached = INT64_MAX;
    const size_t known = hearing->voices.count;
    for (const int64_t last = window_at(hearing, to); hearing->next_window <= last; hearing->next_window++)
        if (!listen_to(hearing, window_numbered(hearing, hearing->next_window), from, error))
            return false;
    if (hearing->voices.count > known)
        qsort(hearing->voices.items, hearing->voices.count, sizeof(sr_voice), compare_voices);
    if (!thin_out(&hearing->voices, from, to, error))
        return false;
    hearing->reached = from;
    return true;
}
