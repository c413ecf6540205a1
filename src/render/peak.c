#include "render/peak.h"

#include "load/compiled.h"
#include "sim/sim.h"

#include <stdlib.h>

enum {
    EXACT_SECONDS = 60,
    LOOKS_A_SECOND = 5,
    MOST_SECONDS = 24,
    BUSY_SECONDS = 5, /* about how long a shell's stars last from its launch */
    /* The particles of the seconds' peaks that a search may add up to. Being no clock, it gives one answer anywhere. */
    SEARCH_BUDGET = 60 * 1000,
};

/* One second of the clip. */
typedef struct {
    int64_t second;
    ptrdiff_t emitters; /* of the instances that began shortly before */
    uint32_t tie_break;
} clip_second;

/* Raises `peak` to the most in frames first, first + step... short of `past`. */
static bool count_frames(const sr_scene *scene, sr_sim *sim, int64_t first, int64_t past, int64_t step, int64_t *peak,
                         sr_error *error)
{
    for (int64_t frame = first; frame < past; frame += step) {
        if (!sr_sim_seek(sim, sr_scene_sim_time(scene, sr_frame_seconds(&scene->facts, frame)), error))
            return false;
        size_t count = 0;
        const sr_slice *slices = sr_sim_slices(sim, &count);
        int64_t alive = 0;
        sr_sample sample;
        for (size_t i = 0; i < count; i++)
            alive += sr_slice_count_alive(&slices[i], &sample);
        *peak = alive > *peak ? alive : *peak;
    }
    return true;
}

static int busiest_first(const void *first, const void *second)
{
    const clip_second *a = first, *b = second;
    if (a->emitters != b->emitters)
        return SR_COMPARE(b->emitters, a->emitters);
    return a->tie_break != b->tie_break ? SR_COMPARE(a->tie_break, b->tie_break) : SR_COMPARE(a->second, b->second);
}

/* Among equals the last comes first, for scenes that only fill up, and the rest by a hash. Release with free. */
static clip_second *rank_seconds(const sr_scene *scene, int64_t seconds)
{
    clip_second *candidates = sr_alloc((size_t)seconds, sizeof *candidates);
    for (int64_t i = 0; i < seconds; i++)
        candidates[i] = (clip_second){i, .tie_break = i == seconds - 1 ? 0 : sr_hash(1, (uint32_t)i)};
    for (size_t i = 0; i < scene->instances.count; i++) {
        const sr_effect_instance *instance = &scene->instances.items[i];
        const double start = sr_clock_when(scene->clock, fmax(instance->shown_from, 0));
        const int64_t first = (int64_t)fmin(fmax(start, 0), (double)seconds);
        for (int64_t second = first; second < first + BUSY_SECONDS && second < seconds; second++)
            candidates[second].emitters += (ptrdiff_t)instance->effect->emitter_count;
    }
    qsort(candidates, (size_t)seconds, sizeof *candidates, busiest_first);
    return candidates;
}

static bool search(const sr_scene *scene, sr_sim *sim, int64_t seconds, int64_t *peak, sr_error *error)
{
    const double fps = 1 / sr_frame_seconds(&scene->facts, 1), last = (double)scene->facts.frames - 1;
    clip_second *candidates = rank_seconds(scene, seconds);
    bool ok = true;
    for (int64_t i = 0, spent = 0; ok && i < MOST_SECONDS && spent < SEARCH_BUDGET; i++) {
        int64_t most = 0;
        const double first = fmin((double)candidates[i].second * fps, last);
        ok = count_frames(scene, sim, (int64_t)first, (int64_t)fmin(first + fps, last) + 1,
                          (int64_t)ceil(fps / LOOKS_A_SECOND), &most, error);
        spent += most;
        *peak = most > *peak ? most : *peak;
    }
    free(candidates);
    return ok;
}

bool sr_scene_peak_is_exact(const sr_scene_facts *facts)
{
    return sr_frame_seconds(facts, facts->frames - 1) <= EXACT_SECONDS;
}

bool sr_scene_peak_particles(const sr_scene *scene, sr_pool *pool, int64_t *peak, sr_error *error)
{
    sr_sim *sim =
        sr_sim_new(scene->simulated.items, scene->simulated.count, (sr_sim_options){.cache = scene->cache}, pool);
    const int64_t seconds = (int64_t)ceil(sr_frame_seconds(&scene->facts, scene->facts.frames));
    *peak = 0;
    const bool ok = sr_scene_peak_is_exact(&scene->facts)
                        ? count_frames(scene, sim, 0, scene->facts.frames, 1, peak, error)
                        : search(scene, sim, seconds, peak, error);
    sr_sim_free(&sim);
    return ok;
}
