/* Sheets of text cells, as spreadsheets and trackers save them. */
#pragma once

#include "asset/store.h"
#include "asset/table_units.h"

enum { SR_MAX_SHEET_BYTES = 64 << 20, SR_MAX_SHEET_ROWS = 1 << 20 };

/* Cells are trimmed, and the last is never empty. */
typedef struct {
    const char *const *cells;
    size_t count; /* at least 1 */
    int line;     /* of the file, where the row starts */
} sr_sheet_row;

typedef struct {
    const char *path;
    const sr_sheet_row *rows; /* without those that are empty, and comments, which start with # */
    size_t count;
    char decimal_mark; /* as far as the file shows it; else 0 */
    char separator;
} sr_sheet;

/* Reads UTF-8, or UTF-16 with a byte order mark, split at tabs, semicolons, commas, bars or spaces. */
const sr_sheet *sr_store_sheet(sr_store *store, const char *path, sr_where where, sr_error *error);
/* The same from bytes at hand; `path` is for messages. */
const sr_sheet *sr_sheet_read(sr_arena *arena, sr_bytes bytes, const char *path, sr_where where, sr_error *error);
/* Only the rows among which a header may be, whatever is wrong further down. It has none if the bytes are not text. */
sr_sheet sr_sheet_peek(sr_arena *arena, sr_bytes bytes);

/* The row that holds most of the wanted columns, or NULL. Each of `names` lists one column's spellings, the best first:
 * "time|t|seconds". Case, spaces, punctuation and a unit in brackets do not count. Missing columns get -1. */
const sr_sheet_row *sr_sheet_header(const sr_sheet *sheet, const char *const *names, size_t count, int *columns);
/* The same, where a heading may also end in a unit of its column's dimension: "time_ms". */
const sr_sheet_row *sr_sheet_header_with_units(const sr_sheet *sheet, const char *const *names,
                                               const sr_dimension *dimensions, size_t count, int *columns);

/* Empty for a column that the row lacks, and for -1. */
static inline const char *sr_row_cell(const sr_sheet_row *row, int column)
{
    return column >= 0 && (size_t)column < row->count ? row->cells[column] : "";
}

static inline sr_where sr_row_where(const sr_sheet *sheet, const sr_sheet_row *row)
{
    return (sr_where){sheet->path, row->line};
}

/* The one that most of its numbers prove, or else that its separator implies; or 0. */
char sr_sheet_decimal_mark(const sr_sheet *sheet);

/* Whether a cell looks like a number or a time, for telling data from titles. */
bool sr_sheet_is_number(const char *cell);

/* With a decimal point or comma, and any grouping of thousands. It fits in a float. */
bool sr_sheet_number(const sr_sheet *sheet, const sr_sheet_row *row, int column, double *number, sr_error *error);
/* In seconds, metres or degrees. A unit in the cell counts before the column's. A time may also be m:ss.s, h:mm:ss.s
 * or, if the unit has an fps, h:mm:ss:frames. */
bool sr_sheet_measure(const sr_sheet *sheet, const sr_sheet_row *row, int column, sr_column_unit unit, double *number,
                      sr_error *error);
