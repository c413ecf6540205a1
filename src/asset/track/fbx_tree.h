/* The records of an FBX 7 file, binary or text. assimp reads these too, but drops a camera's zoom. */
#pragma once

#include "base/file.h"

/* A number, a text or an array. In a text file an array's numbers are the values of a child record, "a". */
typedef struct {
    char type;      /* FBX's own code; a text file has only 'D' and 'S' */
    bool packed;    /* by zlib */
    uint32_t count; /* of an array */
    double number;
    int64_t whole;
    sr_bytes bytes;
} sr_fbx_value;

typedef struct sr_fbx_record sr_fbx_record;
struct sr_fbx_record {
    sr_bytes name;
    const sr_fbx_value *values;
    size_t count;
    const sr_fbx_record *child, *next;
};

bool sr_fbx_recognised(sr_bytes bytes);
/* The first record, which borrows from the bytes; or NULL, and the cause. They must have a NUL after them. */
const sr_fbx_record *sr_fbx_parse(sr_arena *arena, sr_bytes bytes, const char **fault);

bool sr_fbx_is(sr_bytes text, const char *word);
/* The first of that name from `record` on, or NULL. */
const sr_fbx_record *sr_fbx_find(const sr_fbx_record *record, const char *name);
/* The same among the children of a record, which may be NULL. */
const sr_fbx_record *sr_fbx_child(const sr_fbx_record *record, const char *name);
/* Empty if there is no such value. */
sr_fbx_value sr_fbx_value_at(const sr_fbx_record *record, size_t index);
/* A record's array. NULL if it is damaged, or if `count` comes back over `most`. */
double *sr_fbx_array(sr_arena *arena, const sr_fbx_record *record, size_t most, size_t *count);
