#include "import/positions.h"

#include "base/maths.h"
#include "base/number.h"
#include "base/text.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { KEY_BYTES = 128, MOST_NAMED = 12 };

/* In metres: about what keeps two 3" shells apart, and the widest front. */
static const double USUAL_GAP = 50, WIDEST_FRONT = 240;

/* Case, spaces, punctuation and leading zeros do not count, except that they part two numbers, and for a sign. */
static void make_key(const char *name, char key[KEY_BYTES])
{
    size_t length = 0;
    for (const unsigned char *at = (const unsigned char *)name; *at && length + 2 < KEY_BYTES; at++) {
        const bool first = at == (const unsigned char *)name;
        if (isdigit(*at) && (first || !isdigit(at[-1]))) {
            if (length && isdigit((unsigned char)key[length - 1]))
                key[length++] = '.';
            while (*at == '0' && isdigit(at[1]))
                at++;
        }
        if (isalnum(*at) || *at >= 0x80 || (first && *at == '-'))
            key[length++] = (char)tolower(*at);
    }
    key[length] = '\0';
}

static sr_position named(sr_arena *arena, const char *name)
{
    char key[KEY_BYTES];
    make_key(name, key);
    return (sr_position){sr_arena_text(arena, key), name};
}

const sr_position *sr_positions_find(const sr_positions *positions, const char *name)
{
    char key[KEY_BYTES];
    make_key(name, key);
    return bsearch(&(sr_position){key}, positions->items, positions->count, sizeof(sr_position), sr_by_leading_text);
}

bool sr_positions_refuse(const sr_positions *positions, const char *name, sr_where where, sr_error *error)
{
    sr_suggestion suggestion = {.typed = name};
    for (size_t i = 0; i < positions->count; i++)
        sr_suggest(&suggestion, positions->items[i].name);
    return sr_fail(error, SR_BAD_INPUT, where, "\"%s\" has no position \"%.60s\"%s", positions->path, name,
                   sr_suggestion_hint(&suggestion));
}

/* ---- From a table ---- */

enum { NAME, X, COLUMNS = X + 3 };

static int by_key_then_line(const void *first, const void *second)
{
    const sr_position *a = first, *b = second;
    const int order = strcmp(a->key, b->key);
    return order ? order : SR_COMPARE(a->where.line, b->where.line);
}

static bool read_position(sr_arena *arena, const sr_sheet *sheet, const sr_sheet_row *header, const int *columns,
                          const sr_sheet_row *row, sr_position *position, sr_error *error)
{
    *position = named(arena, sr_row_cell(row, columns[NAME]));
    position->where = sr_row_where(sheet, row);
    if (!*position->key || !*sr_row_cell(row, columns[X]))
        return sr_fail(error, SR_BAD_INPUT, position->where, "a position needs a name and an x");
    for (int axis = 0; axis < 3; axis++) {
        const int column = columns[X + axis];
        const sr_column_unit unit = sr_heading_unit(sr_row_cell(header, column), SR_LENGTH);
        if (unit.status == SR_UNIT_UNKNOWN)
            return sr_fail(error, SR_BAD_INPUT, sr_row_where(sheet, header),
                           "the brackets of the column \"%.60s\" hold no unit of length; write (m) or (ft)",
                           sr_row_cell(header, column));
        if (*sr_row_cell(row, column) && !sr_sheet_measure(sheet, row, column, unit, &position->place[axis], error))
            return false;
    }
    return true;
}

const sr_positions *sr_positions_read(sr_arena *arena, const sr_sheet *sheet, sr_error *error)
{
    static const char *const headings[COLUMNS] = {"position name|position|name|pos|firing position|station", "x", "y",
                                                  "z"};
    static const sr_dimension dimensions[COLUMNS] = {SR_UNITLESS, SR_LENGTH, SR_LENGTH, SR_LENGTH};
    int columns[COLUMNS];
    const sr_sheet_row *header = sr_sheet_header_with_units(sheet, headings, dimensions, COLUMNS, columns);
    if (!header || columns[NAME] < 0 || columns[X] < 0 || header + 1 == sheet->rows + sheet->count)
        return sr_fail_null(error, SR_BAD_INPUT, (sr_where){sheet->path, header ? header->line : 0},
                            "a table of positions has a header such as name,x,y,z, and a row for each");
    const size_t count = (size_t)(sheet->rows + sheet->count - header) - 1;
    sr_position *items = sr_arena_alloc(arena, count, sizeof *items);
    for (size_t i = 0; i < count; i++)
        if (!read_position(arena, sheet, header, columns, header + 1 + i, &items[i], error))
            return NULL;
    qsort(items, count, sizeof *items, by_key_then_line);
    for (size_t i = 1; i < count; i++)
        if (strcmp(items[i - 1].key, items[i].key) == 0)
            return sr_fail_null(error, SR_BAD_INPUT, items[i].where,
                                "the position \"%.60s\" is on line %d already; keep one", items[i].name,
                                items[i - 1].where.line);
    return sr_arena_copy(arena, &(sr_positions){items, count, sheet->path}, sizeof(sr_positions));
}

/* ---- Spread evenly ---- */

static bool is_among(const char *word, size_t length, const char *const *words)
{
    for (; *words; words++)
        if (strlen(*words) == length && strncasecmp(*words, word, length) == 0)
            return true;
    return false;
}

/* How far right a name says that it is. L and R are sides only with `initials`, as they may be letters of A to Z. */
static double side_of(const char *name, bool initials)
{
    double side = 0, reach = 1;
    if (sr_plain_number(name, &side))
        return side;
    side = 0;
    while (*name) {
        size_t length = 0;
        while (isalpha((unsigned char)name[length]))
            length++;
        if (is_among(name, length, (const char *[]){"left", initials ? "l" : NULL, NULL}))
            side = -1;
        else if (is_among(name, length, (const char *[]){"right", initials ? "r" : NULL, NULL}))
            side = 1;
        else if (is_among(name, length, (const char *[]){"far", "outer", NULL}))
            reach = 2;
        else if (is_among(name, length, (const char *[]){"centre", "center", "mid", "middle", "inner", NULL}))
            reach = 0.5;
        name += length ? length : 1;
    }
    return side * reach;
}

/* By the side that x holds for now, then as people count: P2 before P10. */
static int left_to_right(const void *first, const void *second)
{
    const sr_position *a = first, *b = second;
    return a->place[0] != b->place[0] ? SR_COMPARE(a->place[0], b->place[0]) : strverscmp(a->key, b->key);
}

static int by_key_then_name(const void *first, const void *second)
{
    const sr_position *a = first, *b = second;
    const int order = strcmp(a->key, b->key);
    return order ? order : strcmp(a->name, b->name);
}

const sr_positions *sr_positions_spread(sr_arena *arena, const char *const *names, size_t count, const char **warning)
{
    sr_position *items = sr_arena_alloc(arena, count, sizeof *items);
    for (size_t i = 0; i < count; i++)
        items[i] = named(arena, names[i]);
    qsort(items, count, sizeof *items, by_key_then_name);
    size_t kept = 0;
    bool initials = true;
    for (size_t i = 0; i < count; i++) {
        initials = initials && strchr("lcmr", *items[i].key);
        if (!kept || strcmp(items[kept - 1].key, items[i].key) != 0)
            items[kept++] = items[i];
    }
    for (size_t i = 0; i < kept; i++)
        items[i].place[0] = side_of(items[i].name, initials);
    qsort(items, kept, sizeof *items, left_to_right);
    const double gap = fmin(USUAL_GAP, WIDEST_FRONT / fmax((double)kept - 1, 1));
    const char *list = "";
    for (size_t i = 0; i < kept; i++) {
        items[i].place[0] = ((double)i - ((double)kept - 1) / 2) * gap;
        if (i <= MOST_NAMED)
            list = sr_arena_printf(arena, "%s%s%.40s", list, i ? ", " : "", i < MOST_NAMED ? items[i].name : "...");
    }
    *warning = kept < 2 ? NULL
                        : sr_arena_printf(arena,
                                          "the positions stand %.3g m apart, from the left: %s; --positions FILE gives "
                                          "their real places",
                                          gap, list);
    qsort(items, kept, sizeof *items, sr_by_leading_text);
    return sr_arena_copy(arena, &(sr_positions){items, kept}, sizeof(sr_positions));
}
