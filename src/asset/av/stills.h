/* Footage that is made of image files: one, or a numbered sequence. */
#pragma once

#include "asset/av/footage_facts.h"
#include "asset/av/picture.h"
#include "base/file.h"

enum { SR_MAX_SEQUENCE_FRAMES = 100 * 1000 };

/* Whether the path has a place for a number, and is not itself a file's name. */
bool sr_stills_numbered(const char *path);

/* Fills in the facts, whose path is set, and which must last as long as the arena. */
typedef struct sr_stills sr_stills;
sr_stills *sr_stills_open(sr_arena *arena, sr_footage_facts *facts, sr_where where, sr_error *error);
/* Fills a picture whose size and form are set. */
bool sr_stills_read(sr_stills *self, int64_t number, const sr_picture *picture, sr_error *error);
