#include "asset/mesh/mtl.h"

#include "base/number.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char BLANKS[] = " \t";

typedef struct {
    const char *name;
    const char *maps[SR_MAP_COUNT]; /* what follows each keyword; or NULL */
    bool has_dissolve;
} mtl_material;

static int by_name(const void *a, const void *b)
{
    return strcmp(((const mtl_material *)a)->name, ((const mtl_material *)b)->name);
}

static void skip_word(const char **text)
{
    *text += strcspn(*text, BLANKS);
    *text += strspn(*text, BLANKS);
}

static bool take_word(const char **text, const char *word)
{
    const bool found = strncasecmp(*text, word, strlen(word)) == 0 && strcspn(*text, BLANKS) == strlen(word);
    if (found)
        skip_word(text);
    return found;
}

/* Up to three, and never the last word, which is the file's. Those that are not there keep their values. */
static void take_numbers(const char **text, float numbers[3])
{
    for (int i = 0; i < 3; i++) {
        float number = 0;
        const char *end = sr_scan_foreign_float(*text, &number);
        if (end == *text || !strspn(end, BLANKS) || !isfinite(number))
            return;
        numbers[i] = number;
        skip_word(text);
    }
}

/* Returns the file's name, which follows the options. */
static const char *read_map(const char *text, sr_texture_map *map, sr_channel *channel)
{
    static const char *const channels[] = {
        [SR_FROM_RED] = "r", [SR_FROM_GREEN] = "g", [SR_FROM_BLUE] = "b", [SR_FROM_ALPHA] = "m", [SR_FROM_GREY] = "l"};
    float scale[3] = {1, 1, 1}, offset[3] = {0};
    while (*text == '-' && strpbrk(text, BLANKS)) {
        if (take_word(&text, "-s")) {
            take_numbers(&text, scale);
        } else if (take_word(&text, "-o")) {
            take_numbers(&text, offset);
        } else if (take_word(&text, "-clamp")) {
            map->wrap[0] = map->wrap[1] = strncasecmp(text, "on", 2) == 0 ? SR_WRAP_CLAMP : SR_WRAP_REPEAT;
            skip_word(&text);
        } else if (take_word(&text, "-imfchan")) {
            for (size_t i = 0; i < SR_COUNT(channels); i++)
                *channel = strncasecmp(text, channels[i], 1) == 0 ? (sr_channel)i : *channel;
            skip_word(&text);
        } else { /* any other takes a word, or up to three numbers */
            skip_word(&text);
            const char *argument = text;
            take_numbers(&text, (float[3]){0});
            if (text == argument)
                skip_word(&text);
        }
    }
    /* The options are for a v that runs upward. */
    const float transform[2][3] = {{scale[0], 0, offset[0]}, {0, scale[1], 1 - scale[1] - offset[1]}};
    memcpy(map->transform, transform, sizeof transform);
    return text;
}

/* Returns the line for assimp. */
static const char *read_line(sr_mtl_library *library, sr_arena *arena, const char *line, mtl_material **current)
{
    static const char *const keywords[SR_MAP_COUNT] = {"map_Kd", "map_d", "map_Ke"};
    const char *rest = line;
    if (take_word(&rest, "newmtl"))
        *current = *(mtl_material **)tsearch(sr_arena_copy(arena, &(mtl_material){rest}, sizeof(mtl_material)),
                                             &library->materials, by_name);
    if (!*current || rest != line)
        return line;
    for (int i = 0; i < SR_MAP_COUNT && rest == line; i++)
        if (take_word(&rest, keywords[i]))
            (*current)->maps[i] = rest;
    if (rest != line)
        return "";
    /* Exporters disagree on which way Tr runs, so d wins; and MeshLab's lone "Tr 1" is opaque. */
    if (take_word(&rest, "Tr")) {
        float transparency = 0;
        sr_scan_foreign_float(rest, &transparency);
        return (*current)->has_dissolve || transparency == 1 ? "" : line;
    }
    (*current)->has_dissolve |= take_word(&rest, "d");
    return line;
}

typedef SR_ARRAY(char) text_buffer;

static bool read_file(sr_mtl_library *library, sr_imported_model *model, const char *name, text_buffer *out)
{
    const sr_bytes bytes = sr_model_read_file(model, name, true);
    if (!bytes.data)
        return false;
    mtl_material *current = NULL;
    SR_RESERVE(*out, out->count + bytes.size + 2);
    for (char *rest = sr_arena_copy(model->arena, bytes.data, bytes.size); rest;) {
        char *line = strsep(&rest, "\r\n");
        line += strspn(line, BLANKS);
        for (char *end = line + strlen(line); end > line && strchr(BLANKS, end[-1]); end--)
            end[-1] = '\0';
        out->count =
            (size_t)(stpcpy(out->items + out->count, read_line(library, model->arena, line, &current)) - out->items);
        out->items[out->count++] = '\n';
    }
    return true;
}

sr_bytes sr_mtl_read(sr_mtl_library *library, sr_imported_model *model, const char *names)
{
    text_buffer text = {0};
    /* The specification has spaces between names, but exporters write them inside one. */
    if (!read_file(library, model, names, &text) && strpbrk(names, BLANKS)) {
        const char *lost = NULL;
        char *rest = sr_arena_printf(model->arena, "%s", names);
        for (const char *name; (name = strtok_r(NULL, BLANKS, &rest));)
            lost = read_file(library, model, name, &text) || lost ? lost : name;
        if (text.items && !model->missing)
            model->missing = lost;
    }
    sr_arena_adopt(model->arena, text.items, free);
    return (sr_bytes){(const uint8_t *)text.items, text.count};
}

bool sr_mtl_add_maps(const sr_mtl_library *library, sr_imported_model *model, const char *material,
                     sr_imported_part *part)
{
    mtl_material *const *found = tfind(&(mtl_material){material}, &library->materials, by_name);
    for (int i = 0; found && i < SR_MAP_COUNT; i++) {
        sr_channel channel = SR_FROM_ALPHA_OR_GREY;
        const char *name = (*found)->maps[i] ? read_map((*found)->maps[i], &part->part.maps[i], &channel) : "";
        if (*name)
            part->images[i] = sr_model_add_image(model, name, (sr_bytes){0});
        if (*name && i == SR_OPACITY_MAP)
            part->opacity_channel = channel;
    }
    /* Exporters name a photograph as its own map_d, and mean the alpha that it lacks. */
    if (part->opacity_channel == SR_FROM_ALPHA_OR_GREY && part->images[SR_OPACITY_MAP] == part->images[SR_COLOR_MAP])
        part->opacity_channel = SR_FROM_ALPHA;
    return found != NULL;
}
