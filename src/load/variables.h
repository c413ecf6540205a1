/* The particle variables of a whole scene, as the columns of one table. */
#pragma once

#include "load/loaded.h"

/* Fills facts.variables, once the actors are known. */
void sr_variables_list(sr_scene *scene);

/* The column of each of an emitter's slots. */
void sr_variables_place(const sr_scene *scene, const sr_emitter *emitter, size_t columns[SR_MAX_VARIABLES]);
