/* A site's named firing positions. */
#pragma once

#include "asset/table.h"

typedef struct {
    const char *key; /* the name, however it is spelled: "P-01" and "p1" have the same */
    const char *name;
    double place[3];
    sr_where where;
} sr_position;

typedef struct sr_positions {
    const sr_position *items; /* by key */
    size_t count;
    const char *path; /* of the table; NULL if they were spread evenly */
} sr_positions;

/* A table with a name and an x, and perhaps a y and a z, in each row. */
const sr_positions *sr_positions_read(sr_arena *arena, const sr_sheet *sheet, sr_error *error);

/* Stands the names, which may repeat, in a row along x. `warning` receives what was made of them. */
const sr_positions *sr_positions_spread(sr_arena *arena, const char *const *names, size_t count, const char **warning);

/* NULL if there is none of that name. */
const sr_position *sr_positions_find(const sr_positions *positions, const char *name);
/* Fails, for such a name. */
bool sr_positions_refuse(const sr_positions *positions, const char *name, sr_where where, sr_error *error);
