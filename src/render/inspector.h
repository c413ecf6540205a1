/* A scene's particles at a moment of its clip, with no picture. */
#pragma once

#include "load/facts.h"
#include "sim/sim.h"

typedef struct {
    const char *emitter;
    uint32_t id;
    float age, life, position[3], velocity[3], size, angle, color[4];
    const float *variables; /* NaN for those that its emitter lacks */
} sr_particle;

typedef void sr_particle_visitor(void *context, const sr_particle *particle);

typedef struct {
    void (*visit)(void *context, const sr_slice *slice, const sr_sample *sample);
    void *context;
} sr_sample_visitor;

/* Some of what a simulation holds. */
typedef struct {
    SR_ARRAY(sr_slice) slices;
    SR_ARRAY(sr_gas_moment) gases;
} sr_sim_subset;

/* It borrows the scene and the pool. */
typedef struct {
    const sr_scene *scene;
    sr_sim *sim;
    double seconds;             /* of the clip */
    const sr_sim_subset *drawn; /* NULL to draw everything */
} sr_inspector;

/* Without `shows_gases`, a gas is run only if it carries particles. */
sr_inspector *sr_inspector_new(const sr_scene *scene, bool shows_gases, sr_pool *pool);
void sr_inspector_free(sr_inspector **inspector);
/* Costs least when the moments rise. */
bool sr_inspector_seek(sr_inspector *inspector, double seconds, sr_error *error);
/* Visits each living particle: emitter by emitter, in birth order. `samples`, unless NULL, first sees each block
 * that has one. */
void sr_inspector_list(const sr_inspector *inspector, sr_particle_visitor *visit, void *context,
                       const sr_sample_visitor *samples);

/* All of that, for one moment. */
bool sr_scene_particles(const sr_scene *scene, double seconds, sr_pool *pool, sr_particle_visitor *visit, void *context,
                        sr_error *error);
