#include "value/decimal.h"

#include <ctype.h>
#include <float.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_NUMBER = 127 };

static const char *skip_digits(const char *text)
{
    while (*text >= '0' && *text <= '9')
        text++;
    return text;
}

/* With few digits and no exponent, one division of exact numbers rounds just as strtod does, and far sooner. */
static bool read_short_decimal(const char *text, const char *end, double *number)
{
    if (end - text > DBL_DIG)
        return false;
    double digits = 0, divisor = 1;
    for (bool fraction = false; text < end; text++) {
        if (*text == '.') {
            fraction = true;
            continue;
        }
        if (*text > '9')
            return false;
        digits = digits * 10 + (*text - '0');
        divisor *= fraction ? 10 : 1;
    }
    *number = digits / divisor;
    return true;
}

const char *sr_scan_decimal(const char *text, double *number)
{
    if (!isdigit((unsigned char)text[*text == '.']))
        return text;
    const char *end = skip_digits(text);
    if (end[0] == '.' && end[1] != '.')
        end = skip_digits(end + 1);
    if (*end == 'e' || *end == 'E') {
        const char *exponent = end + 1 + (end[1] == '-' || end[1] == '+');
        end = isdigit((unsigned char)*exponent) ? skip_digits(exponent) : end;
    }
    if (end - text > LONGEST_NUMBER)
        return text;
    if (read_short_decimal(text, end, number))
        return end;
    char digits[LONGEST_NUMBER + 1] = {0};
    *number = strtod(memcpy(digits, text, (size_t)(end - text)), NULL);
    return end;
}

bool sr_plain_number(const char *text, double *number)
{
    const char *digits = text + (*text == '-' || *text == '+'), *end = sr_scan_decimal(digits, number);
    if (end == digits || *end)
        return false;
    *number = *text == '-' ? -*number : *number;
    return true;
}
