#include "media/sequence.h"

#include "base/file.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *start;
    int length; /* 0 for no placeholder */
    int digits;
} placeholder;

static placeholder placeholder_at(const char *text)
{
    const int hashes = (int)strspn(text, "#");
    if (text[0] != '%')
        return (placeholder){text, hashes, hashes};
    const int width_length = (int)strspn(text + 1, "0123456789");
    if (width_length > 3 || text[1 + width_length] != 'd')
        return (placeholder){0};
    return (placeholder){text, width_length + 2, width_length ? (int)strtol(text + 1, NULL, 10) : 1};
}

/* The last one in the file's own name. */
static placeholder find_placeholder(const char *path)
{

    placeholder last = {0};
    for (const char *text = sr_path_last_name(path); *text;) {
        const placeholder here = placeholder_at(text);
        text += here.length ? here.length : 1;
        /* "take#2.png" and "100%done.png" are ordinary names. */
        if (here.length && !(here.digits == 1 && isalnum((unsigned char)*text)))
            last = here;
    }
    return last;
}

bool sr_is_sequence(const char *path)
{
    return find_placeholder(path).length > 0;
}

const char *sr_sequence_path(sr_arena *arena, const char *path, int64_t number)
{
    const placeholder place = find_placeholder(path);
    if (!place.length)
        return path;
    return sr_arena_printf(arena, "%.*s%0*" PRId64 "%s", (int)(place.start - path), path, place.digits, number,
                           place.start + place.length);
}

bool sr_sequence_includes(sr_arena *arena, const char *path, const char *file)
{
    const placeholder place = find_placeholder(path);
    if (!place.length)
        return false;
    const size_t before = (size_t)(place.start - path), around = strlen(path) - (size_t)place.length;
    if (strlen(file) <= around || !isdigit((unsigned char)file[before]))
        return false;
    const int64_t number = strtoll(sr_arena_copy(arena, file + before, strlen(file) - around), NULL, 10);
    return strcmp(sr_sequence_path(arena, path, number), file) == 0;
}
