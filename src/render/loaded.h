/* The inside of a loaded scene, for the files of this folder. */
#pragma once

#include "draw/scenery.h"
#include "render/scene.h"
#include "sim/effect.h"

/* An emitter as both the simulation and the drawing see it. */
typedef struct {
    sr_emitter emitter;
    sr_look look;
} sr_actor;

/* The top level of a scene file, or of an effect that a cue names. */
typedef struct {
    int64_t version, seed, tick_rate;
    const char *description;
    sr_bound size, fps, duration, background, params;
    int color_space;
    sr_camera camera;
    sr_post post;
    sr_items emitters;

    sr_scope scope;
    sr_effect effect;
} sr_document;

struct sr_scene {
    sr_arena *arena;
    sr_store *store;
    sr_scene_facts facts;
    sr_scenery scenery;
    SR_ARRAY(sr_performance) performances;
    SR_ARRAY(sr_actor *) actors; /* of every document, in the order they were read */
    sr_textured_looks textured;
    SR_ARRAY(const char *) warnings;
};

/* Reads a file, standard input ("-") or a built-in effect, in any format. `named_at` is where it was asked for. */
sr_node *sr_document_read(sr_scene *scene, const char *source, const char *texture, sr_where named_at, sr_error *error);
/* Binds a tree and adds its actors to the scene. `set` replaces params. */
sr_document *sr_document_load(sr_scene *scene, const sr_node *root, sr_bound set, sr_error *error);

/* Works out the clip's size, rate, length and background. */
bool sr_clip_settle(sr_scene *scene, const sr_document *document, const char *size_option, sr_error *error);

/* Points a `fit` camera. `zoom` is the option as typed, or NULL. */
bool sr_fit_camera(sr_scene *scene, const char *zoom, sr_error *error);

static inline double sr_frame_seconds(const sr_scene_facts *facts, int64_t frame)
{
    return (double)(frame * facts->fps_denominator) / facts->fps_numerator;
}
