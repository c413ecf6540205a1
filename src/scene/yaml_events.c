#include "scene/yaml_events.h"

#include "base/out_of_memory.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_QUOTE = 240, NO_BREAK_SPACE = 1 /* in the outline: YAML allows no such control character */ };

static const char ODD_SPACE[] = "a no-break space, as copied from a web page, is no space to YAML; type a plain one";
static const char LETTERS[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_";

static bool is_one_of(char c, const char *set)
{
    return c && strchr(set, c);
}

static const char *skip_blanks(const char *text)
{
    return text + strspn(text, " \t");
}

/* ---- The text behind the marks ---- */

static void make_outline(sr_yaml_events *events, size_t bytes)
{
    const yaml_encoding_t encoding = events->parser.encoding;
    const bool wide = encoding == YAML_UTF16LE_ENCODING || encoding == YAML_UTF16BE_ENCODING;
    const size_t unit = wide ? 2 : 1, high = encoding == YAML_UTF16LE_ENCODING;
    const uint8_t *data = events->bytes.data;
    const bool marked = wide || (bytes >= 3 && memcmp(data, "\xef\xbb\xbf", 3) == 0);
    free(events->outline);
    events->outline = sr_alloc(bytes + 1, 1);
    events->length = 0;
    for (size_t i = marked ? unit : 0; i + unit <= bytes; i += unit) {
        const unsigned code = wide ? (unsigned)data[i + high] << 8 | data[i + 1 - high] : data[i];
        const bool continues = wide ? (code & 0xfc00) == 0xdc00 : (code & 0xc0) == 0x80;
        const bool odd_space = wide ? code == 0xa0 : code == 0xc2 && i + 1 < bytes && data[i + 1] == 0xa0;
        if (!continues)
            events->outline[events->length++] = (char)(odd_space ? NO_BREAK_SPACE : code && code < 0x80 ? code : '?');
    }
}

static const char *text_at(const sr_yaml_events *events, yaml_mark_t mark)
{
    return events->outline + (mark.index < events->length ? mark.index : events->length);
}

static yaml_mark_t mark_at(const sr_yaml_events *events, const char *place)
{
    yaml_mark_t mark = {.index = (size_t)(place - events->outline)};
    for (const char *c = events->outline; c < place; c++) {
        const bool ends_line = c[0] == '\n' || (c[0] == '\r' && c[1] != '\n');
        mark.line += ends_line;
        mark.column = ends_line ? 0 : mark.column + 1;
    }
    return mark;
}

sr_where sr_yaml_where(const sr_yaml_events *events, yaml_mark_t mark)
{
    return events->has_lines ? (sr_where){events->origin.file, (int)mark.line + 1, (int)mark.column + 1}
                             : events->origin;
}

#define FAIL_AT(events, mark, ...) sr_fail((events)->error, SR_BAD_INPUT, sr_yaml_where(events, mark), __VA_ARGS__)

/* How far its author meant a value to run. `*open` receives the number of parentheses still open there. */
static int value_length(const char *text, bool in_brackets, int *open)
{
    int length = 0;
    *open = 0;
    for (; length < LONGEST_QUOTE && text[length] && !is_one_of(text[length], "\r\n"); length++) {
        const char c = text[length];
        const bool comment = length > 0 && c == '#' && text[length - 1] == ' ';
        if (*open <= 0 && (comment || (in_brackets && is_one_of(c, ",]}"))))
            break;
        *open += (c == '(') - (c == ')');
    }
    while (length > 0 && is_one_of(text[length - 1], " \t"))
        length--;
    return length;
}

bool sr_yaml_quote_this(const sr_yaml_events *events, yaml_mark_t from, const char *cause)
{
    const char *text = text_at(events, from);
    int open = 0;
    const int length = value_length(text, events->brackets > 0, &open);
    const char quote = memchr(text, '"', (size_t)length) || memchr(text, '\\', (size_t)length) ? '\'' : '"';
    return FAIL_AT(events, from, "%s; quote this: %c%.*s%c", cause, quote, length, text, quote);
}

/* ---- What YAML misreads in silence ---- */

static bool is_hex_color(const char *comment)
{
    const size_t digits = strspn(comment + 1, "0123456789abcdefABCDEF");
    const char *after = comment + 1 + digits;
    if (digits == 3 || digits == 4) /* "#add a glow" is a remark */
        return !isalnum((unsigned char)*skip_blanks(after));
    return (digits == 6 || digits == 8) && !isalnum((unsigned char)*after);
}

/* Searches the stretch between two events for a comment that stands where a value should and looks like a colour. */
static bool check_comments(sr_yaml_events *events, yaml_mark_t until, bool value_is_missing)
{
    const char *c = events->outline + events->checked;
    for (const char *end = text_at(events, until); c < end; c++) {
        if (*c != '#') {
            if (!isspace((unsigned char)*c))
                events->last_sign = *c;
            continue;
        }
        const char *cause = "YAML takes # for the start of a comment, so this colour is lost";
        if (is_hex_color(c) && is_one_of(events->last_sign, value_is_missing ? "[(,:-" : "[(,")) {
            const bool in_expression = !events->brackets && is_one_of(events->last_sign, "(,");
            return sr_yaml_quote_this(events, in_expression ? events->last_value : mark_at(events, c), cause);
        }
        c += strcspn(c, "\r\n") - 1;
    }
    events->checked = (size_t)(c - events->outline);
    return true;
}

/* Whether the text starts its line, or has only blanks between it and one of `signs`. */
static bool follows(const sr_yaml_events *events, const char *text, const char *signs)
{
    while (text > events->outline && text[-1] == ' ')
        text--;
    return text == events->outline || is_one_of(text[-1], "\r\n") || is_one_of(text[-1], signs);
}

static bool starts_line(const sr_yaml_events *events, yaml_mark_t mark)
{
    return follows(events, text_at(events, mark), "");
}

static bool check_space_after_colon(const sr_yaml_events *events, yaml_mark_t from)
{
    const char *text = text_at(events, from);
    const int name = (int)strspn(text, LETTERS);
    const int key = name ? name : (int)strspn(text, "0123456789.");
    if (key == 0 || text[key] != ':' || !text[key + 1] || is_one_of(text[key + 1], " \t\r\n/\\"))
        return true;
    int open = 0;
    const char *value = text + key + 1;
    if (*value == NO_BREAK_SPACE)
        return FAIL_AT(events, mark_at(events, value), "%s", ODD_SPACE);
    return FAIL_AT(events, from, "YAML needs a space after the colon; write %.*s: %.*s", key, text,
                   value_length(value, events->brackets > 0, &open), value);
}

static bool check_plain_scalar(const sr_yaml_events *events, bool as_key)
{
    const yaml_mark_t start = events->event.start_mark;
    const char *value = (const char *)events->event.data.scalar.value;
    const char next = *skip_blanks(text_at(events, events->event.end_mark));
    const char *odd_space = memchr(text_at(events, start), NO_BREAK_SPACE,
                                   (size_t)(text_at(events, events->event.end_mark) - text_at(events, start)));
    if (odd_space)
        return FAIL_AT(events, mark_at(events, odd_space), "%s", ODD_SPACE);
    if (as_key && next == ':' && strchr(value, '?'))
        return sr_yaml_quote_this(events, start, "YAML takes what comes before \": \" for a key");
    if (strchr(value, ':') && (as_key ? next != ':' : starts_line(events, start)) &&
        !check_space_after_colon(events, start))
        return false;
    if (events->brackets && next == ',' && strchr(value, '(')) {
        int open = 0;
        const int meant = value_length(text_at(events, start), true, &open);
        if (open == 0 && start.index + (size_t)meant > events->event.end_mark.index)
            return sr_yaml_quote_this(events, start, "inside [ ] or { }, YAML splits a value at each comma");
    }
    return true;
}

/* ---- What YAML refuses, in terms that say what to do ---- */

static bool explain_encoding(sr_yaml_events *events)
{
    const yaml_parser_t *parser = &events->parser;
    make_outline(events, parser->problem_offset < events->bytes.size ? parser->problem_offset : events->bytes.size);
    return FAIL_AT(events, mark_at(events, events->outline + events->length),
                   "this is not UTF-8 text (%s); if the file is a scene, save it as UTF-8", parser->problem);
}

static bool mentions(const char *text, const char *part)
{
    return text && strstr(text, part);
}

static bool explain_syntax(sr_yaml_events *events)
{
    const char *problem = events->parser.problem, *context = events->parser.context;
    const yaml_mark_t at = events->parser.problem_mark, from = events->parser.context_mark;
    const char *text = text_at(events, at);
    if (!check_comments(events, at, true))
        return false;
    if (*text == '\t')
        return FAIL_AT(events, at, "YAML does not allow a tab here; indent with spaces");
    if (strncmp(text, "```", 3) == 0)
        return FAIL_AT(events, at, "``` is Markdown, not YAML; remove these lines from around the scene");
    if (mentions(problem, "invalid Unicode"))
        return FAIL_AT(events, at, "YAML has no surrogate pairs; write the character itself, or as in \\U0001F600");
    if (mentions(context, "parsing a quoted"))
        return FAIL_AT(events, at, "inside \" \", a backslash starts an escape; use / or single quotes");
    if (mentions(context, "scanning a quoted"))
        return FAIL_AT(events, from, "this quote is never closed");
    if (mentions(context, "simple key"))
        return check_space_after_colon(events, from) &&
               FAIL_AT(events, from, "expected \"key: value\"; check this line's colon and its indentation");
    if (mentions(context, "while scanning") && is_one_of(*text_at(events, from), "%@`*&!|>") &&
        follows(events, text_at(events, from), ":-[{,"))
        return sr_yaml_quote_this(events, from, "YAML gives the first character of this value a meaning of its own");
    if (*text == ':' && events->last_value.line == at.line && !starts_line(events, events->last_value))
        return sr_yaml_quote_this(events, events->last_value, "YAML takes what comes before \": \" for a key");
    if (mentions(context, "flow") && !mentions(context, "node"))
        return FAIL_AT(events, at, "%s; a comma is missing, or the %c on line %zu is never closed", problem,
                       *text_at(events, from), from.line + 1);
    if (events->brackets)
        return FAIL_AT(events, at, "%s inside [ ] or { }; check the commas and the closing bracket", problem);

    const char *line = text - at.column, *colon = memmem(line, at.column, ": ", 2);
    if (colon && !is_one_of(*text, "]}"))
        return sr_yaml_quote_this(events, mark_at(events, skip_blanks(colon + 1)),
                                  "YAML cannot read this as one value");
    return FAIL_AT(events, at, "%s; check the brackets, and that keys of one map are indented alike", problem);
}

/* ---- The stream ---- */

void sr_yaml_events_open(sr_yaml_events *events, sr_bytes bytes, sr_where origin, bool has_lines, sr_error *error)
{
    *events = (sr_yaml_events){.bytes = bytes, .origin = origin, .has_lines = has_lines, .error = error};
    if (!bytes.data)
        events->bytes.data = (const uint8_t *)"";
    if (!yaml_parser_initialize(&events->parser))
        sr_out_of_memory();
    yaml_parser_set_input_string(&events->parser, events->bytes.data, bytes.size);
}

void sr_yaml_events_close(sr_yaml_events *events)
{
    yaml_event_delete(&events->event);
    yaml_parser_delete(&events->parser);
    free(events->outline);
}

/* libyaml compares each %TAG line with all before it, and yields no event meanwhile at which to stop it. */
static bool check_directives(const sr_yaml_events *events)
{
    const char *text = events->outline;
    for (const char *found = strstr(text, "%TAG"); found; found = strstr(found + 1, "%TAG"))
        if (found == text || is_one_of(found[-1], "\r\n?"))
            return FAIL_AT(events, mark_at(events, found), "a scene has no use for YAML tags; remove this line");
    return true;
}

static bool opens_bracket(const yaml_event_t *event)
{
    return (event->type == YAML_SEQUENCE_START_EVENT && event->data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE) ||
           (event->type == YAML_MAPPING_START_EVENT && event->data.mapping_start.style == YAML_FLOW_MAPPING_STYLE);
}

bool sr_yaml_events_next(sr_yaml_events *events, bool as_key)
{
    yaml_event_t *event = &events->event;
    yaml_event_delete(event);
    const bool parsed = yaml_parser_parse(&events->parser, event);
    if (events->parser.error == YAML_MEMORY_ERROR)
        sr_out_of_memory();
    if (events->parser.error == YAML_READER_ERROR)
        return explain_encoding(events);
    if (!events->outline) { /* the encoding is known from the first event on */
        make_outline(events, events->bytes.size);
        if (!check_directives(events))
            return false;
    }
    if (!parsed)
        return explain_syntax(events);
    if (!check_comments(events, event->start_mark, events->after_empty || events->brackets))
        return false;

    const char *end = text_at(events, event->end_mark);
    if (end > events->outline + events->checked) {
        events->checked = (size_t)(end - events->outline);
        events->last_sign = end[-1];
    }
    /* All that opens inside brackets is in flow style too, so there every end closes one. */
    const bool ends = event->type == YAML_SEQUENCE_END_EVENT || event->type == YAML_MAPPING_END_EVENT;
    events->brackets += opens_bracket(event) - (ends && events->brackets > 0);
    const bool plain = event->type == YAML_SCALAR_EVENT && event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    events->after_empty = plain && event->data.scalar.length == 0;
    if (event->type == YAML_SCALAR_EVENT)
        events->last_value = event->start_mark;
    return !plain || check_plain_scalar(events, as_key);
}
