#include "base/number.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *sr_scan_decimal(const char *text, double *number)
{
    *number = 0;
    if (!isdigit((unsigned char)text[*text == '.']))
        return text;
    if (strncasecmp(text, "0x", 2) == 0)
        return text + 1;
    char *end = NULL;
    *number = strtod(text, &end);
    return end[-1] == '.' && end[0] == '.' ? end - 1 : end;
}

const char *sr_scan_number(const char *text, double *number)
{
    const char *digits = text + (*text == '-' || *text == '+'), *end = sr_scan_decimal(digits, number);
    if (end == digits)
        return text;
    *number = *text == '-' ? -*number : *number;
    return end;
}

const char *sr_scan_whole(const char *text, int64_t *number)
{
    char *end = (char *)text;
    *number = isdigit((unsigned char)*text) ? strtoll(text, &end, 10) : 0;
    return end;
}

const char *sr_scan_hex(const char *text, uint64_t *number)
{
    char *end = (char *)text;
    *number = isxdigit((unsigned char)*text) ? strtoull(text, &end, 16) : 0;
    return end;
}

bool sr_plain_number(const char *text, double *number)
{
    return *text && !*sr_scan_number(text, number);
}

bool sr_foreign_number(const char *text, double *number)
{
    char *end = NULL;
    *number = strtod(text, &end);
    return end != text && !end[strspn(end, " ")] && !isnan(*number);
}

const char *sr_scan_foreign_float(const char *text, float *number)
{
    char *end = NULL;
    const float read = strtof(text, &end);
    *number = isnan(read) ? 0 : read;
    return isnan(read) ? text : end;
}
