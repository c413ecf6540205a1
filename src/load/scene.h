/* A loaded scene: the modules' key tables joined into one document. */
#pragma once

#include "base/pool.h"
#include "draw/view/camera.h"
#include "scene/keys.h"

/* The command line's options as typed, or NULL. Loading checks them. */
typedef struct {
    const char *size, *fps, *duration, *seed, *background, *zoom, *texture;
    const char *const *sets;  /* "KEY=VALUE" */
    const char *const *cells; /* NULL, or for each set NULL or the cell that it was made from: see sr_tree_set */
    size_t set_count;
    sr_bytes text; /* if it has data, this is the scene, and the source only names it */
    bool loop;
    bool unframed; /* nothing will be drawn, so no camera is fitted */
    double latest; /* the latest moment that will be asked for, if that may lie past the clip's end */
} sr_scene_options;

typedef struct sr_scene sr_scene;

typedef struct {
    const char *name; /* the built-in effect's, or the file's without folder and extension */
    const char *description;
    int width, height;
    int fps_numerator, fps_denominator;
    int64_t frames;
    int64_t seed;
    bool transparent;
    bool loops;
    double horizon; /* the time up to which cues that repeat for ever are laid out; infinity if there is no such end */
    const char *seam; /* of a loop: the first thing found that does not come round, or NULL */
    const sr_param *params;
    size_t param_count;
    const sr_node *tree; /* after `extends`, --set and the options that stand for keys */

    const char *const *variables; /* the names of sr_particle.variables */
    size_t variable_count;
    const char *const *warnings;
    size_t warning_count;
    const char *const *inputs; /* every file that loading read: scenes, images, models, fonts, tables and sounds */
    size_t input_count;
    bool builtin;
    bool imported; /* from another tool's file or a cue sheet */
    struct {
        float x, y, height; /* the middle and height of what the camera was fitted to; all 0 if the scene has its own */
    } fit;
} sr_scene_facts;

static inline double sr_frame_seconds(const sr_scene_facts *facts, int64_t frame)
{
    return (double)(frame * facts->fps_denominator) / facts->fps_numerator;
}

/* `source` is a file, "-" for standard input, or the name of a built-in effect. */
sr_scene *sr_scene_load(const char *source, const sr_scene_options *options, sr_error *error);
void sr_scene_free(sr_scene **scene);
const sr_scene_facts *sr_scene_describe(const sr_scene *scene);
/* A copy of an imported scene's tree, with its version, less its defaults and what it inherits. It borrows the scene.
 */
sr_node *sr_scene_brief_tree(const sr_scene *scene, sr_arena *arena);
/* The names of the scene's own emitters, then those of each showing of a cue: "sparks#2/core". */
const char *const *sr_scene_emitters(const sr_scene *scene, sr_arena *arena, size_t *count);

typedef struct {
    const char *name, *phrase; /* the phrase is NULL unless a cue's `shell` gave one */
    double lifts, breaks;      /* in the clip's time */
    float position[3];         /* of its mortar */
} sr_shell;

/* Every showing of a scene that has `breaks_at`, in the order that they lift. */
const sr_shell *sr_scene_shells(const sr_scene *scene, sr_arena *arena, size_t *count);

/* The camera at a time of the clip. */
sr_view sr_scene_view(const sr_scene *scene, double seconds);

/* The root of every key table, for help. */
extern const sr_key sr_scene_keys[];

typedef struct {
    const char *emitter;
    uint32_t id;
    float age, life, position[3], velocity[3], size, angle, color[4];
    const float *variables; /* NaN for those that its emitter lacks */
} sr_particle;

/* Calls visit for each particle alive at that time: emitter by emitter, in birth order. */
bool sr_scene_particles(const sr_scene *scene, double seconds, sr_pool *pool,
                        void (*visit)(void *context, const sr_particle *particle), void *context, sr_error *error);
/* The same for many moments, which costs least when they rise. It borrows the scene and the pool. */
typedef struct sr_inspector sr_inspector;
sr_inspector *sr_inspector_new(const sr_scene *scene, sr_pool *pool);
void sr_inspector_free(sr_inspector **inspector);
bool sr_inspector_visit(sr_inspector *inspector, double seconds,
                        void (*visit)(void *context, const sr_particle *particle), void *context, sr_error *error);

/* Its two halves. */
bool sr_inspector_seek(sr_inspector *inspector, double seconds, sr_error *error);
void sr_inspector_list(const sr_inspector *inspector, void (*visit)(void *context, const sr_particle *particle),
                       void *context);

/* The most particles alive in one frame. Of a long clip, only the frames that promise most are counted. */
bool sr_scene_peak_is_exact(const sr_scene_facts *facts);
bool sr_scene_peak_particles(const sr_scene *scene, sr_pool *pool, int64_t *peak, sr_error *error);
