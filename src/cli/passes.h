/* --pass NAME=PATH: more outputs of a render. */
#pragma once

#include "cli/options.h"

/* Adds them to `outputs`, and fills `aovs`. */
bool sr_passes_add(sr_arena *arena, sr_arguments *arguments, sr_error *error);
