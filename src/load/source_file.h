/* What the name of a scene or effect comes to. */
#pragma once

#include "load/builtin.h"
#include "scene/node.h"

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
