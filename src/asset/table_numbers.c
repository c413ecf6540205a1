/* The numbers and times in a sheet's cells, however its locale writes them. */
#include "asset/table.h"
#include "base/number.h"

#include <ctype.h>
#include <float.h>
#include <math.h>
#include <string.h>

enum { LONGEST_NUMBER = 63 };

static const char digits[] = "0123456789";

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

char sr_sheet_decimal_mark(const sr_sheet *sheet)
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
    return sheet->separator == ',' || sheet->separator == ' ' ? '.' : 0;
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
