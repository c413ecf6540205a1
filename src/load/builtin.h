/* The YAML files of scenes/, embedded at build time. */
#pragma once

#include "base/file.h"

typedef struct {
    const char *name;
    sr_bytes text;
    bool shell; /* a firework to cue in a show */
} sr_builtin;

/* In alphabetical order; ends with {0}. */
extern const sr_builtin sr_builtins[];

/* NULL if there is none of that name. */
const sr_builtin *sr_builtin_find(const char *name);

/* scenes/shells/vocabulary.txt */
extern const sr_bytes sr_builtin_vocabulary;
