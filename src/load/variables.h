/* The particle variables of a whole scene, as the columns of one table. */
#pragma once

#include "load/compiled.h"

/* Fills facts.variables, once the emitters are ranked. */
void sr_variables_list(sr_scene *scene);

/* The column of each of an emitter's slots. */
void sr_variables_columns(const sr_scene *scene, const sr_emitter *emitter, size_t columns[SR_MAX_VARIABLES]);
