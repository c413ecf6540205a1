/* The steps of loading and what they share, which nothing needs once it is over. */
#pragma once

#include "base/file_log.h"
#include "draw/figure/look_keys.h"
#include "import/positions.h"
#include "load/compiled.h"
#include "load/document.h"

enum { SR_MOST_FPS = 10000 };

typedef struct {
    sr_scene *scene; /* as far as it is built */
    sr_arena *arena; /* the scene's */
    sr_store *store;
    SR_ARRAY(sr_effect *) effects; /* of every document, in the order of their emitters */
    SR_ARRAY(const char *) warnings;

    /* The footage that shapes the clip: the background, or the one that an option replaced with a colour. */
    const sr_footage_facts *shot;
    sr_footage *footage;    /* that itself, once it is open */
    bool timed_by_sequence; /* the clip has a frame for each of its files */
    bool sized_by_footage, timed_by_footage;
    const sr_node *overruled_background; /* as it was before the last option that may replace it */

    sr_grid_request grid;
    double framed_until; /* the time of the last frame, unadjusted and at 30 fps, so that `fit` is always alike */

    /* So that what many cues and emitters share is made once. */
    void *parsed_effects, *compiled_effects, *phrases; /* tsearch trees */
    struct sr_param_cache *cache;                      /* of emitters and their values */
    sr_arena *scratch;
    size_t compiled_count, cues_read;
    const sr_vocabulary *vocabulary;
    const sr_scope *empty_scope, *top_scope;
    const sr_positions *positions; /* the site's, or NULL */
    sr_textured_looks textured;
    sr_props props;
    const char *texture;   /* --texture */
    uint64_t asset_stamps; /* a hash of the files that objects and emitters have read so far */
} sr_loader;

/* A document's cues name other documents, so loading one is passed down to the code that reads them. */
typedef sr_document *sr_document_loader(sr_loader *loader, const sr_node *root, sr_origin origin, sr_error *error);

static inline bool sr_is_from_option(const sr_node *node)
{
    return node && node->where.file && strncmp(node->where.file, "--", 2) == 0;
}

/* Adds a warning that lives as long as the scene, unless it is NULL or is there already. */
void sr_loader_warn(sr_loader *loader, const char *warning);
void sr_loader_release(sr_loader *loader);

/* Binds a tree, and adds its emitters and those of its cues to the scene. */
sr_document *sr_document_load(sr_loader *loader, const sr_node *root, sr_origin origin, sr_error *error);

/* For an effect's `state_key`; it sets `follows_clip`. The log has the files that its objects and emitters read, and
 * `music` is a hash of what they hear, or 0. */
uint64_t sr_state_key(sr_loader *loader, sr_document *document, const sr_file_log *log, uint64_t music);

/* The way back from an instance's time to the clip's. */
const sr_clip_clock *sr_clip_clock_of(const sr_scene *scene, const sr_effect_instance *instance);
/* Once the clip is resolved, fits the camera to its clock and its footage. */
void sr_clip_time_camera(sr_loader *loader);

/* Joins lights and objects, once emitters are ranked and cues expanded. `bare` leaves out the sky and scenery. */
bool sr_world_build(const sr_loader *loader, bool bare, sr_error *error);

/* Frames a scene that has no camera. `zoom` is the option as typed, or NULL. */
bool sr_fit_camera(const sr_loader *loader, const char *zoom, sr_error *error);

/* Reads a scene in any format. `named_at` is where it was asked for. */
sr_node *sr_source_read(sr_loader *loader, sr_source_file file, const char *texture, sr_where named_at,
                        sr_error *error);
/* Reads the table of the site's positions, which must come before any cue sheet. */
bool sr_source_read_positions(sr_loader *loader, const sr_node *name, sr_error *error);
/* How many levels of a top-level key are merged. Below them a value is replaced whole, since half of one curve or shape
 * and half of another would mean nothing. */
int sr_merged_levels(const char *key);

/* Fails if --set has put a name at the top of the tree that means nothing there. */
bool sr_refuse_unknown_set(sr_arena *arena, const sr_node *root, sr_error *error);

typedef struct sr_adjust_options sr_adjust_options;
/* Writes the options into the tree's `adjust`. */
bool sr_adjustment_write(sr_arena *arena, sr_node *root, const sr_adjust_options *options, sr_error *error);
/* Gives the scene the top document's `adjust`, and its clock as that leaves it. */
void sr_adjustment_set_clock(sr_scene *scene);
/* Once the frame has its size. */
void sr_adjustment_set_units(sr_loader *loader);

/* Reads the size that a document asks for into its camera. */
bool sr_clip_read_size(sr_document *document, sr_error *error);

/* Works out the clip, and expands its cues as far as `latest` or its end. The rest is as in sr_scene_options. */
bool sr_clip_resolve(sr_loader *loader, const char *size, const int within[2], double latest, sr_error *error);

/* With a grid, in this order: gives the tree a clear background and a length; gives the clip the size of a cell; and,
 * once its length is counted, spreads the cells over that. */
void sr_grid_apply(sr_loader *loader, sr_node *root);
bool sr_grid_size(const sr_loader *loader, sr_error *error);
bool sr_grid_fill(const sr_loader *loader, sr_error *error);

/* If the top document's background is a file, or was until an option made it a colour, opens it and gives the document
 * its size, fps and duration. */
bool sr_background_open(sr_loader *loader, sr_document *document, const sr_node *root, sr_error *error);
/* The footage that sr_background_open takes, or NULL, ahead of the binding of the top document. */
bool sr_background_footage(sr_loader *loader, const sr_node *root, sr_footage **footage, sr_error *error);
/* Once `music` is open, passes on its warning. If the scene has none, plays the footage's sound. */
bool sr_background_open_sound(sr_loader *loader, sr_error *error);

/* Writes --behind into the tree. */
void sr_mattes_add_option(sr_arena *arena, sr_node *root, const char *file);
bool sr_mattes_open(sr_loader *loader, sr_error *error);
