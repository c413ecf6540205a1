/* What assimp drops or misreads in OBJ's material libraries: the options of maps, and several files in one `mtllib`. */
#pragma once

#include "asset/mesh/imported_model.h"

/* Start as {0}. */
typedef struct {
    void *materials; /* a tsearch tree, by name */
} sr_mtl_library;

/* Reads the file or files that an `mtllib` names, and returns their text for assimp; its data is NULL if there are
 * none. */
sr_bytes sr_mtl_read(sr_mtl_library *library, sr_imported_model *model, const char *names);

/* False if there is no such material. */
bool sr_mtl_add_maps(const sr_mtl_library *library, sr_imported_model *model, const char *material,
                     sr_imported_part *part);
