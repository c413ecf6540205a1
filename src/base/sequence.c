#include "base/sequence.h"

#include "base/file.h"
#include "base/number.h"

#include <ctype.h>
#include <dirent.h>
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
    int64_t width = 0;
    const int width_length = (int)(sr_scan_whole(text + 1, &width) - (text + 1));
    if (width_length > 3 || text[1 + width_length] != 'd')
        return (placeholder){0};
    return (placeholder){text, width_length + 2, width_length ? (int)width : 1};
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

const char *sr_sequence_fill(sr_arena *arena, const char *path, const char *text)
{
    const placeholder place = find_placeholder(path);
    if (!place.length)
        return path;
    return sr_arena_printf(arena, "%.*s%s%s", (int)(place.start - path), path, text, place.start + place.length);
}

const char *sr_sequence_path(sr_arena *arena, const char *path, int64_t number)
{
    return sr_sequence_fill(arena, path, sr_arena_printf(arena, "%0*" PRId64, find_placeholder(path).digits, number));
}

int64_t sr_sequence_number(sr_arena *arena, const char *path, const char *file)
{
    const placeholder place = find_placeholder(path);
    if (!place.length)
        return -1;
    const size_t before = (size_t)(place.start - path), around = strlen(path) - (size_t)place.length;
    if (strlen(file) <= around || strncmp(file, path, before) != 0 || !isdigit((unsigned char)file[before]))
        return -1;
    int64_t number = 0;
    sr_scan_whole(sr_arena_copy(arena, file + before, strlen(file) - around), &number);
    return strcmp(sr_sequence_path(arena, path, number), file) == 0 ? number : -1;
}

static int compare_numbers(const void *first, const void *second)
{
    const int64_t *a = first, *b = second;
    return (*a > *b) - (*a < *b);
}

const int64_t *sr_sequence_list(sr_arena *arena, const char *path, size_t *count)
{
    SR_ARRAY(int64_t) numbers = {0};
    DIR *folder = opendir(sr_path_resolve(arena, sr_path_beside(arena, path, ".")));
    for (const struct dirent *entry = NULL; folder && (entry = readdir(folder));) {
        const int64_t number = sr_sequence_number(arena, sr_path_last_name(path), entry->d_name);
        if (number >= 0)
            SR_PUSH(numbers, number);
    }
    if (folder)
        closedir(folder);
    if (numbers.count)
        qsort(numbers.items, numbers.count, sizeof *numbers.items, compare_numbers);
    sr_arena_adopt(arena, numbers.items, free);
    *count = numbers.count;
    return numbers.items;
}

int64_t sr_sequence_capacity(const char *path, int64_t frames)
{
    int64_t capacity = 1;
    for (int left = find_placeholder(path).digits; (left > 0 || capacity < frames) && capacity < INT64_MAX / 10; left--)
        capacity *= 10;
    return capacity;
}
