#include "cli/batch/rows.h"

#include "base/number.h"
#include "base/text.h"
#include "base/utf8.h"
#include "load/document.h"

#include <math.h>
#include <string.h>
#include <strings.h>

typedef struct {
    sr_arena *arena;
    const sr_node *params;
    sr_texts names;  /* what a heading may say: params, then keys, then what only output names hold */
    size_t settable; /* how many are params and keys */
    int *places;     /* the column of each, or -1 */
    const sr_sheet *sheet;
    const sr_sheet_row *header;
    sr_error *error;
} variants_reader;

static void list_names(variants_reader *self, sr_texts named)
{
    const size_t params = self->params ? self->params->count : 0;
    size_t keys = 0;
    while (sr_scene_keys[keys].name)
        keys++;
    self->settable = params + keys;
    self->names.count = self->settable + named.count;
    self->names.items = sr_arena_alloc(self->arena, self->names.count, sizeof(char *));
    self->places = sr_arena_alloc(self->arena, self->names.count, sizeof(int));
    for (size_t i = 0; i < self->names.count; i++)
        self->names.items[i] = i < params           ? self->params->items[i]->key
                               : i < self->settable ? sr_scene_keys[i - params].name
                                                    : named.items[i - self->settable];
}

static bool is_path(const variants_reader *self, const char *heading)
{
    const size_t length = strcspn(heading, ".");
    for (size_t i = 0; heading[length] && i < self->settable; i++)
        if (strncasecmp(self->names.items[i], heading, length) == 0 && !self->names.items[i][length])
            return true;
    return false;
}

/* A row that holds a path such as emitters.fire.rate is the header too, unless a later row only looks like one. */
static void find_header(variants_reader *self)
{
    const sr_sheet *sheet = self->sheet;
    const sr_sheet_row *worded = sr_sheet_header(sheet, self->names.items, self->names.count, self->places);
    self->header = worded ? worded : sheet->rows;
    for (const sr_sheet_row *row = sheet->rows; row < (worded ? worded : sheet->rows + sheet->count); row++)
        for (size_t i = 0; i < row->count; i++)
            if (is_path(self, row->cells[i])) {
                sr_sheet_header(&(sr_sheet){.rows = row, .count = 1}, self->names.items, self->names.count,
                                self->places);
                self->header = row;
                return;
            }
}

static bool read_sheet(variants_reader *self, const char *path)
{
    sr_bytes bytes = {0};
    if (!sr_file_read(self->arena, path, SR_MAX_SHEET_BYTES, SR_NOWHERE, &bytes, self->error) ||
        !(self->sheet = sr_sheet_read(self->arena, bytes, path, SR_NOWHERE, self->error)))
        return false;
    if (!self->sheet->count)
        return sr_fail(self->error, SR_BAD_INPUT, (sr_where){path}, "the file is empty; start with a row of keys");
    find_header(self);
    if (self->sheet->separator != ' ' || self->header->count > 1)
        return true;
    /* One column of titles: their spaces part nothing. */
    const char *text = sr_arena_printf(self->arena, "sep=,%s", sr_as_utf8(self->arena, bytes));
    self->sheet =
        sr_sheet_read(self->arena, (sr_bytes){(const uint8_t *)text, strlen(text)}, path, SR_NOWHERE, self->error);
    if (self->sheet)
        find_header(self);
    return self->sheet != NULL;
}

static bool read_heading(const variants_reader *self, int index, sr_variant_column *column)
{
    const char *heading = sr_row_cell(self->header, index);
    if (!*heading || *heading == '#')
        return true;
    column->key = heading;
    if (is_path(self, heading))
        return true;
    sr_suggestion suggestion = {.typed = heading};
    for (size_t i = 0; i < self->names.count; i++) {
        if (self->places[i] == index || strcasecmp(self->names.items[i], heading) == 0) {
            *column = (sr_variant_column){self->names.items[i], i >= self->settable};
            return true;
        }
        sr_suggest(&suggestion, self->names.items[i]);
    }
    return sr_fail(self->error, SR_BAD_INPUT, sr_row_where(self->sheet, self->header),
                   "the heading \"%.60s\" is not a param, a key or part of an output's name%s", heading,
                   suggestion.best ? sr_suggestion_hint(&suggestion) : "; put # before it to pass over its column");
}

static bool holds_text(const variants_reader *self, const sr_variant_column *column)
{
    const sr_node *own = sr_node_get(self->params, column->key);
    const char *last = strrchr(column->key, '.');
    return column->names_only || (last && strcasecmp(last, ".text") == 0) ||
           (own && own->kind == SR_SCALAR && !sr_sheet_is_number(own->text));
}

/* A spreadsheet's 0,5 and 1 000 become numbers as a scene writes them. */
static bool read_cell(const variants_reader *self, const sr_sheet_row *row, int index, const sr_variant_column *column,
                      const char **cell)
{
    const char *text = *cell = sr_row_cell(row, index);
    if (*text && !*sr_row_cell(self->header, index))
        return sr_fail(self->error, SR_BAD_INPUT, sr_row_where(self->sheet, row),
                       "column %d holds \"%.60s\" but has no heading; put quotes around a value that holds a \"%c\"",
                       index + 1, text, self->sheet->separator);
    if (!column->key || holds_text(self, column) || !sr_sheet_is_number(text) || strstr(text, "..") ||
        strchr(text, ':'))
        return true;
    /* What is no number after all is left for the scene to refuse, which costs only its own row. */
    double number = 0, as_typed = 0;
    if (sr_sheet_number(self->sheet, row, index, &number, &(sr_error){0}) &&
        !(sr_plain_number(text, &as_typed) && as_typed == number))
        *cell = sr_arena_printf(self->arena, "%.15g", number);
    return true;
}

/* ---- Rows that are no variants ---- */

static bool is_fence(const sr_sheet_row *row)
{
    return strspn(row->cells[0], "`") >= 3 && !strchr(row->cells[0] + strspn(row->cells[0], "`"), '`');
}

/* The line under the headings of a Markdown table. */
static bool is_rule(const sr_sheet_row *row)
{
    for (size_t i = 0; i < row->count; i++)
        if (row->cells[i][strspn(row->cells[i], "-:")])
            return false;
    return strstr(row->cells[row->count - 1], "---") != NULL;
}

/* A sheet copied from a chat or a README ends at its closing fence, and whatever follows that is prose. */
static bool find_end(const variants_reader *self, const sr_sheet_row **end)
{
    const sr_sheet_row *first = self->sheet->rows, *past = first + self->sheet->count;
    bool opened = false;
    *end = past;
    for (const sr_sheet_row *row = first; row < past; row++) {
        if (!is_fence(row))
            continue;
        opened = opened || row < self->header;
        if (row > self->header && (*end < past || (!opened && row + 1 < past)))
            return sr_fail(self->error, SR_BAD_INPUT, sr_row_where(self->sheet, row),
                           "this Markdown fence stands among the rows; delete it, and all that is not the one sheet");
        *end = row > self->header ? row : past;
    }
    return true;
}

/* "Total", "Sum:" and "Total (12)", but not "Total War". */
static const char *total_label(const sr_sheet_row *row)
{
    static const char *const words[] = {"total", "totals", "grand total", "subtotal", "sum"};
    const char *const *cell = row->cells;
    while (!**cell)
        cell++;
    for (size_t i = 0; i < SR_COUNT(words); i++) {
        const size_t length = strlen(words[i]);
        if (strncasecmp(*cell, words[i], length) == 0 &&
            (!(*cell)[length] || strchr(":=(", (*cell)[length + strspn(*cell + length, " ")])))
            return *cell;
    }
    return NULL;
}

static double number_in(const variants_reader *self, const sr_sheet_row *row, size_t column)
{
    double number = 0;
    return sr_sheet_number(self->sheet, row, (int)column, &number, &(sr_error){0}) ? number : 0;
}

/* It leaves empty a cell that the row above fills, or it adds up a column. */
static bool is_shaped_like_total(const variants_reader *self, const sr_sheet_row *row, const double *sums)
{
    for (size_t i = 0; i < self->header->count; i++)
        if (*sr_row_cell(row, (int)i) ? sums[i] != 0 && fabs(number_in(self, row, i) / sums[i] - 1) < 1e-6
                                      : *sr_row_cell(row - 1, (int)i))
            return true;
    return false;
}

/* Dropping it unasked would lose a variant that really has that name. */
static bool check_no_total(const variants_reader *self, const sr_sheet_row *first, const sr_sheet_row *end)
{
    double *sums = sr_arena_alloc(self->arena, self->header->count, sizeof *sums);
    for (const sr_sheet_row *row = first; row < end; row++) {
        const char *label = row > first ? total_label(row) : NULL;
        if (label && (row + 1 == end || is_shaped_like_total(self, row, sums)))
            return sr_fail(
                self->error, SR_BAD_INPUT, sr_row_where(self->sheet, row),
                "the row \"%s\" looks like a spreadsheet's total; delete it, or move it to the top if it is a "
                "variant",
                label);
        for (size_t i = 0; i < self->header->count; i++)
            sums[i] += number_in(self, row, i);
    }
    return true;
}

bool sr_rows_read(sr_arena *arena, const char *path, const sr_scene_facts *scene, sr_texts named, sr_variant_rows *rows,
                  sr_error *error)
{
    variants_reader self = {arena, sr_node_get(scene->tree, "params"), .error = error};
    list_names(&self, named);
    const sr_sheet_row *end = NULL;
    if (!read_sheet(&self, path) || !find_end(&self, &end))
        return false;
    const sr_sheet_row *first = self.header + 1;
    first += first < end && is_rule(first);
    const size_t width = self.header->count, count = (size_t)(end - first);
    sr_variant_column *columns = sr_arena_alloc(arena, width, sizeof *columns);
    for (size_t i = 0; i < width; i++)
        if (!read_heading(&self, (int)i, &columns[i]))
            return false;
    if (!count)
        return sr_fail(error, SR_BAD_INPUT, sr_row_where(self.sheet, self.header), "no row follows the headings");
    if (!check_no_total(&self, first, end))
        return false;
    sr_variant_row *items = sr_arena_alloc(arena, count, sizeof *items);
    for (size_t n = 0; n < count; n++) {
        const sr_sheet_row *row = first + n;
        const size_t length = row->count > width ? row->count : width;
        const char **cells = sr_arena_alloc(arena, length, sizeof *cells);
        for (size_t i = 0; i < length; i++)
            if (!read_cell(&self, row, (int)i, i < width ? &columns[i] : &(sr_variant_column){0}, &cells[i]))
                return false;
        items[n] = (sr_variant_row){cells, row};
    }
    *rows = (sr_variant_rows){columns, width, items, count};
    return true;
}
