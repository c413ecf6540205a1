/* Cues that name a shell by a phrase. */
#pragma once

#include "load/loader.h"

/* Reads each distinct phrase once, and warns of its unknown words then. */
const sr_phrase *sr_shell_phrase(sr_loader *loader, const sr_node *text, sr_error *error);
/* A cue of the effect that plays one part of a cue's phrase. */
sr_cue sr_shell_part(sr_loader *loader, const sr_cue *cue, size_t index);
