#include "asset/table_units.h"

#include "base/memory.h"
#include "base/number.h"

#include <ctype.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>
#include <strings.h>

enum { LONGEST_UNIT = 12 };

typedef struct {
    sr_dimension dimension;
    double scale;          /* 0 for frames */
    const char *spellings; /* with spaces between; a plural in -s is understood */
} unit_row;

static const unit_row units[] = {
    {SR_TIME, 1e-3, "ms msec milli millisec millisecond thousandth"},
    {SR_TIME, 1, "s sec second"},
    {SR_TIME, 1e-6, "us \u00b5s \u03bcs usec microsecond"},
    {SR_TIME, 1e-9, "ns nanosecond"},
    {SR_TIME, 0.01, "cs centisecond hundredth"},
    {SR_TIME, 0.1, "ds decisecond tenth"},
    {SR_TIME, 60, "min minute"},
    {SR_TIME, 3600, "h hr hour"},
    {SR_TIME, 0, "frame fps"},
    {SR_LENGTH, 1, "m metre meter"},
    {SR_LENGTH, 0.01, "cm centimetre centimeter"},
    {SR_LENGTH, 1e-3, "mm millimetre millimeter"},
    {SR_LENGTH, 1e3, "km kilometre kilometer"},
    {SR_LENGTH, 0.3048, "ft foot feet '"},
    {SR_LENGTH, 0.0254, "in inch inches \""},
    {SR_LENGTH, 0.9144, "yd yard"},
    {SR_ANGLE, 1, "deg degree \u00b0 \u00ba"},
    {SR_ANGLE, 180 / M_PI, "rad radian"},
};

static const unit_row *find_unit(const char *word, size_t length, sr_dimension dimension)
{
    for (const unit_row *row = units; row < units + SR_COUNT(units); row++)
        for (const char *name = row->spellings; row->dimension == dimension && *name; name += *name == ' ') {
            const size_t size = strcspn(name, " ");
            const bool plural = size > 1 && length == size + 1 && tolower((unsigned char)word[size]) == 's';
            if ((length == size || plural) && strncasecmp(word, name, size) == 0)
                return row;
            name += size;
        }
    return NULL;
}

static bool in_word(char letter)
{
    return isalpha((unsigned char)letter) || strchr("\u00b5\u03bc\u00b0\u00ba", letter ? letter : ' ') ||
           letter == '"' || letter == '\'';
}

/* `count` is the number before the unit, or 0: the 10 of "10 ms", or the rate in "30 fps". */
static sr_column_unit unit_of(const unit_row *row, double count)
{
    if (row->scale > 0)
        return (sr_column_unit){row->dimension, SR_UNIT_KNOWN, row->scale * (count > 0 ? count : 1)};
    return count > 0 ? (sr_column_unit){SR_TIME, SR_UNIT_KNOWN, 1 / count, count}
                     : (sr_column_unit){SR_TIME, SR_UNIT_FRAMES, 1};
}

/* They may hold more, as "in ms", "m east" and "frames, 25 fps" do. */
static sr_column_unit read_brackets(const char *text, sr_dimension dimension)
{
    sr_column_unit found = {dimension, SR_UNIT_UNKNOWN, 1};
    const char *end = text + strcspn(text, ")]");
    const bool is_clock = dimension == SR_TIME && memchr(text, ':', (size_t)(end - text));
    double count = 0;
    while (text < end) {
        if (isdigit((unsigned char)*text)) {
            double divisor = 1;
            text = sr_scan_decimal(text, &count);
            if (*text == '/')
                text = sr_scan_decimal(text + 1 + strspn(text + 1, " "), &divisor);
            count /= divisor;
            count = count > 1e-9 && count < 1e9 ? count : 0;
            continue;
        }
        size_t length = 0;
        while (in_word(text[length]))
            length++;
        const unit_row *row = find_unit(text, length, dimension);
        const bool is_preposition = length == 2 && strncasecmp(text, "in ", 3) == 0 && in_word(text[3]);
        if (row && (text[length] == '/' || text[-1] == '/')) /* a rate, such as km/h */
            return (sr_column_unit){dimension, SR_UNIT_UNKNOWN, 1};
        if (row && !is_preposition && found.status != SR_UNIT_KNOWN && !(is_clock && row->scale > 0))
            found = unit_of(row, count);
        count = length ? 0 : count;
        text += length ? length : 1;
    }
    return is_clock && found.fps == 0 ? (sr_column_unit){SR_TIME, SR_UNIT_KNOWN, 1} : found;
}

static bool starts_word(const char *heading, const char *at)
{
    const ptrdiff_t before = at - heading;
    return !before || !in_word(at[-1]) || (islower((unsigned char)at[-1]) && isupper((unsigned char)*at)) ||
           (before >= 4 && (strncasecmp(at - 4, "time", 4) == 0 || strncasecmp(at - 4, "tamp", 4) == 0));
}

const char *sr_heading_suffix(const char *heading, sr_dimension dimension)
{
    const char *end = heading + strlen(heading), *at = end - heading > LONGEST_UNIT ? end - LONGEST_UNIT : heading;
    /* The "in" of "fade in" is no inch. */
    while (at < end &&
           !(starts_word(heading, at) && find_unit(at, (size_t)(end - at), dimension) && strcasecmp(at, "in") != 0))
        at++;
    return at;
}

const char *sr_heading_bracket(const char *heading)
{
    const char *plain = heading + strcspn(heading, "(["), *wide = strstr(heading, "\uff08");
    return wide && wide < plain ? wide : plain;
}

sr_column_unit sr_heading_unit(const char *heading, sr_dimension dimension)
{
    const char *bracket = sr_heading_bracket(heading), *suffix = sr_heading_suffix(heading, dimension);
    if (*bracket && dimension != SR_UNITLESS)
        return read_brackets(bracket + 1, dimension);
    return *suffix ? unit_of(find_unit(suffix, strlen(suffix), dimension), 0) : (sr_column_unit){dimension, .scale = 1};
}

size_t sr_cell_unit(const char *cell, sr_column_unit *unit)
{
    size_t length = strlen(cell), start = length;
    while (start && in_word(cell[start - 1]))
        start--;
    const unit_row *row = start ? find_unit(cell + start, length - start, unit->dimension) : NULL;
    if (!row || row->scale == 0)
        return length;
    unit->status = SR_UNIT_KNOWN;
    unit->scale = row->scale;
    while (start && cell[start - 1] == ' ')
        start--;
    return start;
}
