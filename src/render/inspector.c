#include "render/inspector.h"

#include "load/variables.h"

#include <stdlib.h>

typedef struct {
    sr_particle_visitor *visit;
    void *context;
    const sr_sample_visitor *samples;
    /* Of the emitter being visited. */
    const char *name;
    size_t columns[SR_MAX_VARIABLES];
    float *variables;
} visitor;

static void visit_slice(const sr_slice *slice, const visitor *self)
{
    sr_sample sample;
    if (!sr_slice_sample(slice, &sample))
        return;
    if (self->samples)
        self->samples->visit(self->samples->context, slice, &sample);
    const sr_lane_uint *ids = (const sr_lane_uint *)sr_batch_read(slice->batch, SR_SERIAL);
    for (int i = 0; i < slice->batch->count; i++) {
        if (sample.shown[i] == 0)
            continue;
        sr_particle particle = {self->name,
                                ids[i],
                                sample.age[i],
                                sample.block.input[SR_IN_LIFE][i],
                                .size = sample.size[0][i],
                                .angle = sample.angle[i],
                                .color[3] = sample.alpha[i],
                                .variables = self->variables};
        for (int axis = 0; axis < 3; axis++) {
            particle.position[axis] = sample.position[axis][i];
            particle.velocity[axis] = sample.velocity[axis][i];
            particle.color[axis] = sample.color[axis][i];
        }
        for (int slot = 0; slot < slice->source->emitter->rules.slots; slot++)
            self->variables[self->columns[slot]] = sample.variables[slot][i];
        self->visit(self->context, &particle);
    }
}

sr_inspector *sr_inspector_new(const sr_scene *scene, bool shows_gases, sr_pool *pool)
{
    sr_inspector *inspector = sr_alloc(1, sizeof *inspector);
    const sr_sim_options options = {.shows_gases = shows_gases, .cache = scene->cache};
    *inspector = (sr_inspector){scene, sr_sim_new(scene->simulated.items, scene->simulated.count, options, pool)};
    return inspector;
}

void sr_inspector_free(sr_inspector **inspector)
{
    if (!*inspector)
        return;
    sr_sim_free(&(*inspector)->sim);
    free(*inspector);
    *inspector = NULL;
}

bool sr_inspector_seek(sr_inspector *inspector, double seconds, sr_error *error)
{
    inspector->seconds = seconds;
    return sr_sim_seek(inspector->sim, sr_scene_sim_time(inspector->scene, seconds), error);
}

void sr_inspector_list(const sr_inspector *inspector, sr_particle_visitor *visit, void *context,
                       const sr_sample_visitor *samples)
{
    const sr_scene *scene = inspector->scene;
    size_t count = 0;
    const sr_slice *slices = sr_sim_slices(inspector->sim, &count);
    sr_arena *arena = sr_arena_new();
    visitor self = {visit, context, samples,
                    .variables = sr_arena_alloc(arena, scene->facts.variable_count, sizeof(float))};
    for (size_t i = 0; i < count; i++) {
        const sr_source *source = slices[i].source;
        if (i == 0 || source != slices[i - 1].source) {
            self.name = sr_arena_printf(arena, "%s%s", source->instance->name, source->emitter->name);
            sr_variables_columns(scene, source->emitter, self.columns);
            for (size_t column = 0; column < scene->facts.variable_count; column++)
                self.variables[column] = NAN;
        }
        visit_slice(&slices[i], &self);
    }
    sr_arena_free(&arena);
}

bool sr_scene_particles(const sr_scene *scene, double seconds, sr_pool *pool, sr_particle_visitor *visit, void *context,
                        sr_error *error)
{
    sr_inspector *inspector = sr_inspector_new(scene, false, pool);
    const bool ok = sr_inspector_seek(inspector, seconds, error);
    if (ok)
        sr_inspector_list(inspector, visit, context, NULL);
    sr_inspector_free(&inspector);
    return ok;
}
