/* One scene file, or one effect that a cue names, bound to its keys. */
#pragma once

#include "draw/world/atmosphere.h"
#include "load/builtin.h"
#include "load/cues/cue.h"
#include "sound/music.h"

typedef struct {
    const char *path;     /* for messages too; NULL if the name is neither a file's nor a built-in effect's */
    const char *identity; /* the same however a path is spelled */
    const sr_builtin *builtin;
    bool regular, standard_input, cued;
    const sr_bytes *text; /* NULL unless it is in memory already */
} sr_source_file;

/* The file at `path`, which may be NULL, or failing that the built-in effect called `name`. */
sr_source_file sr_source_find(sr_arena *arena, const char *name, const char *path);
/* The same for a name that stands in the scene `parent`. */
sr_source_file sr_source_named(sr_arena *arena, const sr_node *name, sr_source_file parent);
/* Without folder and extension. */
const char *sr_source_name(sr_arena *arena, const char *source);

/* An emitter as both the simulation and the drawing see it. */
typedef struct {
    sr_emitter emitter;
    sr_look look;
    sr_emission emission;
} sr_drawn_emitter;

/* How a document came to be loaded. Only `file` is set for the top one. */
typedef struct {
    sr_source_file file;
    const sr_document *parent; /* the first to cue it */
    sr_scoped set;
    int64_t layer;
} sr_origin;

typedef enum { SR_METRES, SR_PIXELS } sr_units;

struct sr_document {
    int64_t version, seed, tick_rate;
    const char *description, *extends, *schema, *positions;
    sr_scoped size, fps, duration, background, params, locals;
    int color_space, units;
    double prewarm;
    double breaks_at; /* negative unless it is a shell */
    sr_exact time_scale;
    bool loop, sound_delay;
    sr_camera camera;
    sr_post post;
    sr_adjust adjust;
    bool background_fill;
    sr_sky sky;
    sr_fog fog;
    sr_music music;
    sr_items mattes, objects, lights, gases, emitters, cue_list, expect;

    sr_scope scope;
    sr_effect effect;
    sr_origin origin;
    sr_clock clock; /* from the time since it started to its own */
    const sr_cue *cues;
    size_t cue_count;
    double first_break; /* on its own clock: its own, or the earliest among its cues; infinity for none */
    int height;         /* how deep its cues nest */
    bool endless;       /* its births, or its cues', never stop */
};

static inline const sr_document *sr_document_of(const sr_effect_instance *instance)
{
    return (const sr_document *)((const char *)instance->effect - offsetof(sr_document, effect));
}

static inline uint32_t sr_seed_hash(int64_t seed)
{
    return sr_hash((uint32_t)seed, (uint32_t)((uint64_t)seed >> 32));
}

/* The root of every key table, and the keys of sr_drawn_emitter beside the emitter's own. */
extern const sr_key sr_scene_keys[], sr_drawn_emitter_keys[];
