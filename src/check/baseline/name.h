/* The names under which a baseline knows files. */
#pragma once

#include "base/memory.h"

/* A relative path that never climbs: the same for every spelling of a file, and different for different files. A step
 * above the working folder is "@up", an absolute path outside it starts with "@root", and a name's own leading "@" is
 * doubled. */
const char *sr_baseline_name_of(sr_arena *arena, const char *path);
