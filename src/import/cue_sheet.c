#include "import/cue_sheet.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MOST_FIRINGS = 200 * 1000, MOST_DEVICES = 1000 };

static const double SHORTEST_CLIMB = 0.5; /* a prefire under this is a fuse's lag, not a shell's climb */

enum {
    TIME,
    BURST_TIME,
    SHELL,
    EFFECT,
    FREE_NAME,
    X,
    Y,
    Z,
    COORDINATES,
    ANGLE,
    ANGLES,
    DEVICES,
    CALIBER,
    DEVICE_DELAY,
    PREFIRE,
    DURATION,
    COLUMNS
};

static const char *const headings[COLUMNS] = {
    [TIME] = "time|ignition event time|launch time|lift time|fire time|ignition time|event time|at|launch|seconds",
    [BURST_TIME] = "burst time|break time|burst at|effect time|burst|break",
    [SHELL] = "shell|animation description|vdl",
    [EFFECT] = "effect",
    [FREE_NAME] = "effect name|description",
    [X] = "x",
    [Y] = "y",
    [Z] = "z",
    [COORDINATES] = "coordinates",
    [ANGLE] = "angle|tilt",
    [ANGLES] = "angles",
    [DEVICES] = "number of devices",
    [CALIBER] = "caliber|calibre|size",
    [DEVICE_DELAY] = "device delay",
    [PREFIRE] = "prefire|prefire delay",
    [DURATION] = "duration",
};

typedef struct {
    const sr_vocabulary *vocabulary;
    sr_sheet sheet;
    const sr_row *header, *row;
    int columns[COLUMNS];
    SR_ARRAY(sr_firing) firings;
    sr_error *error;
} reader;

#define REFUSE(self, ...) sr_fail((self)->error, SR_BAD_INPUT, sr_row_where(&(self)->sheet, (self)->row), __VA_ARGS__)

static bool tells_when(const int columns[COLUMNS])
{
    return columns[TIME] >= 0 || columns[BURST_TIME] >= 0;
}

static bool tells_what(const int columns[COLUMNS])
{
    return columns[SHELL] >= 0 || columns[EFFECT] >= 0 || columns[FREE_NAME] >= 0;
}

bool sr_cue_sheet_recognises(const sr_sheet *sheet)
{
    int columns[COLUMNS];
    const sr_row *header = sr_sheet_header(sheet, headings, COLUMNS, columns);
    if (!header || header->count < 2 || sheet->separator == ' ')
        return false;
    /* A line of YAML may split into these words too, but it has a key or a bracket among them. */
    for (size_t i = 0; i < header->count; i++)
        if (strpbrk(header->cells[i], "{}") || strstr(header->cells[i], ": "))
            return false;
    return (tells_when(columns) && tells_what(columns)) ||
           ((tells_when(columns) || tells_what(columns)) && columns[X] >= 0 && columns[Y] >= 0);
}

/* ---- Cells ---- */

static const char *cell(const reader *self, int column)
{
    return sr_row_cell(self->row, self->columns[column]);
}

/* An empty cell leaves the number as it is. */
static bool read_number(const reader *self, int column, double *number)
{
    return !*cell(self, column) || sr_sheet_number(&self->sheet, self->row, self->columns[column], number, self->error);
}

static bool read_seconds(const reader *self, int column, double *seconds)
{
    return !*cell(self, column) ||
           sr_sheet_seconds(&self->sheet, self->row, self->columns[column], 0, seconds, self->error);
}

/* The end of the number that text starts with, or `text` if there is none. Either mark is a decimal one. */
static const char *scan_number(const char *text, double *number)
{
    char plain[32] = {0}, *end = NULL;
    const size_t length = strspn(text, "+-0123456789.,");
    for (size_t i = 0; i < length && i + 1 < sizeof plain; i++)
        plain[i] = text[i] == ',' ? '.' : text[i];
    *number = strtod(plain, &end);
    return text + (end - plain);
}

/* ---- Rows ---- */

static bool read_device(const reader *self, sr_firing *firing)
{
    firing->shell = cell(self, SHELL);
    firing->effect = cell(self, EFFECT);
    if (*firing->shell && *firing->effect)
        return REFUSE(self, "this row has both a shell and an effect; give each a row of its own");
    if (*firing->effect)
        return read_seconds(self, DURATION, &firing->duration);
    if (!*firing->shell)
        firing->shell = cell(self, FREE_NAME);
    if (!*firing->shell)
        return REFUSE(self, "this row has a time but no shell or effect");

    const char *calibre = cell(self, CALIBER);
    if (!*calibre || strcmp(calibre, "0") == 0)
        return true;
    firing->inches = sr_phrase_caliber(self->vocabulary, calibre);
    return firing->inches > 0 || REFUSE(self, "\"%.60s\" is not a calibre such as 3\" or 75mm", calibre);
}

static bool read_time(const reader *self, sr_firing *firing)
{
    firing->at_burst = *cell(self, BURST_TIME);
    if (firing->at_burst)
        return read_seconds(self, BURST_TIME, &firing->seconds);
    if (!*cell(self, TIME))
        return REFUSE(self, "this row has no time");
    double delay = 0, prefire = 0;
    if (!read_seconds(self, TIME, &firing->seconds) || !read_seconds(self, DEVICE_DELAY, &delay) ||
        !read_seconds(self, PREFIRE, &prefire))
        return false;
    /* It is the break that the designer set to the music. */
    firing->seconds += delay + prefire;
    firing->at_burst = *firing->shell && prefire >= SHORTEST_CLIMB;
    return true;
}

static bool read_place(const reader *self, sr_firing *firing)
{
    const char *text = cell(self, COORDINATES);
    const bool listed = *text;
    for (int axis = 0; axis < 3; axis++) {
        text += strspn(text, " ,;");
        const char *end = scan_number(text, &firing->position[axis]);
        if (listed && (end == text || !strchr(" ,;", *end)))
            return REFUSE(self, "the coordinates \"%.60s\" do not start with x, y and z", cell(self, COORDINATES));
        text = end;
        if (!read_number(self, X + axis, &firing->position[axis]))
            return false;
    }
    return true;
}

/* Angles stand among strokes that draw the fan, which may be all that tells left from right: "\|/ 30 0 30". */
static size_t scan_angles(const char *text, double angles[MOST_DEVICES])
{
    bool leans_left[MOST_DEVICES];
    size_t count = 0, strokes = 0;
    while (*text && count < MOST_DEVICES && strokes < MOST_DEVICES) {
        char *end = NULL;
        if (strchr("\\|/", *text))
            leans_left[strokes++] = *text == '\\';
        else if (isdigit((unsigned char)text[*text == '-']))
            angles[count++] = strtod(text, &end);
        text = end ? end : text + 1;
    }
    bool has_sign = false;
    for (size_t i = 0; i < count; i++)
        has_sign |= angles[i] < 0;
    for (size_t i = 0; i < count && strokes == count && !has_sign; i++)
        angles[i] *= leans_left[i] ? -1 : 1;
    return count;
}

static bool fire_devices(reader *self, sr_firing firing)
{
    double angles[MOST_DEVICES], devices = 0;
    size_t count = scan_angles(cell(self, ANGLES), angles);
    if (!count) {
        angles[count++] = 0;
        if (!read_number(self, ANGLE, angles))
            return false;
    }
    if (!read_number(self, DEVICES, &devices))
        return false;
    if (devices < 0 || devices > MOST_DEVICES || devices != floor(devices))
        return REFUSE(self, "the number of devices is %g, and must be a whole number up to %d", devices, MOST_DEVICES);
    for (size_t i = 0; i < count || i < (size_t)devices; i++) {
        firing.angle = angles[i % count];
        if (!(fabs(firing.angle) <= 360))
            return REFUSE(self, "the angle %g is not between -360 and 360 degrees", firing.angle);
        SR_PUSH(self->firings, firing);
    }
    return self->firings.count <= MOST_FIRINGS || REFUSE(self, "the sheet passes the limit of %d cues", MOST_FIRINGS);
}

/* A # also starts a cue's number, and a formula that failed: #REF!, #NAME?, #N/A. */
static bool is_commented_out(const reader *self)
{
    const char *first = self->row->cells[0];
    bool is_read = false;
    for (int column = 0; column < COLUMNS; column++)
        is_read |= self->columns[column] == 0;
    return is_read && *first == '#' && !isupper((unsigned char)first[1]) && first[strspn(first, "#")];
}

/* A heading between parts of the show, a note or a total below it, or the header once more. */
static bool is_aside(const reader *self)
{
    const int when = self->columns[TIME] >= 0 ? TIME : BURST_TIME;
    const char *time = *cell(self, when) ? cell(self, when) : cell(self, BURST_TIME);
    const bool names = *cell(self, SHELL) || *cell(self, EFFECT) || *cell(self, FREE_NAME);
    return is_commented_out(self) || (!names && !sr_sheet_is_number(time)) ||
           strcasecmp(time, sr_row_cell(self->header, self->columns[when])) == 0;
}

/* Times to the millisecond look like grouped thousands, but no show opens after its thousandth second. */
static void settle_decimal_mark(reader *self)
{
    const char *mark = strpbrk(cell(self, *cell(self, TIME) ? TIME : BURST_TIME), ".,");
    if (!self->sheet.decimal_mark && !self->firings.count && mark)
        self->sheet.decimal_mark = *mark;
}

static bool read_rows(reader *self)
{
    for (self->row = self->header + 1; self->row < self->sheet.rows + self->sheet.count; self->row++) {
        if (is_aside(self))
            continue;
        if (self->sheet.separator == ',' && self->row->count > self->header->count &&
            sr_sheet_is_number(cell(self, SHELL)))
            return REFUSE(self, "this row has more cells than the header; put quotes around a cell with a comma in it");
        settle_decimal_mark(self);
        sr_firing firing = {sr_row_where(&self->sheet, self->row)};
        if (!read_device(self, &firing) || !read_time(self, &firing) || !read_place(self, &firing) ||
            !fire_devices(self, firing))
            return false;
    }
    self->row = self->header;
    return self->firings.count || REFUSE(self, "there are no cues below this header");
}

bool sr_cue_sheet_read(sr_arena *arena, const sr_sheet *sheet, const sr_vocabulary *vocabulary, sr_firings *firings,
                       sr_error *error)
{
    reader self = {vocabulary, *sheet, .error = error};
    self.header = sr_sheet_header(sheet, headings, COLUMNS, self.columns);
    if (!tells_when(self.columns) || !tells_what(self.columns))
        return sr_fail(error, SR_BAD_INPUT, (sr_where){sheet->path, self.header ? self.header->line : 0},
                       "there is no \"%s\" column; a cue sheet has a header such as time,shell,x,y,z,angle",
                       tells_when(self.columns) ? "shell" : "time");
    const bool ok = read_rows(&self);
    sr_arena_adopt(arena, self.firings.items, free);
    *firings = (sr_firings){self.firings.items, self.firings.count};
    return ok;
}

/* ---- Cues ---- */

sr_node *sr_firings_cues(sr_arena *arena, sr_firings firings, const char *base)
{
    sr_node *list = sr_node_new(arena, SR_LIST, firings.items->where);
    for (const sr_firing *firing = firings.items; firing < firings.items + firings.count; firing++) {
        sr_node *cue = sr_node_add(arena, list, NULL, sr_node_new(arena, SR_MAP, firing->where));
        sr_node_add_numbers(arena, cue, firing->at_burst ? "burst_at" : "at", &firing->seconds, 1);
        sr_node *name = sr_node_scalar(arena, *firing->shell ? firing->shell : firing->effect, firing->where);
        sr_node_add(arena, cue, *firing->shell ? "shell" : "effect", name)->base = base;
        sr_node_add_numbers(arena, cue, "position", firing->position, 3);
        if (firing->angle != 0)
            sr_node_add_numbers(arena, cue, "rotation", (double[]){0, 0, -firing->angle}, 3);
        if (firing->inches != 0)
            sr_node_add_numbers(arena, sr_node_add(arena, cue, "set", sr_node_new(arena, SR_MAP, firing->where)),
                                "caliber", &(double){round(firing->inches * 1000) / 1000}, 1);
        if (firing->duration != 0)
            sr_node_add_numbers(arena, cue, "duration", &firing->duration, 1);
    }
    return list;
}
