/* A moment's particles, laid out as the library's callers read them. */
#pragma once

#include "render/inspector.h"
#include "sparkreel.h"

typedef struct sr_arrays sr_arrays;

sr_arrays *sr_arrays_new(void);
void sr_arrays_free(sr_arrays **arrays);
/* Replaces what it held, in the same memory. The result borrows nothing from the scene. */
const sr_particles *sr_arrays_fill(sr_arrays *arrays, const sr_inspector *inspector, size_t variable_count,
                                   size_t *group_count);
