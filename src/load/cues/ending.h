/* When the last particle of an instance, or of a scene, dies. */
#pragma once

#include "load/compiled.h"

/* In scene time, or infinity; then `longest_lived` is an emitter to blame. Where the keys set no evident bound, the
 * instance is simulated. */
bool sr_instance_last_death(const sr_effect_instance *instance, double *end, const sr_emitter **longest_lived,
                            sr_error *error);
/* A bound on the same for every instance, from their keys alone. */
double sr_cues_end(const sr_scene *scene);
bool sr_cues_repeat_for_ever(const sr_scene *scene);
