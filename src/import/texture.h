/* The picture that an imported effect's particles are drawn with. */
#pragma once

#include "import/import.h"

enum { SR_MAX_EMBEDDED_BYTES = 128 << 20 };

typedef struct {
    const char *field; /* what the format calls it, for messages */
    const char *name;  /* of a file beside where.file; NULL or empty for none */
    const char *data; /* base64 of an image, bare or in gzip or zlib, used in place of the file; may be NULL or empty */
    sr_where where;
    bool file_first; /* the data is used only if the file is not there */
} sr_named_texture;

/* Adds `as`, and `texture` unless --texture names a shape, to a `draw` map. */
bool sr_import_texture(sr_arena *arena, sr_node *draw, const sr_named_texture *texture,
                       const sr_import_options *options, sr_error *error);
