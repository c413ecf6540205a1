#include "asset/track/keyframe_text.h"

#include <string.h>
#include <strings.h>

enum { MOST_WORDS = 24, MOST_PROPERTIES = 10000, MOST_NAMED = 8 };

static size_t first_filled(const sr_sheet_row *row)
{
    size_t first = 0;
    while (!*row->cells[first])
        first++;
    return first;
}

/* Tabs may have become spaces on the way, so a row is known by all its words. */
static const char *words_of(sr_arena *arena, const sr_sheet_row *row)
{
    const char *words = "";
    for (size_t i = 0; i < row->count && i < MOST_WORDS; i++)
        if (*row->cells[i])
            words = sr_arena_printf(arena, "%s%s%.100s", words, *words ? " " : "", row->cells[i]);
    return words;
}

static bool starts_with(const char *text, const char *start)
{
    return strncasecmp(text, start, strlen(start)) == 0;
}

bool sr_is_keyframe_text(const sr_sheet *sheet)
{
    sr_arena *arena = sr_arena_new();
    const char *title = sheet->count ? words_of(arena, sheet->rows) : "";
    const bool is = starts_with(title, "Adobe After Effects") && strcasestr(title, "Keyframe Data");
    sr_arena_free(&arena);
    return is;
}

static bool is_headings(const sr_sheet_row *row)
{
    return strcasecmp(row->cells[first_filled(row)], "Frame") == 0;
}

static bool is_title(const sr_sheet *sheet, size_t index)
{
    const sr_sheet_row *row = &sheet->rows[index];
    return index + 1 < sheet->count && is_headings(row + 1) && !sr_sheet_is_number(row->cells[first_filled(row)]);
}

/* A property with no keys has one row, with no frame. */
static sr_sheet_row align_key(sr_arena *arena, sr_sheet_row row, size_t frame_column, bool has_no_frame)
{
    const size_t first = first_filled(&row);
    row.cells += first;
    row.count -= first;
    if (!has_no_frame && first <= frame_column)
        return row;
    const char **cells = (const char **)sr_arena_alloc(arena, row.count + 1, sizeof *cells);
    cells[0] = "0";
    memcpy((void *)(cells + 1), (const void *)row.cells, row.count * sizeof *cells);
    return (sr_sheet_row){cells, row.count + 1, row.line};
}

/* `rows` are the headings and the keys. */
static sr_sheet align(sr_arena *arena, sr_sheet sheet, const sr_sheet_row *rows, size_t count)
{
    static const char *const plain[] = {"Frame", "X", "Y", "Z"};
    const bool spaced = sheet.separator == ' ';
    sr_sheet_row *aligned = sr_arena_alloc(arena, count, sizeof *aligned);
    aligned[0] = align_key(arena, rows[0], SIZE_MAX, false);
    for (size_t i = 1; i < count; i++) {
        /* Without tabs, a lone row of one or three numbers has no room for a frame. */
        const bool has_no_frame = spaced && count == 2 && rows[i].count % 2;
        aligned[i] = align_key(arena, rows[i], spaced ? SIZE_MAX : first_filled(rows), has_no_frame);
    }
    /* An Orientation has three values under one heading. */
    if (count > 1 && aligned[1].count <= SR_COUNT(plain) && (spaced || aligned[1].count > aligned[0].count))
        aligned[0] = (sr_sheet_row){plain, aligned[1].count, rows[0].line};
    sheet.rows = aligned;
    sheet.count = count;
    return sheet;
}

static bool read_head(sr_arena *arena, sr_keyframe_text *text, const sr_sheet *sheet, const sr_sheet_row *row,
                      sr_error *error)
{
    const char *words = words_of(arena, row);
    double *number = starts_with(words, "Units Per Second") ? &text->fps
                     : starts_with(words, "Source Height")  ? &text->height
                                                            : NULL;
    return !number || sr_sheet_number(sheet, row, (int)row->count - 1, number, error);
}

const sr_keyframe_text *sr_keyframe_text_read(sr_arena *arena, const sr_sheet *sheet, sr_error *error)
{
    size_t end = 1, titles = 0, at = 1;
    for (; end < sheet->count; end++) {
        if (starts_with(sheet->rows[end].cells[0], "End") &&
            starts_with(words_of(arena, &sheet->rows[end]), "End of Keyframe Data"))
            break;
        titles += is_title(sheet, end);
    }
    const sr_where last = sr_row_where(sheet, &sheet->rows[end - 1]);
    if (end == sheet->count)
        return sr_fail_null(error, SR_BAD_INPUT, last, "it is cut short: \"End of Keyframe Data\" is missing");
    if (titles > MOST_PROPERTIES)
        return sr_fail_null(error, SR_BAD_INPUT, last, "it has more than the limit of %d properties", MOST_PROPERTIES);
    sr_keyframe_text *text = sr_arena_alloc(arena, 1, sizeof *text);
    text->properties = sr_arena_alloc(arena, titles, sizeof *text->properties);
    for (; at < end && !is_title(sheet, at); at++)
        if (!read_head(arena, text, sheet, &sheet->rows[at], error))
            return NULL;
    if (!(text->fps >= 0.001))
        return sr_fail_null(error, SR_BAD_INPUT, sr_row_where(sheet, sheet->rows),
                            "its head needs \"Units Per Second\", the frame rate, of at least 0.001");
    while (at < end) {
        size_t past = at + 2;
        while (past < end && !is_title(sheet, past))
            past++;
        if (past > at + 2)
            text->properties[text->count++] = (sr_pasted_property){
                words_of(arena, &sheet->rows[at]), align(arena, *sheet, &sheet->rows[at + 1], past - at - 1)};
        at = past;
    }
    return text->count ? text : sr_fail_null(error, SR_BAD_INPUT, last, "it holds no keys");
}

const sr_pasted_property *sr_pasted_own(const sr_keyframe_text *text, const char *name)
{
    static const char *const groups[] = {"", "Transform ", "Camera Options "};
    for (const sr_pasted_property *each = text->properties; each < text->properties + text->count; each++)
        for (size_t i = 0; i < SR_COUNT(groups); i++)
            if (starts_with(each->name, groups[i]) && strcasecmp(each->name + strlen(groups[i]), name) == 0)
                return each;
    return NULL;
}

static const sr_pasted_property *find_words(const sr_keyframe_text *text, const char *words)
{
    for (size_t i = 0; i < text->count; i++)
        if (strcasestr(text->properties[i].name, words))
            return &text->properties[i];
    return NULL;
}

const sr_pasted_property *sr_pasted_find(sr_arena *arena, const sr_keyframe_text *text, const char *words,
                                         sr_where where, sr_error *error)
{
    const sr_pasted_property *found = sr_pasted_own(text, words ? words : "Position");
    found = found ? found : find_words(text, words ? words : "Attach Point");
    if (!found && !words && text->count == 1)
        return text->properties;
    found = found || words ? found : find_words(text, "Feature Center");
    if (found)
        return found;
    const char *names = "";
    for (size_t i = 0; i < text->count && i < MOST_NAMED; i++)
        names = sr_arena_printf(arena, "%s%s\"%.70s\"", names, i ? ", " : "", text->properties[i].name);
    return sr_fail_null(error, SR_BAD_INPUT, where, "\"%s\" has no \"%.60s\"; choose a \"property\" from %s%s",
                        text->properties->sheet.path, words ? words : "Position", names,
                        text->count > MOST_NAMED ? " and more" : "");
}
