/* Which row of a sheet is its header, and which column each heading names. */
#include "asset/table.h"

#include <ctype.h>
#include <string.h>

enum { HEADER_ROWS = 100 };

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
