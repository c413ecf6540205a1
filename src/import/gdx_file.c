#include "import/gdx_file.h"

#include "base/file.h"
#include "base/number.h"
#include "base/utf8.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { OPENING_BYTES = 1024, LONGEST_KEY = 32 };

static const double LARGEST_NUMBER = 1e9;
static const char BLANKS[] = " \t\r";

/* After a failure it stands at the end, where every read gives zeros, so that only the caller need check. */
typedef struct {
    sr_arena *arena;
    sr_error *error;
    SR_ARRAY(sr_gdx_line) lines; /* trimmed, without the blank ones, and closed by an empty one */
    const sr_gdx_line *next;
    bool failed;
} gdx_reader;

static void split_lines(gdx_reader *self, sr_bytes bytes, const char *file)
{
    const char *text = sr_as_utf8(self->arena, bytes);
    char *rest = text ? sr_arena_copy(self->arena, text, strlen(text)) : NULL;
    sr_where where = {file};
    const char *ending = rest && strchr(rest, '\n') ? "\n" : "\r";
    while (rest) {
        char *line = strsep(&rest, ending);
        where.line++;
        line += strspn(line, BLANKS);
        for (char *end = line + strlen(line); end > line && strchr(BLANKS, end[-1]); end--)
            end[-1] = '\0';
        if (*line)
            SR_PUSH(self->lines, (sr_gdx_line){line, where});
    }
    SR_PUSH(self->lines, (sr_gdx_line){"", where});
    sr_arena_adopt(self->arena, self->lines.items, free);
    self->next = self->lines.items;
}

static void refuse(gdx_reader *self, const sr_gdx_line *line, const char *expected)
{
    if (*line->text)
        sr_error_set(self->error, SR_BAD_INPUT, line->where, "expected %s, not \"%.60s\"", expected, line->text);
    else
        sr_error_set(self->error, SR_BAD_INPUT, line->where, "the libGDX effect is cut short; expected %s", expected);
    self->failed = true;
    self->next = &self->lines.items[self->lines.count - 1];
}

static bool is_heading(const sr_gdx_line *line, const char *name)
{
    if (line->text[0] != '-')
        return false;
    const char *text = line->text + 1 + strspn(line->text + 1, BLANKS);
    if (strncasecmp(text, name, strlen(name)) != 0)
        return false;
    text += strlen(name);
    return strcmp(text + strspn(text, BLANKS), "-") == 0;
}

static bool skip_heading(gdx_reader *self, const char *name)
{
    const bool found = is_heading(self->next, name);
    self->next += found;
    return found;
}

static void need_heading(gdx_reader *self, const char *name)
{
    if (!skip_heading(self, name))
        refuse(self, self->next, sr_arena_printf(self->arena, "\"- %s -\"", name));
}

/* What follows the colon, or NULL if the next line has another key. */
static const char *peek(const gdx_reader *self, const char *key)
{
    const char *text = self->next->text;
    if (strncasecmp(text, key, strlen(key)) != 0)
        return NULL;
    text += strlen(key);
    text += strspn(text, BLANKS);
    return *text == ':' ? text + 1 + strspn(text + 1, BLANKS) : NULL;
}

static double read_within(gdx_reader *self, const char *key, double least, double most)
{
    const char *text = peek(self, key);
    double number = 0;
    if (!text || !sr_foreign_number(text, &number) || number < least || number > most) {
        refuse(self, self->next, sr_arena_printf(self->arena, "\"%s:\" and a number from %g to %g", key, least, most));
        return 0;
    }
    self->next++;
    return number;
}

static double read_number(gdx_reader *self, const char *key)
{
    return read_within(self, key, -LARGEST_NUMBER, LARGEST_NUMBER);
}

/* The index of a word in a list that has ", " between them. */
static int read_word(gdx_reader *self, const char *key, const char *words)
{
    const char *text = peek(self, key), *word = words;
    for (int index = 0; text && *word; index++) {
        const size_t length = strcspn(word, ",");
        if (strlen(text) == length && strncasecmp(text, word, length) == 0) {
            self->next++;
            return index;
        }
        word += length + strspn(word + length, ", ");
    }
    refuse(self, self->next, sr_arena_printf(self->arena, "\"%s:\" and one of %s", key, words));
    return 0;
}

static bool read_flag(gdx_reader *self, const char *key)
{
    return read_word(self, key, "false, true");
}

static bool read_optional_flag(gdx_reader *self, const char *key)
{
    return peek(self, key) && read_flag(self, key);
}

static sr_gdx_range read_range(gdx_reader *self, const char *min_key, const char *max_key)
{
    const double a = read_number(self, min_key), b = read_number(self, max_key);
    return (sr_gdx_range){fmin(a, b), fmax(a, b)};
}

static sr_gdx_list read_list(gdx_reader *self, const char *name, int per_stop)
{
    char key[LONGEST_KEY];
    (void)snprintf(key, sizeof key, "%sCount", name);
    sr_gdx_list list = {.count = (size_t)read_within(self, key, per_stop, per_stop * SR_GDX_MAX_STOPS)};
    list.items = sr_arena_alloc(self->arena, list.count + 1, sizeof(double));
    for (size_t i = 0; i < list.count && !self->failed; i++) {
        (void)snprintf(key, sizeof key, "%s%zu", name, i);
        list.items[i] = read_number(self, key);
    }
    return list;
}

static void read_stops(gdx_reader *self, sr_gdx_value *value, const char *name, int per_stop)
{
    value->levels = read_list(self, name, per_stop);
    const sr_gdx_line *line = self->next;
    value->times = read_list(self, "timeline", 1);
    if (value->times.count * (size_t)per_stop > value->levels.count)
        refuse(self, line, sr_arena_printf(self->arena, "no more times than there are \"%s\" for", name));
    /* The editor lets a point stray a little past its neighbour. */
    double *times = value->times.items;
    for (size_t i = 0; i < value->times.count; i++)
        times[i] = fmin(fmax(times[i], i ? times[i - 1] : 0), 1);
}

static sr_gdx_value open_section(gdx_reader *self, const char *heading)
{
    sr_gdx_value value = {.where = self->next->where};
    need_heading(self, heading);
    value.active = !peek(self, "active") || read_flag(self, "active");
    return value;
}

static sr_gdx_value read_ranged(gdx_reader *self, const char *heading)
{
    sr_gdx_value value = open_section(self, heading);
    if (value.active)
        value.low = read_range(self, "lowMin", "lowMax");
    return value;
}

static sr_gdx_value read_curve(gdx_reader *self, const char *heading)
{
    sr_gdx_value value = read_ranged(self, heading);
    if (value.active) {
        value.high = read_range(self, "highMin", "highMax");
        value.relative = read_flag(self, "relative");
        read_stops(self, &value, "scaling", 1);
    }
    value.independent = read_optional_flag(self, "independent");
    return value;
}

/* Some versions write an offset as a range, and others as a curve of which only the range counts. */
static sr_gdx_value read_offset(gdx_reader *self, const char *heading)
{
    const sr_gdx_line *start = self->next;
    const sr_gdx_value value = read_ranged(self, heading);
    if (peek(self, "highMin")) {
        self->next = start;
        read_curve(self, heading);
    }
    return value;
}

static void read_births(gdx_reader *self, sr_gdx_emitter *emitter)
{
    emitter->delay = read_ranged(self, "Delay");
    emitter->duration = read_ranged(self, "Duration");
    need_heading(self, "Count");
    emitter->least = trunc(read_within(self, "min", 0, LARGEST_NUMBER));
    emitter->most = trunc(read_within(self, "max", 0, LARGEST_NUMBER));
    emitter->emission = read_curve(self, "Emission");
    emitter->life = read_curve(self, "Life");
    emitter->life_offset = read_curve(self, "Life Offset");
    emitter->offset[0] = read_offset(self, "X Offset");
    emitter->offset[1] = read_offset(self, "Y Offset");
    need_heading(self, "Spawn Shape");
    emitter->shape = (sr_gdx_shape)read_word(self, "shape", "point, line, square, ellipse");
    if (emitter->shape == SR_GDX_ELLIPSE) {
        emitter->edges = read_flag(self, "edges");
        emitter->side = (sr_gdx_side)read_word(self, "side", "both, top, bottom");
    }
    emitter->spawn[0] = read_curve(self, "Spawn Width");
    emitter->spawn[1] = read_curve(self, "Spawn Height");
}

static void read_lives(gdx_reader *self, sr_gdx_emitter *emitter)
{
    const bool old = is_heading(self->next, "Scale");
    emitter->scale[0] = read_curve(self, old ? "Scale" : "X Scale");
    if (!old)
        emitter->scale[1] = read_curve(self, "Y Scale");
    emitter->velocity = read_curve(self, "Velocity");
    emitter->angle = read_curve(self, "Angle");
    emitter->rotation = read_curve(self, "Rotation");
    emitter->wind = read_curve(self, "Wind");
    emitter->gravity = read_curve(self, "Gravity");
    emitter->tint = open_section(self, "Tint");
    read_stops(self, &emitter->tint, "colors", 3);
    emitter->transparency = read_curve(self, "Transparency");
}

static void read_options(gdx_reader *self, sr_gdx_emitter *emitter)
{
    need_heading(self, "Options");
    emitter->attached = read_flag(self, "attached");
    emitter->continuous = read_flag(self, "continuous");
    emitter->aligned = read_flag(self, "aligned");
    emitter->additive = read_flag(self, "additive");
    read_flag(self, "behind"); /* only a hint to the game */
    emitter->premultiplied = read_optional_flag(self, "premultipliedAlpha");
    if (peek(self, "spriteMode"))
        emitter->sprite_mode = (sr_gdx_sprite_mode)read_word(self, "spriteMode", "single, random, animated");
}

/* Blank lines may have strayed, so a name is known by the heading under it. An emitter may have none, and then an
 * image path stands there. */
static bool opens_emitter(const sr_gdx_line *line)
{
    if (is_heading(line, "Delay"))
        return true;
    return *line->text && !sr_path_has_extension(line->text, ".png .jpg") && is_heading(line + 1, "Delay");
}

static void read_emitter(gdx_reader *self, sr_gdx_emitter *emitter)
{
    emitter->name = (sr_gdx_line){"", self->next->where};
    if (*self->next->text && !is_heading(self->next, "Delay"))
        emitter->name = *self->next++;
    read_births(self, emitter);
    read_lives(self, emitter);
    read_options(self, emitter);
    if (!skip_heading(self, "Image Path"))
        need_heading(self, "Image Paths");
    for (emitter->images = self->next; *self->next->text && !opens_emitter(self->next); self->next++)
        emitter->image_count++;
}

bool sr_gdx_recognises(sr_bytes bytes)
{
    gdx_reader self = {sr_arena_new()};
    const size_t size = bytes.size < OPENING_BYTES ? bytes.size : OPENING_BYTES;
    split_lines(&self, (sr_bytes){sr_arena_copy(self.arena, bytes.data, size), size}, NULL);
    const bool found = is_heading(self.next, "Delay") || (*self.next->text && is_heading(self.next + 1, "Delay"));
    sr_arena_free(&self.arena);
    return found;
}

bool sr_gdx_read(sr_arena *arena, sr_bytes bytes, const char *file, sr_gdx_effect *effect, sr_error *error)
{
    gdx_reader self = {arena, error};
    split_lines(&self, bytes, file);
    if (!*self.next->text)
        return sr_fail(error, SR_BAD_INPUT, (sr_where){file},
                       "the libGDX effect is not UTF-8 or UTF-16 text throughout");
    *effect = (sr_gdx_effect){0};
    while (*self.next->text && effect->count < SR_GDX_MAX_EMITTERS) {
        sr_gdx_emitter emitter = {0};
        read_emitter(&self, &emitter);
        SR_PUSH(*effect, emitter);
    }
    sr_arena_adopt(arena, effect->items, free);
    if (*self.next->text)
        return sr_fail(error, SR_BAD_INPUT, self.next->where, "the effect passes the limit of %d emitters",
                       SR_GDX_MAX_EMITTERS);
    return !self.failed;
}
