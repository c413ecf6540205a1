/* What the steps of loading share, and nothing needs once it is over. */
#pragma once

#include "draw/figure/look_keys.h"
#include "draw/world/prop.h"
#include "load/compiled.h"
#include "load/document.h"

typedef struct {
    sr_scene *scene; /* as far as it is built */
    sr_arena *arena; /* the scene's */
    sr_store *store;
    SR_ARRAY(sr_drawn_emitter *) emitters; /* of every document */
    SR_ARRAY(const char *) warnings;

    /* The footage that shapes the clip: the background, or the one that an option replaced with a colour. */
    const sr_footage_facts *shot;
    bool sized_by_footage;
    const sr_node *overruled_background; /* as it was before the last option that may replace it */

    double framed_until; /* the time of the clip's last frame at 30 fps, so that `fit` is alike at any rate */

    /* So that what many cues and emitters share is made once. */
    void *parsed_effects, *compiled_effects, *phrases; /* tsearch trees */
    size_t compiled_count, cues_read;
    const sr_vocabulary *vocabulary;
    const sr_scope *empty_scope;
    sr_textured_looks textured;
    sr_props props;
    const char *texture; /* --texture */
} sr_loader;

/* A document's cues name other documents, so loading one is passed down to the code that reads them. */
typedef sr_document *sr_document_loader(sr_loader *loader, const sr_node *root, sr_origin origin, sr_error *error);

/* Adds a warning that lives as long as the scene, unless it is NULL or is there already. */
void sr_loader_warn(sr_loader *loader, const char *warning);
void sr_loader_release(sr_loader *loader);
