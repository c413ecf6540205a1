#include "edit/worker/sound.h"

#include "asset/av/sound_format.h"
#include "edit/worker/numbers.h"
#include "edit/worker/state.h"
#include "load/music.h"

enum { PEAKS_A_SECOND = 100, SAMPLES_A_PEAK = SR_SAMPLE_RATE / PEAKS_A_SECOND, MOST_SECONDS = 10 };

static bool load(sr_request *request, bool unframed, sr_error *error)
{
    sr_scene_source source;
    if (!sr_scene_source_read(request, &source, error))
        return false;
    source.options.unframed = unframed;
    return sr_worker_load(request->state, &source, error);
}

static bool add_peaks(json_t *peaks, const sr_music *music, sr_arena *arena, sr_error *error)
{
    float *second = sr_arena_alloc(arena, (size_t)2 * SR_SAMPLE_RATE, sizeof *second);
    const int64_t count = music->stream ? (int64_t)ceil(music->end * PEAKS_A_SECOND - 1e-6) : 0;
    for (int64_t i = 0; i < count; i++) {
        if (i % PEAKS_A_SECOND == 0) {
            memset(second, 0, sizeof *second * 2 * SR_SAMPLE_RATE);
            if (!sr_music_add(music, i * SAMPLES_A_PEAK, SR_SAMPLE_RATE, second, error))
                return false;
        }
        const float *samples = second + i % PEAKS_A_SECOND * 2 * SAMPLES_A_PEAK;
        float peak = 0;
        for (int sample = 0; sample < 2 * SAMPLES_A_PEAK; sample++)
            peak = sr_max(peak, fabsf(samples[sample]));
        sr_json_add(peaks, NULL, sr_json_rounded("%.3f", sr_min(peak, 1)));
    }
    return true;
}

bool sr_answer_music(sr_request *request, sr_error *error)
{
    if (!load(request, true, error))
        return false;
    const sr_scene *scene = ((sr_worker_state *)request->state)->scene;
    const sr_music *music = &scene->music;
    /* Music that is too long to analyse still has a waveform. */
    const bool has_beats =
        music->stream ? sr_sound_stream_seconds(music->stream) <= SR_MAX_ANALYSED_SECONDS : music->bpm > 0;
    const sr_music_analysis *analysis = has_beats ? sr_scene_analyse_music(scene, request->arena, error) : NULL;
    if (has_beats && !analysis)
        return false;
    const double until = music->stream ? INFINITY : sr_frame_seconds(&scene->facts, scene->facts.frames);
    json_t *beats = sr_json_pack("[]"), *peaks = sr_json_pack("[]");
    for (size_t i = 0, count = analysis ? sr_beats_until(analysis->beats, until) : 0; i < count; i++)
        sr_json_add(beats, NULL, sr_seconds_json(analysis->beats.items[i].seconds));
    const bool ok = add_peaks(peaks, music, request->arena, error);
    request->bytes =
        sr_rounded_json_bytes(request->arena, sr_json_pack("{so so so si}", "beats", beats, "bpm",
                                                           sr_json_rounded("%.5g", analysis ? analysis->bpm : 0.0),
                                                           "peaks", peaks, "rate", PEAKS_A_SECOND));
    return ok;
}

static int64_t sample_of(const sr_scene_facts *facts, double frame)
{
    return llround(sr_frame_seconds(facts, (int64_t)fmin(fmax(frame, 0), (double)facts->frames)) * SR_SAMPLE_RATE);
}

bool sr_answer_sound(sr_request *request, sr_error *error)
{
    sr_worker_state *worker = request->state;
    double frame = 0, frames = 0;
    /* The camera is the listener, so it must be fitted. */
    if (!sr_request_unpack(request, error, "{sF sF}", "frame", &frame, "frames", &frames) ||
        !load(request, false, error))
        return false;
    const int64_t first = sample_of(&worker->scene->facts, frame),
                  last = sample_of(&worker->scene->facts, frame + frames);
    const size_t count = (size_t)fmin(fmax((double)(last - first), 0), MOST_SECONDS * SR_SAMPLE_RATE);
    float *stereo = sr_arena_alloc(request->arena, 2 * count + 1, sizeof *stereo);
    request->bytes = (sr_bytes){(const uint8_t *)stereo, 2 * count * sizeof *stereo};
    if (!worker->soundtrack)
        worker->soundtrack = sr_soundtrack_new(worker->scene, sr_render_context_pool(worker->context));
    if (!count || sr_soundtrack_mix(worker->soundtrack, first, count, stereo, error))
        return true;
    sr_soundtrack_free(&worker->soundtrack);
    return false;
}
