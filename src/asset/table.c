#include "asset/table.h"

#include "base/text.h"
#include "base/utf8.h"

#include <csv.h>
#include <stdlib.h>
#include <string.h>

enum { SAMPLE_LINES = 400, WIDTHS_TOLD_APART = 256 };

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
    const char *text = length ? sr_trimmed(self->arena, data, length) : "";
    if (*text || self->separator != ' ')
        SR_PUSH(self->cells, text);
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

/* ---- Sheets ---- */

static splitter split_text(sr_arena *arena, const char *text, int last_line)
{
    /* Excel's way of naming the separator. */
    const bool declared = strncasecmp(text, "sep=", 4) == 0 && text[4];
    splitter whole = {.arena = arena, .separator = declared ? text[4] : find_separator(text)};
    split(&whole, declared ? text + 5 : text, 1, last_line);
    SR_RESERVE(whole.rows, 1); /* so that even an empty sheet has a first row to point at */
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
    if (bytes.size > SR_MAX_SHEET_BYTES)
        return sr_fail_null(error, SR_BAD_INPUT, where, "\"%s\" is larger than the limit of %d MiB", path,
                            SR_MAX_SHEET_BYTES >> 20);
    const char *text = sr_as_utf8(arena, bytes);
    if (!text)
        return sr_fail_null(error, SR_BAD_INPUT, where, "\"%s\" is not text; save it as CSV in UTF-8", path);
    const splitter whole = split_text(arena, text, INT32_MAX);
    sr_sheet sheet = {sr_arena_printf(arena, "%s", path), whole.rows.items, whole.rows.count,
                      .separator = whole.separator};
    if (sheet.count > SR_MAX_SHEET_ROWS)
        return sr_fail_null(error, SR_BAD_INPUT, where, "\"%s\" has more than the limit of %d rows", path,
                            SR_MAX_SHEET_ROWS);
    if (whole.open_line)
        return sr_fail_null(error, SR_BAD_INPUT, (sr_where){path, whole.open_line},
                            "a quote in this row is never closed");
    sheet.decimal_mark = sr_sheet_decimal_mark(&sheet);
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
