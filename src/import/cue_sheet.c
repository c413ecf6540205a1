#include "import/cue_sheet.h"

#include "base/number.h"
#include "import/chain.h"
#include "scene/yaml.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MOST_CUES = 200 * 1000, MOST_DEVICES = 1000, LONGEST_LIST = 500 };

static const double SHORTEST_CLIMB = 0.5; /* a prefire under this is a fuse's lag, not a shell's climb */

typedef struct {
    sr_arena *arena;
    const sr_vocabulary *vocabulary;
    sr_sheet sheet;
    sr_cue_columns columns;
    const sr_sheet_row *row;
    size_t unfired_rows;
    SR_ARRAY(sr_show_cue) cues;
    sr_node *settings;
    sr_error *error;
} cue_reader;

#define REFUSE(self, ...) sr_fail((self)->error, SR_BAD_INPUT, sr_row_where(&(self)->sheet, (self)->row), __VA_ARGS__)

/* ---- Cells ---- */

static const char *cell(const cue_reader *self, int column)
{
    return sr_row_cell(self->row, self->columns.places[column]);
}

/* An empty cell leaves the number as it is. */
static bool read_number(const cue_reader *self, int column, double *number)
{
    return !*cell(self, column) || sr_sheet_measure(&self->sheet, self->row, self->columns.places[column],
                                                    self->columns.units[column], number, self->error);
}

static bool read_count(const cue_reader *self, int column, double *count)
{
    return read_number(self, column, count) &&
           ((*count >= 0 && *count <= MOST_DEVICES && *count == floor(*count)) ||
            REFUSE(self, "the number of devices is %g, and must be a whole number up to %d", *count, MOST_DEVICES));
}

/* The end of the number that text starts with, or `text` if there is none. Either mark is a decimal one. */
static const char *scan_number(const char *text, double *number)
{
    char plain[32] = {0};
    const size_t length = strspn(text, "+-0123456789.,");
    for (size_t i = 0; i < length && i + 1 < sizeof plain; i++)
        plain[i] = text[i] == ',' ? '.' : text[i];
    return text + (sr_scan_number(plain, number) - plain);
}

static void set_base(sr_node *node, const char *file)
{
    node->base = file;
    for (size_t i = 0; i < node->count; i++)
        set_base(node->items[i], file);
}

/* The cell is a YAML map without its braces. An empty one leaves `map` as it is. */
static bool read_params(const cue_reader *self, sr_node **map)
{
    const char *text = cell(self, SR_CUE_SET);
    if (!*text)
        return true;
    *map = sr_yaml_value(self->arena, sr_arena_printf(self->arena, "{%s}", text), sr_row_where(&self->sheet, self->row),
                         &(sr_error){0});
    if (!*map || (*map)->kind != SR_MAP || !strchr(text, ':'))
        return REFUSE(self, "the params \"%.60s\" are not names and values, as in rise: 0.6, tail: 1", text);
    set_base(*map, self->sheet.path);
    return true;
}

/* ---- Rows ---- */

static bool read_caliber(const cue_reader *self, double *inches)
{
    const char *given = cell(self, SR_CUE_CALIBER);
    if (!*given || strcmp(given, "0") == 0)
        return true;
    const bool in_columns_unit =
        self->columns.units[SR_CUE_CALIBER].status == SR_UNIT_KNOWN && sr_sheet_is_number(given);
    double metres = 0;
    if (in_columns_unit && !read_number(self, SR_CUE_CALIBER, &metres))
        return false;
    *inches = sr_phrase_caliber(
        self->vocabulary, in_columns_unit ? sr_arena_printf(self->arena, "%.6f in", fmax(metres, 0) / 0.0254) : given);
    return *inches > 0 || REFUSE(self, "\"%.60s\" is not a calibre such as 3\" or 75mm", given);
}

static bool read_device(const cue_reader *self, sr_show_cue *cue)
{
    cue->shell = cell(self, SR_CUE_SHELL);
    cue->effect = cell(self, SR_CUE_EFFECT);
    if (*cue->shell && *cue->effect)
        return REFUSE(self, "this row has both a shell and an effect; give each a row of its own");
    /* To a firing system, an effect is a shell. Ours have no space in their names, and files have an extension. */
    const char *extension = sr_path_extension(cue->effect);
    if (self->columns.addressed && strchr(cue->effect, ' ') && (!*extension || strchr(extension, ' ')) &&
        sr_phrase_names_type(self->vocabulary, cue->effect)) {
        cue->shell = cue->effect;
        cue->effect = "";
    }
    if (*cue->effect)
        return read_number(self, SR_CUE_DURATION, &cue->duration);
    if (!*cue->shell)
        cue->shell = cell(self, SR_CUE_FREE_NAME);
    if (!*cue->shell)
        return REFUSE(self, "this row has a time but no shell or effect");
    if (strlen(cue->shell) > SR_MAX_PHRASE_BYTES)
        return REFUSE(self, "a shell's phrase is past the limit of %d bytes", SR_MAX_PHRASE_BYTES);
    return read_caliber(self, &cue->inches);
}

static bool read_time(const cue_reader *self, sr_show_cue *cue)
{
    cue->at_burst = *cell(self, SR_CUE_BURST_TIME);
    if (cue->at_burst)
        return read_number(self, SR_CUE_BURST_TIME, &cue->seconds);
    if (!*cell(self, SR_CUE_TIME))
        return REFUSE(self, "this row has no time");
    if (strcasecmp(cell(self, SR_CUE_TIME), "step") == 0)
        return REFUSE(self, "STEP waits for a button, so the script does not say when this fires; put a time in its "
                            "place, and count the later ones from the start of the show");
    double delay = 0, prefire = 0;
    if (!read_number(self, SR_CUE_TIME, &cue->seconds) || !read_number(self, SR_CUE_DEVICE_DELAY, &delay) ||
        !read_number(self, SR_CUE_PREFIRE, &prefire))
        return false;
    /* It is the break that the designer set to the music. */
    cue->seconds += delay + prefire;
    cue->at_burst = *cue->shell && prefire >= SHORTEST_CLIMB;
    return true;
}

static bool read_place(const cue_reader *self, sr_show_cue *cue)
{
    const char *text = cell(self, SR_CUE_COORDINATES);
    const bool listed = *text;
    cue->station = listed || *cell(self, SR_CUE_X) ? "" : cell(self, SR_CUE_POSITION);
    for (int axis = 0; axis < 3; axis++) {
        text += strspn(text, " ,;");
        const char *end = scan_number(text, &cue->position[axis]);
        if (listed && (end == text || !strchr(" ,;", *end)))
            return REFUSE(self, "the coordinates \"%.60s\" do not start with x, y and z",
                          cell(self, SR_CUE_COORDINATES));
        text = end;
        cue->position[axis] *= self->columns.units[SR_CUE_COORDINATES].scale;
        if (!read_number(self, SR_CUE_X + axis, &cue->position[axis]))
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
        const char *end = text + 1;
        if (strchr("\\|/", *text))
            leans_left[strokes++] = *text == '\\';
        else if (isdigit((unsigned char)text[*text == '-']))
            end = sr_scan_number(text, &angles[count++]);
        text = end;
    }
    bool has_sign = false;
    for (size_t i = 0; i < count; i++)
        has_sign |= angles[i] < 0;
    for (size_t i = 0; i < count && strokes == count && !has_sign; i++)
        angles[i] *= leans_left[i] ? -1 : 1;
    return count;
}

static bool read_angles(const cue_reader *self, double angles[MOST_DEVICES], size_t *count)
{
    *count = scan_angles(cell(self, SR_CUE_ANGLES), angles);
    for (size_t i = 0; i < *count; i++)
        angles[i] *= self->columns.units[SR_CUE_ANGLES].scale;
    if (!*count) {
        angles[(*count)++] = 0;
        if (!read_number(self, SR_CUE_ANGLE, angles))
            return false;
    }
    for (size_t i = 0; i < *count; i++)
        if (!(fabs(angles[i]) <= 360))
            return REFUSE(self, "the angle %g is not between -360 and 360 degrees", angles[i]);
    return true;
}

/* How many of its chain, or of its lone device, a row fires. A quantity may count either, as Finale is set. */
static bool count_copies(const cue_reader *self, size_t shells, size_t *copies)
{
    const int column = *cell(self, SR_CUE_CHAINS)    ? SR_CUE_CHAINS
                       : *cell(self, SR_CUE_DEVICES) ? SR_CUE_DEVICES
                                                     : SR_CUE_QUANTITY;
    double given = 1;
    if (!read_count(self, column, &given))
        return false;
    *copies = (size_t)given;
    if (column == SR_CUE_CHAINS || shells < 2 || *copies % shells != 0)
        return true;
    if (column == SR_CUE_QUANTITY && *copies > shells)
        return REFUSE(self,
                      "the quantity %g may count shells or chains of %zu; head its column \"Devices\" or \"Chains\"",
                      given, shells);
    *copies /= shells;
    return true;
}

static bool read_chain(const cue_reader *self, const sr_show_cue *cue, sr_chain *chain)
{
    if (!sr_chain_read(self->arena, self->vocabulary, cue->shell, cue->where, chain, self->error))
        return false;
    /* Where chains have numbers, their shells have rows of their own. */
    if (*cell(self, SR_CUE_CHAIN_ID) && strcmp(cell(self, SR_CUE_CHAIN_ID), "0") != 0 && chain->link_count == 1 &&
        (*cell(self, SR_CUE_DEVICES) || self->columns.places[SR_CUE_DEVICE_DELAY] >= 0))
        chain->shell_count = 1;
    return chain->shell_count < 2 || chain->duration >= 0 || read_number(self, SR_CUE_DURATION, &chain->duration);
}

/* Firing scripts write "(3) Red Peony" for three on one cue. */
static size_t take_count(const char **phrase)
{
    int64_t count = 0;
    const char *end = **phrase == '(' ? sr_scan_whole(*phrase + 1, &count) : *phrase;
    if (count < 1 || count > MOST_DEVICES || strncmp(end, ") ", 2) != 0)
        return 0;
    *phrase = end + 2;
    return (size_t)count;
}

static bool fire_devices(cue_reader *self, sr_show_cue cue)
{
    const size_t stated = take_count(&cue.shell);
    double angles[MOST_DEVICES];
    size_t angle_count = 0, copies = 0;
    sr_chain chain;
    if (!read_angles(self, angles, &angle_count) || !read_chain(self, &cue, &chain) ||
        !count_copies(self, chain.shell_count, &copies))
        return false;
    const size_t shells = chain.shell_count ? chain.shell_count : 1;
    copies = copies == 1 && stated ? stated : copies;
    /* Angles are one for each shell if they can be, and otherwise one for each chain. */
    const size_t shells_an_angle = angle_count % shells == 0 ? 1 : shells;
    if (copies && copies * shells < angle_count * shells_an_angle)
        copies = angle_count * shells_an_angle / shells;
    if (self->cues.count + copies * shells > MOST_CUES)
        return REFUSE(self, "the sheet passes the limit of %d cues", MOST_CUES);
    for (size_t i = 0; i < copies * shells; i++) {
        sr_show_cue device = cue;
        device.angle = angles[i / shells_an_angle % angle_count];
        if (chain.shell_count) {
            device.shell = chain.links[i % shells % chain.link_count].phrase;
            device.seconds += sr_chain_delay(&chain, i % shells);
        }
        SR_PUSH(self->cues, device);
    }
    return true;
}

/* A COBRA cue lists its effects with commas, which "Red, White & Blue Peony" and a cake's rows have too. */
static bool fire_each_listed(cue_reader *self, sr_show_cue cue)
{
    const char *rest = cue.shell;
    const bool may_list = self->columns.cobra && strlen(rest) <= LONGEST_LIST;
    for (const char *comma = rest; may_list && (comma = strchr(comma, ',')); comma++) {
        char start[LONGEST_LIST + 1] = "";
        memcpy(start, rest, (size_t)(comma - rest));
        const bool is_decimal = comma > rest && isdigit((unsigned char)comma[-1]) && isdigit((unsigned char)comma[1]);
        if (is_decimal || !sr_phrase_names_type(self->vocabulary, start) ||
            !sr_phrase_names_type(self->vocabulary, comma + 1))
            continue;
        cue.shell = sr_arena_printf(self->arena, "%s", start);
        if (!fire_devices(self, cue))
            return false;
        rest = comma + 1 + strspn(comma + 1, " ");
    }
    cue.shell = rest;
    return fire_devices(self, cue);
}

/* A # also starts a cue's number, and a formula that failed: #REF!, #NAME?, #N/A. */
static bool is_commented_out(const cue_reader *self)
{
    const char *first = self->row->cells[0];
    bool is_read = false;
    for (int column = 0; column < SR_CUE_COLUMNS; column++)
        is_read |= self->columns.places[column] == 0;
    return is_read && *first == '#' &&
           (self->columns.cobra || (!isupper((unsigned char)first[1]) && first[strspn(first, "#")]));
}

/* A heading between parts of the show, a note or a total below it, or the header once more. */
static bool is_aside(const cue_reader *self)
{
    const int when = self->columns.places[SR_CUE_TIME] >= 0 ? SR_CUE_TIME : SR_CUE_BURST_TIME;
    const char *time = *cell(self, when) ? cell(self, when) : cell(self, SR_CUE_BURST_TIME);
    const sr_sheet_row *header = self->columns.header;
    const bool names = *cell(self, SR_CUE_SHELL) || *cell(self, SR_CUE_EFFECT) || *cell(self, SR_CUE_FREE_NAME);
    return is_commented_out(self) ||
           (!names && !sr_sheet_is_number(time) && !(self->columns.cobra && isdigit((unsigned char)*time))) ||
           (header && strcasecmp(time, sr_row_cell(header, self->columns.places[when])) == 0);
}

/* Lights, flames and spare cues, which the operator fires by hand. */
static bool is_unfired(const cue_reader *self)
{
    return *cell(self, SR_CUE_DMX) ||
           (self->columns.cobra && strncasecmp(cell(self, SR_CUE_TIME), "alternate", strlen("alternate")) == 0);
}

/* Times to the millisecond look like grouped thousands, but no show opens after its thousandth second. */
static void settle_decimal_mark(cue_reader *self)
{
    const int when = *cell(self, SR_CUE_TIME) ? SR_CUE_TIME : SR_CUE_BURST_TIME;
    const char *mark = strpbrk(cell(self, when), ".,");
    if (!self->sheet.decimal_mark && !self->cues.count && mark && self->columns.units[when].scale >= 1)
        self->sheet.decimal_mark = *mark;
}

/* Every script's times count from its own trigger. */
static bool check_one_script(const cue_reader *self)
{
    const char *time = cell(self, SR_CUE_TIME);
    const bool is_trigger = !time[strspn(time, "0123456789")] && !*sr_row_cell(self->row, 2) && self->row->count > 1;
    return !self->columns.cobra || !self->cues.count || !is_trigger ||
           REFUSE(self, "a second script starts here, with a clock of its own; save each in a file, and cue them with "
                        "{csv: FILE, at: SECONDS}");
}

static bool read_rows(cue_reader *self)
{
    const sr_sheet_row *header = self->columns.header;
    for (self->row = self->columns.first_row; self->row < self->sheet.rows + self->sheet.count; self->row++) {
        if (!check_one_script(self))
            return false;
        sr_node *params = NULL;
        if (is_aside(self)) {
            if (!*cell(self, SR_CUE_TIME) && !*cell(self, SR_CUE_BURST_TIME) && !read_params(self, &params))
                return false;
            if (params)
                sr_node_add(self->arena, self->settings, NULL, params);
            continue;
        }
        if (is_unfired(self)) {
            self->unfired_rows++;
            continue;
        }
        if (header && self->sheet.separator == ',' && self->row->count > header->count &&
            sr_sheet_is_number(cell(self, SR_CUE_SHELL)))
            return REFUSE(self, "this row has more cells than the header; put quotes around a cell with a comma in it");
        settle_decimal_mark(self);
        if (!read_params(self, &params))
            return false;
        sr_show_cue cue = {sr_row_where(&self->sheet, self->row), .set = params};
        if (!read_device(self, &cue) || !read_time(self, &cue) || !read_place(self, &cue) ||
            !fire_each_listed(self, cue))
            return false;
    }
    self->row = header ? header : self->columns.first_row;
    return self->cues.count || REFUSE(self, "there are no cues below this header");
}

/* A row's own y and z are added to those of its position. */
static bool place_by_name(cue_reader *self, const sr_positions *positions, const char **warning)
{
    const char **names = sr_arena_alloc(self->arena, self->cues.count, sizeof *names);
    size_t count = 0;
    for (size_t i = 0; i < self->cues.count; i++)
        if (*self->cues.items[i].station)
            names[count++] = self->cues.items[i].station;
    if (count && !positions)
        positions = sr_positions_spread(self->arena, names, count, warning);
    for (sr_show_cue *cue = self->cues.items; positions && cue < self->cues.items + self->cues.count; cue++) {
        if (!*cue->station)
            continue;
        const sr_position *position = sr_positions_find(positions, cue->station);
        if (!position)
            return sr_positions_refuse(positions, cue->station, cue->where, self->error);
        for (int axis = 0; axis < 3; axis++)
            cue->position[axis] += position->place[axis];
    }
    return true;
}

static const char *tell_of_unread(const cue_reader *self)
{
    const char *columns = sr_cue_columns_unread(self->arena, &self->sheet, &self->columns);
    const char *rows = self->unfired_rows ? sr_arena_printf(self->arena, "%s%zu row%s of DMX or alternate cues",
                                                            columns ? ", and " : "", self->unfired_rows,
                                                            self->unfired_rows > 1 ? "s" : "")
                                          : "";
    if (!columns && !*rows)
        return NULL;
    return sr_arena_printf(self->arena, "%s:%d: not read: %s%s%s", self->sheet.path, self->row->line,
                           !columns                    ? ""
                           : strstr(columns, "\", \"") ? "the columns "
                                                       : "the column ",
                           columns ? columns : "", rows);
}

bool sr_cue_sheet_read(sr_arena *arena, const sr_sheet *sheet, const sr_vocabulary *vocabulary,
                       const sr_positions *positions, sr_show_cues *cues, sr_error *error)
{
    cue_reader self = {arena, vocabulary, *sheet, .settings = sr_node_new(arena, SR_LIST, SR_NOWHERE), .error = error};
    const char *spread = NULL;
    const bool ok = sr_cue_columns_find(sheet, &self.columns, error) && read_rows(&self) &&
                    place_by_name(&self, positions, &spread);
    sr_arena_adopt(arena, self.cues.items, free);
    *cues = (sr_show_cues){self.cues.items, self.cues.count, ok ? tell_of_unread(&self) : NULL, self.settings};
    if (spread)
        cues->warning = sr_arena_printf(arena, "%s%s %s", cues->warning ? cues->warning : sheet->path,
                                        cues->warning ? ";" : ":", spread);
    return ok;
}

bool sr_cue_sheet_find_layout(sr_arena *arena, const sr_sheet *sheet, sr_cue_sheet_layout *layout, sr_error *error)
{
    cue_reader self = {.sheet = *sheet, .error = error};
    if (!sr_cue_columns_find(sheet, &self.columns, error))
        return false;
    bool *is_cue = sr_arena_alloc(arena, sheet->count, sizeof *is_cue), is_first = true;
    for (self.row = self.columns.first_row; self.row < sheet->rows + sheet->count; self.row++) {
        if (is_aside(&self) || is_unfired(&self))
            continue;
        if (is_first)
            settle_decimal_mark(&self);
        size_t copies = 0;
        if (!count_copies(&self, 1, &copies))
            return false;
        is_cue[self.row - sheet->rows] = copies > 0;
        is_first = is_first && copies == 0;
    }
    *layout = (sr_cue_sheet_layout){self.columns, is_cue, self.sheet.decimal_mark, SHORTEST_CLIMB};
    return true;
}
