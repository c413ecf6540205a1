/* Expands cues, with their repeats and their own cues, into one flat list of instances. */
#pragma once

#include "load/loader.h"

/* Lists the scene's instances anew. Cues with no end go on to the scene time `until`; with a `period` above 0, births
 * stop as a loop needs. */
bool sr_cues_expand(sr_loader *loader, double until, double period, sr_error *error);
