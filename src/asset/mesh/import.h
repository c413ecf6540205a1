/* Reading a model takes two processes: assimp asserts, and trusts the sizes in a file, so the readers run in a child
 * with limits (import.c), which sends plain arrays to the parent (model.c). */
#pragma once

#include "asset/mesh/imported_model.h"

#include <stdio.h>

/* After this come blocks, each a size_t and that many bytes: the path of each file that was looked for; then, unless
 * there is an error, the name of a missing material file, the vertices, the corners, the parts, and each image's name
 * and embedded bytes. */
typedef struct {
    sr_error error;
    size_t file_count, image_count;
} sr_import_header;

/* The child's whole job. */
void sr_model_import(const char *path, sr_bytes bytes, FILE *out);
