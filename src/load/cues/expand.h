/* Expands cues, with their repeats and their own cues, into one flat list of instances, and closes a loop. */
#pragma once

#include "load/loader.h"

/* Lists the scene's instances anew. Cues with no end go on to the scene time `until`; with a `period` above 0, births
 * stop as a loop needs. */
bool sr_cues_expand(sr_loader *loader, double until, double period, sr_error *error);

/* When one repeat of a cue starts, on the clock of the instance that holds it, and how fast it plays. */
sr_instant sr_cue_instant(const sr_effect_instance *outer, const sr_cue *cue, int64_t index, double *pace);

/* Makes the copies that are simulated, from instances that were expanded for this period of scene time. */
bool sr_loop_close(sr_loader *loader, double period, sr_error *error);

/* When its last particle dies, in scene time, or infinity; then `longest_lived` is an emitter to blame. Where the keys
 * set no evident bound, the instance is simulated. */
bool sr_instance_last_death(const sr_effect_instance *instance, double *end, const sr_emitter **longest_lived,
                            sr_error *error);
/* A bound on the same for every instance, from their keys alone. */
double sr_cues_end(const sr_scene *scene);
bool sr_cues_repeat_for_ever(const sr_scene *scene);
