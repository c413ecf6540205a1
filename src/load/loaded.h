/* The inside of a loaded scene, for the files of this folder. */
#pragma once

#include "asset/av/footage.h"
#include "draw/world/plate.h"
#include "draw/world/world.h"
#include "load/builtin.h"
#include "load/cues/cue.h"
#include "load/expectation.h"
#include "load/scene.h"
#include "sim/effect.h"
#include "sound/music.h"

/* An emitter as both the simulation and the drawing see it. */
typedef struct {
    sr_emitter emitter;
    sr_look look;
    sr_emission emission;
} sr_actor;

/* What the name of a scene or effect comes to. */
typedef struct {
    const char *path;     /* for messages too; NULL if the name is neither a file's nor a built-in effect's */
    const char *identity; /* the same however a path is spelled */
    const sr_builtin *builtin;
    bool regular, standard_input, cued;
    const sr_bytes *text; /* NULL unless it is in memory already */
} sr_source_file;

/* How a document came to be loaded. Only `file` is set for the top one. */
typedef struct {
    sr_source_file file;
    const sr_document *holder; /* the first to cue it */
    sr_scoped set;
    int64_t layer;
} sr_origin;

typedef enum { SR_METRES, SR_PIXELS } sr_units;
enum { SR_PIXELS_A_METRE = 100 };

/* The top level of a scene file, or of an effect that a cue names. */
struct sr_document {
    int64_t version, seed, tick_rate;
    const char *description, *extends, *schema;
    sr_scoped size, fps, duration, background, params, locals;
    int color_space, units;
    double prewarm;
    double breaks_at; /* negative unless it is a shell */
    sr_exact time_scale;
    bool loop, sound_delay;
    sr_camera camera;
    sr_post post;
    sr_sky sky;
    sr_fog fog;
    sr_music music;
    sr_items objects, lights, emitters, cue_list, expect;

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

typedef struct {
    void *scripts, *editions, *phrases; /* tsearch trees */
    const sr_vocabulary *vocabulary;
    sr_scope no_names;
    size_t edition_count, cues_read;
    const char *texture; /* --texture */
} sr_library;

struct sr_scene {
    sr_arena *arena;
    sr_store *store;
    sr_scene_facts facts;
    sr_draw_scene draw_scene;
    sr_music music;      /* the top document's, opened */
    sr_footage *footage; /* NULL unless the background is an image or a movie */
    /* The footage that shapes the clip: that one, or the scene's own where an option has put a colour in its place. */
    const sr_footage_facts *shot;
    bool sized_by_footage;
    const sr_node *overruled_background; /* as it was before the last option that may replace it */
    const sr_document *top;
    double
        framed_until; /* the time of the clip's last frame if it had 30 a second, so that `fit` is alike at any rate */
    bool imported;
    const sr_node *inherited; /* the tree that an imported scene extends, or NULL */
    sr_library library;
    SR_ARRAY(sr_effect_instance) showings;  /* the scene itself, then each showing of each cue */
    SR_ARRAY(sr_effect_instance) instances; /* what is simulated: the same, or in a loop their copies */
    SR_ARRAY(sr_actor *) actors;            /* of every document, in the order they were read */
    sr_textured_looks textured;
    sr_props props;
    sr_expectation *expectations; /* one for each of top->expect */
    SR_ARRAY(const char *) warnings;
};

struct sr_inspector {
    const sr_scene *scene;
    struct sr_sim *sim;
    double seconds; /* of the clip */
};

/* Adds a warning that lives as long as the scene, unless it is NULL or is there already. */
void sr_scene_warn(sr_scene *scene, const char *warning);

/* The file at `path`, which may be NULL, or failing that the built-in effect called `name`. */
sr_source_file sr_source_find(sr_arena *arena, const char *name, const char *path);
/* The same for a name that stands in the scene `holder`. */
sr_source_file sr_source_named(sr_arena *arena, const sr_node *name, sr_source_file holder);
/* Without folder and extension. */
const char *sr_source_name(sr_arena *arena, const char *source);

/* Reads a scene in any format. `named_at` is where it was asked for. */
sr_node *sr_document_read(sr_scene *scene, sr_source_file file, const char *texture, sr_where named_at,
                          sr_error *error);
/* How many levels of a top-level key are merged. Below them a value is replaced whole, since half of one curve or shape
 * and half of another would mean nothing. */
int sr_merged_levels(const char *key);
/* Binds a tree and adds its actors, and those of its cues, to the scene. */
sr_document *sr_document_load(sr_scene *scene, const sr_node *root, sr_origin origin, sr_error *error);

/* The document that a cue of `holder` names, shared with every cue that sets it alike. */
const sr_document *sr_library_effect(sr_scene *scene, sr_document *holder, const sr_cue *cue, sr_error *error);
void sr_library_release(sr_library *library);

/* Puts the cues of each sheet in the place of the item that names it. */
bool sr_sheets_unfold(sr_scene *scene, sr_items *list, sr_error *error);

/* Reads each distinct phrase once, and warns of its unknown words then. */
const sr_phrase *sr_shell_phrase(sr_scene *scene, const sr_node *text, sr_error *error);
/* A cue of the effect that plays one part of a cue's phrase. */
sr_cue sr_shell_part(sr_scene *scene, const sr_cue *cue, size_t index);

/* Lists the scene's showings anew. Cues with no end go on to the scene time `until`; with a `period` above 0,
 * births stop as a loop needs. */
bool sr_cues_stage(sr_scene *scene, double until, double period, sr_error *error);
/* The scene time at which a showing's last particle is dead, or infinity; then `lasting` is an emitter to blame. It may
 * have to simulate the showing. */
bool sr_showing_end(const sr_effect_instance *showing, double *end, const sr_emitter **lasting, sr_error *error);
/* A bound on the same for every showing, from their keys alone. */
double sr_cues_end(const sr_scene *scene);
bool sr_cues_repeat_for_ever(const sr_scene *scene);
/* Makes a loop's instances from showings that were staged for its period, in scene time. */
bool sr_loop_close(sr_scene *scene, double period, sr_error *error);

/* If the top document's background is a file, or was until an option made it a colour, opens it and gives the document
 * its size, fps and duration. */
bool sr_background_open(sr_scene *scene, sr_document *document, const sr_node *root, sr_error *error);
/* Once `music` is open, passes on its warning. If the scene has none, plays the footage's sound. */
bool sr_background_listen(sr_scene *scene, sr_error *error);
/* Puts the footage, if there is any, on a plate as it is at that time of the clip. */
bool sr_background_show(const sr_scene *scene, double clip_seconds, int supersample, sr_plate *plate, sr_error *error);

/* Reads the size that a document asks for into its camera. */
bool sr_clip_own_size(sr_document *document, sr_error *error);
/* Works out the clip's size, rate, length and background, and stages its instances. */
bool sr_clip_settle(sr_scene *scene, const sr_scene_options *options, sr_error *error);

/* From the clip's time to the scene's, through `loop`, `time_scale` and `prewarm`, and how fast that runs. */
double sr_scene_time(const sr_scene *scene, double clip_seconds);
double sr_scene_pace(const sr_scene *scene, double clip_seconds);

/* Calls `appear` for each span of scene time in which a showing's lights and objects are there, until it says false. */
typedef bool sr_appear(void *context, const sr_effect_instance *instance, double begin, double end);
bool sr_each_appearance(sr_scene *scene, sr_appear *appear, void *context);

/* Makes the scenery's world, once cues are staged. If it is `bare`, the sky and the scenery are left out. */
bool sr_world_build(sr_scene *scene, bool bare, sr_error *error);

/* Checks a document's lights. */
bool sr_lights_load(sr_scene *scene, const sr_document *document, sr_error *error);
/* Finishes an emitter's `light`, and gives what its particles must keep for it. */
sr_inputs sr_lights_admit(sr_scene *scene, sr_emission *emission);
/* Makes the scenery's rig, once actors are ranked and cues are staged. */
bool sr_lights_rig(sr_scene *scene, sr_error *error);

/* Points a `fit` camera. `zoom` is the option as typed, or NULL. */
bool sr_fit_camera(sr_scene *scene, const char *zoom, sr_error *error);
