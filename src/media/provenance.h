/* What made a file, as text that is ready for its format's metadata. */
#pragma once

#include <stddef.h>

#define SR_TAG_VERSION "sparkreel_version"
#define SR_TAG_SCENE "sparkreel_scene"

typedef struct {
    const char *key;   /* short, and ASCII */
    const char *value; /* one line of UTF-8 */
} sr_tag;

/* May be all zero, and then nothing is recorded. */
typedef struct {
    const sr_tag *tags;
    size_t tag_count;
    const char *comment; /* the same as lines of key=value, for a format that has only a comment */
} sr_provenance;
