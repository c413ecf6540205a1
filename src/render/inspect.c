/* Questions about a scene's particles that need no picture. */
#include "render/loaded.h"

#include "sim/sim.h"

static void visit_slice(const sr_slice *slice, void (*visit)(void *context, const sr_particle *particle), void *context)
{
    sr_sample sample;
    if (!sr_slice_sample(slice, &sample))
        return;
    const sr_word *ids = (const sr_word *)sr_batch_read(slice->batch, SR_SERIAL);
    for (int i = 0; i < slice->batch->count; i++) {
        if (sample.shown[i] == 0)
            continue;
        sr_particle particle = {slice->source->emitter->name,
                                ids[i],
                                sample.age[i],
                                sample.block.input[SR_IN_LIFE][i],
                                .size = sample.size[0][i],
                                .angle = sample.angle[i],
                                .color[3] = sample.alpha[i]};
        for (int axis = 0; axis < 3; axis++) {
            particle.position[axis] = sample.position[axis][i];
            particle.velocity[axis] = sample.velocity[axis][i];
            particle.color[axis] = sample.color[axis][i];
        }
        visit(context, &particle);
    }
}

/* Passes particles on under their cue's name, and the scene's way up. */
typedef struct {
    void (*visit)(void *context, const sr_particle *particle);
    void *context;
    const sr_performance *performance;
    const char *name;
} relabelling;

static void relabel(void *context, const sr_particle *own)
{
    const relabelling *self = context;
    sr_particle particle = *own;
    particle.emitter = self->name;
    if (self->performance->flipped) {
        particle.position[1] = 2 * self->performance->position.y - own->position[1];
        particle.velocity[1] = -own->velocity[1];
        particle.angle = -own->angle;
    }
    self->visit(self->context, &particle);
}

bool sr_scene_particles(const sr_scene *scene, double seconds, sr_pool *pool,
                        void (*visit)(void *context, const sr_particle *particle), void *context, sr_error *error)
{
    sr_sim *sim = sr_sim_new(scene->performances.items, scene->performances.count, 0, pool);
    const bool ok = sr_sim_seek(sim, sr_scene_time(scene, seconds), error);
    size_t count = 0;
    const sr_slice *slices = sr_sim_slices(sim, &count);
    sr_arena *names = sr_arena_new();
    for (size_t i = 0; i < count; i++) {
        const sr_source *source = slices[i].source;
        const char *name = sr_arena_printf(names, "%s%s", source->performance->name, source->emitter->name);
        visit_slice(&slices[i], relabel, &(relabelling){visit, context, source->performance, name});
    }
    sr_arena_free(&names);
    sr_sim_free(&sim);
    return ok;
}

bool sr_scene_peak_particles(const sr_scene *scene, sr_pool *pool, int64_t *peak, sr_error *error)
{
    sr_sim *sim = sr_sim_new(scene->performances.items, scene->performances.count, 0, pool);
    bool ok = true;
    *peak = 0;
    for (int64_t frame = 0; ok && frame < scene->facts.frames; frame++) {
        ok = sr_sim_seek(sim, sr_scene_time(scene, sr_frame_seconds(&scene->facts, frame)), error);
        size_t count = 0;
        const sr_slice *slices = sr_sim_slices(sim, &count);
        int64_t alive = 0;
        sr_sample sample;
        for (size_t i = 0; i < count; i++)
            alive += sr_slice_census(&slices[i], &sample);
        *peak = alive > *peak ? alive : *peak;
    }
    sr_sim_free(&sim);
    return ok;
}
