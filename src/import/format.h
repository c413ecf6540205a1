/* A foreign format is one file that defines one of these, and one row in import.c. */
#pragma once

#include "base/file.h"
#include "import/positions.h"
#include "scene/node.h"

typedef struct {
    /* --texture: a file, relative to the working folder, or a word of `shapes`. NULL if not given. */
    const char *texture;
    const char *const *shapes;     /* the words of `draw.as`; ends with NULL */
    bool cued;                     /* another scene holds it, and supplies the setting */
    sr_bytes vocabulary;           /* the table of the words in shells' phrases */
    const char **warning;          /* is set if part of the file was not read; may be NULL */
    const sr_positions *positions; /* those that a cue sheet may name; may be NULL */
} sr_import_options;

typedef struct {
    bool (*recognises)(sr_bytes bytes);
    /* `file` lives as long as the arena. */
    sr_node *(*read)(sr_arena *arena, sr_bytes bytes, const char *file, const sr_import_options *options,
                     sr_error *error);
} sr_import_format;

/* A scene with the settings that every game engine's effect has, and no emitters yet. */
sr_node *sr_import_scene(sr_arena *arena, sr_where where);

extern const sr_import_format sr_format_gdx, sr_format_hge, sr_format_pex, sr_format_plist, sr_format_show;
