/* {csv: FILE}: a curve whose stops are the rows of a sheet. */
#include "asset/table.h"
#include "asset/track/keyframe_text.h"
#include "base/number.h"
#include "scene/form_parts.h"
#include "value/curve.h"

#include <stdlib.h>
#include <strings.h>

enum { TIME, FRAME, VALUE, ROLES = VALUE + 3 };

static const char *const usual_names[ROLES] = {
    "time|t|seconds|sec|secs|timestamp|timecode|ms|milliseconds",
    "frame|frames|frame number|frame no|frame index",
    "x|pos x|x pos|position x|x position|location x|translate x|tx|x pixels|value",
    "y|pos y|y pos|position y|y position|location y|translate y|ty|y pixels",
    "z|pos z|z pos|position z|z position|location z|translate z|tz|z pixels",
};

static const sr_dimension dimensions[ROLES] = {SR_TIME, SR_UNITLESS, SR_LENGTH, SR_LENGTH, SR_LENGTH};

typedef struct {
    sr_graph *graph;
    const sr_sheet *sheet;
    const sr_node *asked[ROLES]; /* the columns that the scene names or numbers */
    const sr_sheet_row *header;  /* NULL if there is none */
    size_t first_row;
    int column[ROLES]; /* negative for none */
    sr_column_unit unit[ROLES];
    int width;
    double fps; /* 0 if not given */
} csv_track;

static bool is_data(const csv_track *self, const sr_sheet_row *row)
{
    size_t first = 0;
    while (!*row->cells[first])
        first++;
    /* Under a header, the first cell may be a label. */
    for (size_t i = first; i < (self->header ? row->count : first + 1); i++)
        if (sr_sheet_is_number(row->cells[i]))
            return true;
    return false;
}

static bool read_choices(csv_track *self, sr_scoped map)
{
    sr_graph *graph = self->graph;
    self->asked[TIME] = sr_form_resolved(graph, sr_form_member(map, "time")).node;
    const sr_scoped columns =
        sr_form_resolved(graph, sr_form_member(map, sr_node_get(map.node, "columns") ? "columns" : "column"));
    if (!columns.node)
        return !graph->failed;
    const bool listed = columns.node->kind == SR_LIST;
    if (listed && (columns.node->count < 1 || columns.node->count > 3))
        sr_graph_fail(sr_graph_at(graph, columns.node->where), "\"columns\" takes one to three names, as in [x, y]");
    for (size_t i = 0; i < (listed ? columns.node->count : 1) && !graph->failed; i++)
        self->asked[VALUE + self->width++] =
            listed ? sr_form_resolved(graph, sr_form_item(columns, i)).node : columns.node;
    return !graph->failed;
}

static bool refuse_column(const csv_track *self, const sr_node *asked)
{
    sr_suggestion suggestion = {.typed = asked->text};
    const sr_sheet_row *header = self->header ? self->header : self->sheet->rows;
    for (size_t i = 0; i < header->count; i++)
        sr_suggest(&suggestion, header->cells[i]);
    return sr_fail(self->graph->error, SR_BAD_INPUT, asked->where, "\"%s\" has no column \"%s\"%s", self->sheet->path,
                   asked->text, sr_suggestion_hint(&suggestion));
}

/* Finds the header, the first row of numbers, and each column that has a known name or was asked for. */
static bool find_columns(csv_track *self)
{
    const sr_sheet *sheet = self->sheet;
    const char *names[ROLES];
    for (int role = 0; role < ROLES; role++)
        names[role] = !self->asked[role]                            ? usual_names[role]
                      : sr_sheet_is_number(self->asked[role]->text) ? ""
                                                                    : self->asked[role]->text;
    self->header = sr_sheet_header_with_units(sheet, names, dimensions, ROLES, self->column);
    self->first_row = self->header ? (size_t)(self->header - sheet->rows) + 1 : 0;
    while (self->first_row < sheet->count && !is_data(self, &sheet->rows[self->first_row]))
        self->first_row++;
    if (self->first_row == sheet->count)
        return sr_fail(self->graph->error, SR_BAD_INPUT, self->graph->where, "\"%s\" has no rows of numbers",
                       sheet->path);
    for (int role = 0; role < ROLES; role++) {
        const sr_node *asked = self->asked[role];
        double number = 0;
        if (asked && sr_plain_number(asked->text, &number) && number >= 1 && number == floor(number) &&
            number <= (double)(self->header ? self->header : &sheet->rows[self->first_row])->count)
            self->column[role] = (int)number - 1;
        if (asked && self->column[role] < 0)
            return refuse_column(self, asked);
    }
    return true;
}

/* Headings in words that are not known may still end in units. */
static const char *heading_of(const csv_track *self, int role)
{
    const sr_sheet_row *first = &self->sheet->rows[self->first_row];
    const sr_sheet_row *above = self->first_row && first[-1].count == first->count ? first - 1 : NULL;
    return self->header || above ? sr_row_cell(self->header ? self->header : above, self->column[role]) : "";
}

/* Settles which one column is the clock. With none, each row is a frame. */
static bool choose_clock(csv_track *self, const sr_sheet_row *first)
{
    int *column = self->column;
    const bool guessed = !self->header && column[TIME] < 0;
    int leftmost = 0;
    while (!*first->cells[leftmost])
        leftmost++;
    if (guessed && (size_t)leftmost + 1 < first->count)
        column[TIME] = leftmost;
    sr_column_unit *unit = &self->unit[TIME];
    *unit = sr_heading_unit(heading_of(self, TIME), SR_TIME);
    unit->fps = unit->fps > 0 ? unit->fps : self->fps;
    if (unit->status == SR_UNIT_FRAMES ||
        (self->fps > 0 && (guessed || self->asked[TIME]) && unit->status != SR_UNIT_KNOWN))
        column[FRAME] = column[TIME];
    else if (unit->status == SR_UNIT_UNKNOWN && self->header)
        return sr_fail(self->graph->error, SR_BAD_INPUT, sr_row_where(self->sheet, self->header),
                       "the brackets of the column \"%.60s\" hold no unit of time; write (s), (ms) or (25 fps)",
                       heading_of(self, TIME));
    if (column[TIME] >= 0 && column[TIME] != column[FRAME])
        return true;
    column[TIME] = -1;
    return self->fps > 0 ||
           sr_fail(self->graph->error, SR_BAD_INPUT, self->graph->where,
                   "\"%s\" has no column of seconds, so it counts frames: give their rate, as in {csv: "
                   "..., fps: 25}, or name that column with \"time\"",
                   self->sheet->path);
}

/* Without a choice: x, y and z, or else whatever numbers stand beside the clock. */
static bool choose_values(csv_track *self, const sr_sheet_row *first)
{
    int *column = self->column;
    if (self->width)
        return true;
    if (column[VALUE] >= 0) {
        while (self->width < 3 && column[VALUE + self->width] >= 0)
            self->width++;
        if (self->width > 1 || column[VALUE + 2] < 0)
            return true;
        self->width = 0;
    }
    const sr_sheet_row *titles = self->header ? self->header : first;
    for (int i = 0; i < (int)titles->count; i++) {
        const char *cell = sr_row_cell(first, i);
        if (i == column[TIME] || i == column[FRAME] || !*titles->cells[i] ||
            (self->header && *cell && !sr_sheet_is_number(cell)))
            continue;
        if (self->width++ < 3)
            column[VALUE + self->width - 1] = i;
    }
    return (self->width >= 1 && self->width <= (self->header ? 1 : 3)) ||
           sr_fail(self->graph->error, SR_BAD_INPUT, self->graph->where,
                   "\"%s\" has %d columns of values; choose by name or number, as in {csv: ..., columns: [2, 3]}",
                   self->sheet->path, self->width);
}

/* A value may be anything, so brackets that hold no length or angle leave it as it is. */
static void find_value_units(csv_track *self)
{
    for (int role = VALUE; role < VALUE + self->width; role++) {
        const sr_column_unit angle = sr_heading_unit(heading_of(self, role), SR_ANGLE);
        self->unit[role] = angle.status == SR_UNIT_KNOWN ? angle : sr_heading_unit(heading_of(self, role), SR_LENGTH);
    }
}

static bool read_time(const csv_track *self, const sr_sheet_row *row, double *seconds)
{
    sr_error *error = self->graph->error;
    if (self->column[TIME] >= 0)
        return sr_sheet_measure(self->sheet, row, self->column[TIME], self->unit[TIME], seconds, error);
    double frame = (double)(row - &self->sheet->rows[self->first_row]);
    const bool ok = self->column[FRAME] < 0 || sr_sheet_number(self->sheet, row, self->column[FRAME], &frame, error);
    *seconds = frame / self->fps;
    return ok;
}

/* Trackers leave cells blank, or write NaN, where they lost their target. */
static bool is_gap(const csv_track *self, const sr_sheet_row *row)
{
    for (int part = 0; part < self->width; part++) {
        const char *cell = sr_row_cell(row, self->column[VALUE + part]);
        if (!*cell || strcasecmp(cell, "nan") == 0)
            return true;
    }
    return false;
}

static bool read_stop(const csv_track *self, const sr_sheet_row *row, const sr_stop *last, sr_stop *stop)
{
    sr_error *error = self->graph->error;
    double number = 0;
    if (!read_time(self, row, &number))
        return false;
    stop->at = (float)number;
    if (last && stop->at < last->at)
        return sr_fail(error, SR_BAD_INPUT, sr_row_where(self->sheet, row),
                       "rows must be in order of time, but %g s follows %g s; sort them, and keep one track in a file",
                       stop->at, last->at);
    stop->value.width = self->width;
    for (int part = 0; part < self->width; part++) {
        if (!sr_sheet_measure(self->sheet, row, self->column[VALUE + part], self->unit[VALUE + part], &number, error))
            return false;
        stop->value.part[part].constant = (float)number;
    }
    return true;
}

static bool read_stops(const csv_track *self, const sr_ease *ease, sr_stop *stops, size_t *count)
{
    for (size_t i = self->first_row; i < self->sheet->count; i++) {
        const sr_sheet_row *row = &self->sheet->rows[i];
        if (is_gap(self, row))
            continue;
        if (!read_stop(self, row, *count ? &stops[*count - 1] : NULL, &stops[*count]))
            return false;
        stops[(*count)++].ease = ease;
    }
    return *count || sr_fail(self->graph->error, SR_BAD_INPUT, self->graph->where,
                             "\"%s\" has no row with every value filled in", self->sheet->path);
}

static bool is_flat(const sr_sheet *keys)
{
    enum { Z_COLUMN = 3 };
    double z = 0;
    for (size_t i = 1; i < keys->count; i++)
        if (!sr_plain_number(sr_row_cell(&keys->rows[i], Z_COLUMN), &z) || z != 0)
            return false;
    return true;
}

/* Of After Effects' keyframes, one property stands for the whole sheet. */
static bool choose_property(csv_track *self, sr_scoped map)
{
    sr_graph *graph = self->graph;
    const sr_node *asked = sr_form_resolved(graph, sr_form_member(map, "property")).node;
    if (!sr_is_keyframe_text(self->sheet))
        return !asked ||
               sr_fail(graph->error, SR_BAD_INPUT, asked->where,
                       "\"property\" is for After Effects keyframes, which \"%s\" does not hold; use \"columns\"",
                       self->sheet->path);
    const sr_keyframe_text *text = sr_keyframe_text_read(graph->arena, self->sheet, graph->error);
    const sr_pasted_property *property =
        text ? sr_pasted_find(graph->arena, text, asked ? asked->text : NULL, graph->where, graph->error) : NULL;
    if (!property)
        return false;
    self->sheet = &property->sheet;
    self->fps = self->fps > 0 ? self->fps : text->fps;
    if (self->width)
        return true;
    /* Its headings are units rather than names, so its values are taken by their place. */
    const size_t values = self->sheet->rows[1].count - 1;
    for (; (size_t)self->width < values && self->width < (is_flat(self->sheet) ? 2 : 3); self->width++)
        self->asked[VALUE + self->width] =
            sr_node_scalar(graph->arena, sr_arena_printf(graph->arena, "%d", self->width + 2), graph->where);
    return true;
}

static bool open_track(csv_track *self, sr_scoped map, sr_scoped file)
{
    sr_graph *graph = self->graph;
    if (!*file.node->text)
        return sr_fail(graph->error, SR_BAD_INPUT, graph->where, "\"csv\" takes a file's name");
    if (sr_node_get(map.node, "fps") && self->fps < 0.001)
        return sr_fail(graph->error, SR_BAD_INPUT, graph->where, "\"fps\" must be at least 0.001");
    if (!read_choices(self, map))
        return false;
    self->sheet = sr_store_sheet(file.scope->store, sr_node_path(graph->arena, file.node), graph->where, graph->error);
    return self->sheet && choose_property(self, map) && find_columns(self) &&
           choose_clock(self, &self->sheet->rows[self->first_row]) &&
           choose_values(self, &self->sheet->rows[self->first_row]);
}

sr_term sr_form_csv(sr_compiler *compiler, sr_graph *graph, sr_scoped map, sr_scoped body)
{
    csv_track self = {.graph = graph, .fps = sr_form_option(compiler, graph, map, "fps", 0)};
    graph->failed = graph->failed || !open_track(&self, map, sr_form_resolved(graph, body));
    const bool repeats = sr_form_option(compiler, graph, map, "repeat", 0) != 0;
    const sr_term clock = sr_form_clock(compiler, graph, map);
    const sr_ease *ease = sr_form_ease(graph, map, sr_find_ease(graph, "linear"));
    if (graph->failed || !self.sheet)
        return sr_number(0);
    find_value_units(&self);
    sr_stop *stops = sr_alloc(self.sheet->count, sizeof *stops);
    size_t count = 0;
    graph->failed = !read_stops(&self, ease, stops, &count);
    const sr_term result = sr_curve_at(graph, (sr_curve){stops, count, repeats}, clock);
    free(stops);
    return result;
}
