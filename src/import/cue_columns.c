#include "import/cue_columns.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

enum { COBRA_CHANNEL = 1, COBRA_CUE, COBRA_DESCRIPTION, OPENING_ROWS = 100, MOST_NAMED = 40 };

static const char *const headings[SR_CUE_COLUMNS] = {
    [SR_CUE_TIME] =
        "time|ignition event time|launch time|lift time|ignition time|event time|fire time|at|launch|seconds",
    [SR_CUE_BURST_TIME] = "burst time|break time|burst at|effect time|burst|break",
    [SR_CUE_DEVICE_DELAY] = "device delay",
    [SR_CUE_PREFIRE] = "prefire|prefire delay|prefire time|pft",
    [SR_CUE_DURATION] = "duration",
    [SR_CUE_SHELL] = "shell|animation description|vdl",
    [SR_CUE_EFFECT] = "effect",
    [SR_CUE_FREE_NAME] = "effect name|description|event description|effect description|firework name|product name",
    [SR_CUE_X] = "x",
    [SR_CUE_Y] = "y",
    [SR_CUE_Z] = "z",
    [SR_CUE_COORDINATES] = "coordinates",
    [SR_CUE_POSITION] = "position name|position|pos|firing position|station",
    [SR_CUE_CALIBER] = "caliber|calibre|size",
    [SR_CUE_ANGLE] = "angle|tilt",
    [SR_CUE_ANGLES] = "angles",
    [SR_CUE_DEVICES] = "number of devices|devices",
    [SR_CUE_QUANTITY] = "quantity|qty",
    [SR_CUE_CHAINS] = "number of chains|chains",
    [SR_CUE_CHAIN_ID] = "chain identifier|chain reference|chain",
    [SR_CUE_DMX] = "dmx value",
    [SR_CUE_SET] = "params",
};

static const sr_dimension dimensions[SR_CUE_COLUMNS] = {
    [SR_CUE_TIME] = SR_TIME,      [SR_CUE_BURST_TIME] = SR_TIME, [SR_CUE_DEVICE_DELAY] = SR_TIME,
    [SR_CUE_PREFIRE] = SR_TIME,   [SR_CUE_DURATION] = SR_TIME,   [SR_CUE_X] = SR_LENGTH,
    [SR_CUE_Y] = SR_LENGTH,       [SR_CUE_Z] = SR_LENGTH,        [SR_CUE_COORDINATES] = SR_LENGTH,
    [SR_CUE_CALIBER] = SR_LENGTH, [SR_CUE_ANGLE] = SR_ANGLE,     [SR_CUE_ANGLES] = SR_ANGLE,
};

static bool tells_when(const int *places)
{
    return places[SR_CUE_TIME] >= 0 || places[SR_CUE_BURST_TIME] >= 0;
}

static bool tells_what(const int *places)
{
    return places[SR_CUE_SHELL] >= 0 || places[SR_CUE_EFFECT] >= 0 || places[SR_CUE_FREE_NAME] >= 0;
}

/* ---- Firing systems ---- */

static int place_of(const sr_sheet_row *header, const char *spellings)
{
    int place = -1;
    sr_sheet_header(&(sr_sheet){.rows = header, .count = header != NULL}, &spellings, 1, &place);
    return place;
}

static bool is_address(const char *cell, const char *word)
{
    cell += strncasecmp(cell, word, strlen(word)) == 0 ? strlen(word) : 0;
    return *cell && !cell[strspn(cell, " 0123456789")];
}

/* As in "00:01:02.5s,1,18,Red Peony". */
static bool is_cobra_event(const sr_sheet_row *row)
{
    const char *time = row->cells[0];
    const size_t length = strspn(time, "0123456789:.");
    return length && strcasecmp(time + length, "s") == 0 && is_address(sr_row_cell(row, COBRA_CHANNEL), "channel") &&
           is_address(sr_row_cell(row, COBRA_CUE), "cue");
}

/* The remote reads a script by position, so its headings are comments that may be left out. */
static void find_cobra_script(const sr_sheet *sheet, sr_cue_columns *columns)
{
    const sr_sheet_row *header = columns->header;
    if (place_of(header, "event time") == 0 && place_of(header, "channel") == COBRA_CHANNEL &&
        place_of(header, "cue") == COBRA_CUE) {
        columns->cobra = true;
        columns->places[SR_CUE_TIME] = 0;
    }
    for (size_t i = 0; !tells_when(columns->places) && i < sheet->count && i < OPENING_ROWS; i++)
        if (is_cobra_event(&sheet->rows[i])) {
            *columns = (sr_cue_columns){.first_row = &sheet->rows[i], .cobra = true};
            for (int column = SR_CUE_TIME + 1; column < SR_CUE_COLUMNS; column++)
                columns->places[column] = -1;
        }
    if (columns->cobra && !tells_what(columns->places))
        columns->places[SR_CUE_FREE_NAME] = COBRA_DESCRIPTION;
}

static sr_cue_columns match_columns(const sr_sheet *sheet)
{
    sr_cue_columns columns = {0};
    columns.header = sr_sheet_header_with_units(sheet, headings, dimensions, SR_CUE_COLUMNS, columns.places);
    columns.first_row = columns.header ? columns.header + 1 : NULL;
    find_cobra_script(sheet, &columns);
    columns.addressed =
        columns.cobra || place_of(columns.header, "module|channel|pin|slat|rail|box|address|pin address") >= 0;
    const bool fireone = place_of(columns.header, "row id") >= 0 && place_of(columns.header, "launch time") >= 0;
    if (fireone && columns.places[SR_CUE_PREFIRE] < 0)
        columns.places[SR_CUE_PREFIRE] = place_of(columns.header, "delay");
    for (int i = 0; i < SR_CUE_COLUMNS; i++) {
        sr_column_unit *unit = &columns.units[i];
        *unit = sr_heading_unit(columns.header ? sr_row_cell(columns.header, columns.places[i]) : "", dimensions[i]);
        if (fireone && columns.addressed && unit->dimension == SR_TIME && unit->status == SR_UNIT_UNSTATED)
            *unit = sr_heading_unit("ms", SR_TIME);
    }
    return columns;
}

bool sr_cue_sheet_recognises(const sr_sheet *sheet)
{
    const sr_cue_columns columns = match_columns(sheet);
    const sr_sheet_row *row = columns.header ? columns.header : columns.first_row;
    if (!row || row->count < 2 || sheet->separator == ' ')
        return false;
    /* A line of YAML may split into these words too, but it has a key or a bracket among them. */
    for (size_t i = 0; i < row->count; i++)
        if (strpbrk(row->cells[i], "{}") || strstr(row->cells[i], ": "))
            return false;
    const int *places = columns.places;
    return (tells_when(places) && tells_what(places)) ||
           ((tells_when(places) || tells_what(places)) && places[SR_CUE_X] >= 0 && places[SR_CUE_Y] >= 0);
}

/* ---- Units ---- */

/* Firing systems count milliseconds, hundredths or frames, and do not say which. As seconds, their whole numbers would
 * make a show of many minutes with little in it, or a shell that climbs for minutes. */
static bool may_not_be_seconds(const sr_sheet *sheet, const sr_cue_columns *columns, int column)
{
    double least = INFINITY, most = 0, count = 0;
    for (const sr_sheet_row *row = columns->first_row; row < sheet->rows + sheet->count; row++) {
        const char *cell = sr_row_cell(row, columns->places[column]);
        if (!isdigit((unsigned char)*cell))
            continue;
        double number = 0;
        if ((sheet->decimal_mark && strchr(cell, sheet->decimal_mark)) ||
            !sr_sheet_number(sheet, row, columns->places[column], &number, &(sr_error){0}))
            return false;
        least = fmin(least, number);
        most = fmax(most, number);
        count++;
    }
    if (column == SR_CUE_PREFIRE)
        return most >= 100;
    if (column != SR_CUE_TIME && column != SR_CUE_BURST_TIME)
        return false;
    return most >= 1000 && (columns->addressed ? most >= 10 * count : count >= 3 && most - least >= 100 * (count - 1));
}

static bool check_unit(const sr_sheet *sheet, const sr_cue_columns *columns, int column, sr_error *error)
{
    static const char *const examples[][2] = {
        [SR_TIME] = {"s", "ms"}, [SR_LENGTH] = {"m", "ft"}, [SR_ANGLE] = {"deg", "rad"}};
    const sr_column_unit unit = columns->units[column];
    const char *heading = sr_row_cell(columns->header, columns->places[column]), *cause = NULL;
    if (unit.status == SR_UNIT_UNKNOWN)
        cause = "its brackets hold no unit that suits it";
    else if (unit.status == SR_UNIT_FRAMES)
        cause = "it does not give the rate of its frames";
    else if (unit.status == SR_UNIT_UNSTATED && unit.dimension == SR_TIME && may_not_be_seconds(sheet, columns, column))
        cause = "its numbers are large for seconds";
    if (!cause)
        return true;
    int stem = (int)(sr_heading_bracket(heading) - heading);
    while (stem && heading[stem - 1] == ' ')
        stem--;
    const char *const *example =
        column == SR_CUE_CALIBER ? (const char *const[]){"in", "mm"} : examples[unit.dimension];
    return sr_fail(error, SR_BAD_INPUT, sr_row_where(sheet, columns->header),
                   "the unit of the column \"%.60s\" is in doubt, as %s; head it \"%.*s (%s)\" or \"%.*s (%s)\"%s",
                   heading, cause, stem, heading, example[0], stem, heading, example[1],
                   unit.dimension == SR_TIME ? ", or with \"(30 fps)\" for frames" : "");
}

static const char *with_heading(sr_arena *arena, const char *list, const char *heading)
{
    return sr_arena_printf(arena, "%s%s\"%.40s\"", list ? list : "", list ? ", " : "", heading);
}

static bool refuse_header(const sr_sheet *sheet, const sr_cue_columns *columns, sr_error *error)
{
    const sr_sheet_row *row = columns->header ? columns->header : sheet->rows, *end = sheet->rows + sheet->count;
    while (!columns->header && row + 1 < end && row->count < 2)
        row++;
    sr_arena *scratch = sr_arena_new();
    const char *found = NULL;
    for (size_t i = 0; sheet->count && i < row->count && i < 12; i++)
        found = with_heading(scratch, found, row->cells[i]);
    sr_error_set(error, SR_BAD_INPUT, (sr_where){sheet->path, sheet->count ? row->line : 0},
                 "there is no \"%s\" column%s%s; a cue sheet has a header such as time,shell,x,y,z,angle",
                 tells_when(columns->places) ? "shell" : "time", found ? " among " : "", found ? found : "");
    sr_arena_free(&scratch);
    return false;
}

bool sr_cue_columns_find(const sr_sheet *sheet, sr_cue_columns *columns, sr_error *error)
{
    *columns = match_columns(sheet);
    if (!tells_when(columns->places) || !tells_what(columns->places))
        return refuse_header(sheet, columns, error);
    for (int column = 0; columns->header && column < SR_CUE_COLUMNS; column++)
        if (!check_unit(sheet, columns, column, error))
            return false;
    return true;
}

const char *sr_cue_column_heading(sr_arena *arena, sr_cue_column column)
{
    return sr_arena_printf(arena, "%.*s", (int)strcspn(headings[column], "|"), headings[column]);
}

const char *sr_cue_columns_unread(sr_arena *arena, const sr_sheet *sheet, const sr_cue_columns *columns)
{
    const sr_sheet_row *header = columns->header;
    const size_t width = header ? header->count : 0;
    bool *filled = sr_arena_alloc(arena, width, sizeof *filled);
    for (const sr_sheet_row *row = columns->first_row; row < sheet->rows + sheet->count; row++)
        for (size_t i = 0; i < row->count && i < width; i++)
            filled[i] |= *row->cells[i] != '\0';
    for (int column = 0; column < SR_CUE_COLUMNS; column++)
        if (columns->places[column] >= 0 && (size_t)columns->places[column] < width)
            filled[columns->places[column]] = false;
    const char *list = NULL;
    for (size_t i = 0, named = 0; i < width && named <= MOST_NAMED; i++)
        if (filled[i] && *header->cells[i] && strcmp(header->cells[i], "FIRING_HEADER_ROW") != 0)
            list = with_heading(arena, list, named++ < MOST_NAMED ? header->cells[i] : "...");
    return list;
}
