#include "asset/table.h"

#include "base/number.h"
#include "base/utf8.h"

#include <csv.h>
#include <ctype.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SAMPLE_LINES = 400, HEADER_ROWS = 100, LONGEST_NUMBER = 63, WIDTHS_TOLD_APART = 256 };

static const char digits[] = "0123456789";

/* ---- Rows ---- */

typedef struct {
    sr_arena *arena;
    char separator;
    SR_ARRAY(const char *) cells;
    SR_ARRAY(sr_sheet_row) rows;
    int open_line;                 /* where the unfinished row starts, or 0 */
    int widths[WIDTHS_TOLD_APART]; /* how many rows have each number of cells */
} splitter;

static void take_cell(void *data, size_t length, void *context)
{
    splitter *self = context;
    const char *text = data;
    for (; length && isspace((unsigned char)*text); length--)
        text++;
    while (length && isspace((unsigned char)text[length - 1]))
        length--;
    if (length || self->separator != ' ')
        SR_PUSH(self->cells, length ? sr_arena_copy(self->arena, text, length) : "");
}

static bool is_comment(const char *cell)
{
    if (*cell != '#')
        return false;
    const size_t hex = strspn(cell + 1, "0123456789abcdefABCDEF");
    return cell[1 + hex] || (hex != 3 && hex != 4 && hex != 6 && hex != 8);
}

static void take_row(int terminator, void *context)
{
    (void)terminator;
    splitter *self = context;
    size_t count = self->cells.count;
    while (count && !*self->cells.items[count - 1])
        count--;
    /* Other cells beside a # make it a heading or a colour, not a comment. */
    if (count && (!is_comment(self->cells.items[0]) || (count > 1 && self->separator != ' '))) {
        self->widths[self->cells.count % WIDTHS_TOLD_APART]++;
        SR_PUSH(self->rows, (sr_sheet_row){sr_arena_copy(self->arena, self->cells.items, count * sizeof(char *)), count,
                                           self->open_line});
    }
    self->cells.count = 0;
    self->open_line = 0;
}

/* libcsv counts no lines, so it is fed one at a time. The caller frees self->rows.items. */
static void split(splitter *self, const char *text, int line, int last_line)
{
    struct csv_parser parser;
    csv_init(&parser, CSV_REPALL_NL);
    csv_set_delim(&parser, (unsigned char)self->separator);
    csv_set_blk_size(&parser, 1 << 16);
    for (; *text && line <= last_line && self->rows.count <= SR_MAX_SHEET_ROWS; line++) {
        const size_t length = strcspn(text, "\r\n");
        self->open_line = self->open_line ? self->open_line : line;
        csv_parse(&parser, text, length, take_cell, take_row, self);
        csv_parse(&parser, "\n", 1, take_cell, take_row, self);
        text += length;
        text += text[0] == '\r' && text[1] == '\n' ? 2 : *text != '\0';
    }
    csv_free(&parser);
    free(self->cells.items);
}

/* The one that gives most rows the same number of cells. Commas lose a tie, as they may be decimal marks, and spaces
 * count half, as they stand in text. */
static char find_separator(const char *text)
{
    char best = ',';
    int best_score = 0;
    for (const char *candidate = "\t;,| "; *candidate; candidate++) {
        splitter trial = {.arena = sr_arena_new(), .separator = *candidate};
        split(&trial, text, 1, SAMPLE_LINES);
        for (int width = 2; width < WIDTHS_TOLD_APART; width++) {
            const int score = trial.widths[width] * (*candidate == ' ' ? 1 : 2);
            if (score > best_score) {
                best_score = score;
                best = *candidate;
            }
        }
        free(trial.rows.items);
        sr_arena_free(&trial.arena);
    }
    return best;
}

/* ---- Numbers ---- */

/* Copies a cell without the spaces and apostrophes that group thousands, and with a plain minus. */
static bool plain_digits(const char *cell, char out[LONGEST_NUMBER + 1])
{
    static const char *const groupers[] = {" ", "'", "\u00a0", "\u202f", "\u2019"};
    size_t length = 0;
    if (strncmp(cell, "\u2212", strlen("\u2212")) == 0) {
        out[length++] = '-';
        cell += strlen("\u2212");
    }
    for (; *cell && length < LONGEST_NUMBER; cell++) {
        for (size_t i = 0; i < SR_COUNT(groupers) && length && !isdigit((unsigned char)*cell); i++) {
            const size_t size = strlen(groupers[i]);
            cell += strncmp(cell, groupers[i], size) == 0 && strspn(cell + size, digits) == 3 ? size : 0;
        }
        out[length++] = *cell;
    }
    out[length] = '\0';
    return !*cell && strpbrk(out, digits) && !out[strspn(out, "0123456789+-.,:eE")];
}

bool sr_sheet_is_number(const char *cell)
{
    char text[LONGEST_NUMBER + 1];
    return plain_digits(cell, text) && !isalpha((unsigned char)*text);
}

static char other_mark(char mark)
{
    return mark == '.' ? ',' : '.';
}

/* The decimal mark that a number proves; 0 for 1,234 and 1.234, which prove nothing, and where there is no mark. */
static char proven_mark(const char *text)
{
    const char *first = strpbrk(text, ".,"), *last = first;
    for (const char *next = first; next; next = strpbrk(next + 1, ".,"))
        last = next;
    if (!first)
        return 0;
    if (first != last)
        return *first == *last ? other_mark(*last) : *last;
    text += *text == '-' || *text == '+';
    const bool may_group =
        first > text && first - text <= 3 && *text != '0' && strspn(last + 1, digits) == 3 && !last[4];
    return may_group ? 0 : *last;
}

static char find_decimal_mark(const sr_sheet *sheet, char separator)
{
    ptrdiff_t lead = 0; /* of points over commas */
    char text[LONGEST_NUMBER + 1];
    for (const sr_sheet_row *row = sheet->rows; row < sheet->rows + sheet->count; row++)
        for (size_t i = 0; i < row->count; i++) {
            const char mark = plain_digits(row->cells[i], text) ? proven_mark(text) : 0;
            lead += (mark == '.') - (mark == ',');
        }
    if (lead)
        return lead > 0 ? '.' : ',';
    return separator == ',' || separator == ' ' ? '.' : 0;
}

static bool parse_number(const char *text, char mark, double *number)
{
    char plain[LONGEST_NUMBER + 1] = {0}, *end = plain;
    bool whole_part = true;
    for (; *text; text++) {
        if (*text != other_mark(mark))
            *end++ = *text == mark ? '.' : *text;
        else if (!whole_part || strspn(text + 1, digits) != 3)
            return false;
        whole_part = whole_part && *text != mark;
    }
    return sr_plain_number(plain, number) && fabs(*number) <= FLT_MAX;
}

static bool refuse_cell(const sr_sheet *sheet, const sr_sheet_row *row, int column, const char *wanted, sr_error *error)
{
    return sr_fail(error, SR_BAD_INPUT, sr_row_where(sheet, row), "column %d holds \"%.60s\", which is not %s",
                   column + 1, sr_row_cell(row, column), wanted);
}

static bool read_plain(const sr_sheet *sheet, const sr_sheet_row *row, int column, const char *text, double *number,
                       sr_error *error)
{
    const char proven = proven_mark(text), mark = proven ? proven : sheet->decimal_mark;
    if (!mark && strpbrk(text, ".,"))
        return sr_fail(error, SR_BAD_INPUT, sr_row_where(sheet, row),
                       "\"%s\" may have decimals or thousands, and no other number in the file tells which; save it "
                       "without a thousands separator, or with 2 or 4 decimals",
                       text);
    return parse_number(text, mark ? mark : '.', number) || refuse_cell(sheet, row, column, "a number", error);
}

static bool read_clock(const sr_sheet *sheet, const sr_sheet_row *row, int column, char *rest, double fps,
                       double *seconds, sr_error *error)
{
    bool ok = true;
    *seconds = 0;
    for (int field = 0; ok && rest; field++) {
        const char *part = strsep(&rest, ":");
        double number = 0;
        ok = field <= 3 && isdigit((unsigned char)*part) &&
             parse_number(part, strchr(part, ',') ? ',' : '.', &number) && number < 1e9;
        if (ok && field == 3 && fps == 0)
            return refuse_cell(sheet, row, column,
                               "a time unless the rate of its frames is given, as by the heading \"Time (30 fps)\"",
                               error);
        *seconds = field == 3 && ok ? *seconds + number / fps : *seconds * 60 + number;
    }
    return ok || refuse_cell(sheet, row, column, "a time such as 83.5 or 1:23.5", error);
}

bool sr_sheet_measure(const sr_sheet *sheet, const sr_sheet_row *row, int column, sr_column_unit unit, double *number,
                      sr_error *error)
{
    const char *cell = sr_row_cell(row, column);
    const bool is_clock = unit.dimension == SR_TIME && strchr(cell, ':');
    const size_t length = sr_cell_unit(cell, &unit);
    char bare[LONGEST_NUMBER + 1] = "", text[LONGEST_NUMBER + 1];
    memcpy(bare, cell, length <= LONGEST_NUMBER ? length : 0);
    if (!plain_digits(bare, text))
        return refuse_cell(sheet, row, column, is_clock ? "a time such as 83.5 or 1:23.5" : "a number", error);
    if (is_clock)
        return read_clock(sheet, row, column, text, unit.fps, number, error);
    if (!read_plain(sheet, row, column, text, number, error))
        return false;
    /* Dividing by 1000 rounds as the same time in seconds does. */
    const double parts = round(1 / unit.scale);
    *number = parts * unit.scale == 1 ? *number / parts : *number * unit.scale;
    return fabs(*number) <= FLT_MAX || refuse_cell(sheet, row, column, "a number", error);
}

bool sr_sheet_number(const sr_sheet *sheet, const sr_sheet_row *row, int column, double *number, sr_error *error)
{
    return sr_sheet_measure(sheet, row, column, (sr_column_unit){.scale = 1}, number, error);
}

/* ---- Sheets ---- */

static splitter split_text(sr_arena *arena, const char *text, int last_line)
{
    /* Excel's way of naming the separator. */
    const bool declared = strncasecmp(text, "sep=", 4) == 0 && text[4];
    splitter whole = {.arena = arena, .separator = declared ? text[4] : find_separator(text)};
    split(&whole, declared ? text + 5 : text, 1, last_line);
    sr_arena_adopt(arena, whole.rows.items, free);
    return whole;
}

sr_sheet sr_sheet_peek(sr_arena *arena, sr_bytes bytes)
{
    const char *text = sr_as_utf8(arena, bytes);
    const splitter start = split_text(arena, text ? text : "", SAMPLE_LINES);
    return (sr_sheet){.rows = start.rows.items, .count = start.rows.count, .separator = start.separator};
}

const sr_sheet *sr_sheet_read(sr_arena *arena, sr_bytes bytes, const char *path, sr_where where, sr_error *error)
{
    if (bytes.size > SR_MAX_SHEET_BYTES) {
        sr_error_set(error, SR_BAD_INPUT, where, "\"%s\" is larger than the limit of %d MiB", path,
                     SR_MAX_SHEET_BYTES >> 20);
        return NULL;
    }
    const char *text = sr_as_utf8(arena, bytes);
    if (!text) {
        sr_error_set(error, SR_BAD_INPUT, where, "\"%s\" is not text; save it as CSV in UTF-8", path);
        return NULL;
    }
    const splitter whole = split_text(arena, text, INT32_MAX);
    sr_sheet sheet = {sr_arena_printf(arena, "%s", path), whole.rows.items, whole.rows.count,
                      .separator = whole.separator};
    if (sheet.count > SR_MAX_SHEET_ROWS) {
        sr_error_set(error, SR_BAD_INPUT, where, "\"%s\" has more than the limit of %d rows", path, SR_MAX_SHEET_ROWS);
        return NULL;
    }
    if (whole.open_line) {
        sr_error_set(error, SR_BAD_INPUT, (sr_where){path, whole.open_line}, "a quote in this row is never closed");
        return NULL;
    }
    sheet.decimal_mark = find_decimal_mark(&sheet, whole.separator);
    return sr_arena_copy(arena, &sheet, sizeof sheet);
}

static const void *decode_sheet(sr_arena *arena, sr_bytes bytes, const char *path, sr_where where, sr_error *error)
{
    return sr_sheet_read(arena, bytes, path, where, error);
}

const sr_sheet *sr_store_sheet(sr_store *store, const char *path, sr_where where, sr_error *error)
{
    return sr_store_load(store, decode_sheet, path, where, error);
}

/* ---- Headers ---- */

static const char *next_letter(const char *text, const char *end)
{
    while (text < end && isascii(*text) && !isalnum((unsigned char)*text))
        text++;
    return text;
}

static bool same_letters(const char *a, const char *a_end, const char *b, const char *b_end)
{
    for (bool any = false;; any = true, a++, b++) {
        a = next_letter(a, a_end);
        b = next_letter(b, b_end);
        if (a == a_end || b == b_end)
            return any && a == a_end && b == b_end;
        if (tolower((unsigned char)*a) != tolower((unsigned char)*b))
            return false;
    }
}

/* Where the name ends in a heading such as "time_ms" or "Time in ms". */
static const char *before_unit(const char *heading, sr_dimension dimension)
{
    const char *end = sr_heading_suffix(heading, dimension);
    return *end && end - heading > 4 && strncasecmp(end - 3, "in", 2) == 0 && !isalnum((unsigned char)end[-4]) ? end - 3
                                                                                                               : end;
}

static int find_column(const sr_sheet_row *row, const char *spellings, sr_dimension dimension)
{
    for (const char *name = spellings; *name; name += *name == '|') {
        const char *end = name + strcspn(name, "|");
        for (size_t i = 0; i < row->count; i++) {
            const char *cell = row->cells[i];
            if (same_letters(cell, cell + strlen(cell), name, end) ||
                same_letters(cell, sr_heading_bracket(cell), name, end))
                return (int)i;
        }
        for (size_t i = 0; dimension != SR_UNITLESS && i < row->count; i++)
            if (tolower((unsigned char)*next_letter(row->cells[i], strchr(row->cells[i], 0))) ==
                    tolower((unsigned char)*name) &&
                same_letters(row->cells[i], before_unit(row->cells[i], dimension), name, end))
                return (int)i;
        name = end;
    }
    return -1;
}

const sr_sheet_row *sr_sheet_header_with_units(const sr_sheet *sheet, const char *const *names,
                                               const sr_dimension *dimensions, size_t count, int *columns)
{
    const sr_sheet_row *best = NULL;
    int most = 0;
    for (size_t index = 0; index < sheet->count && index < HEADER_ROWS; index++) {
        const sr_sheet_row *row = &sheet->rows[index];
        int found = 0;
        for (size_t i = 0; i < count; i++)
            found += find_column(row, names[i], dimensions ? dimensions[i] : SR_UNITLESS) >= 0;
        /* A title may be one of the words too, but it stands alone. */
        if (found > most || (best && found == most && best->count == 1 && row->count > 1)) {
            most = found;
            best = row;
        }
    }
    for (size_t i = 0; i < count; i++)
        columns[i] = best ? find_column(best, names[i], dimensions ? dimensions[i] : SR_UNITLESS) : -1;
    return best;
}

const sr_sheet_row *sr_sheet_header(const sr_sheet *sheet, const char *const *names, size_t count, int *columns)
{
    return sr_sheet_header_with_units(sheet, names, NULL, count, columns);
}
