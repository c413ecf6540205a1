#include "cli/csv.h"

#include <math.h>
#include <string.h>

/* `digits` divided by 10 to the power `decimals`. */
static char *format_fixed(char *text, uint64_t digits, int decimals)
{
    char reversed[SR_NUMBER_TEXT_BYTES];
    int count = 0;
    do {
        reversed[count++] = (char)('0' + digits % 10);
        digits /= 10;
    } while (digits || count <= decimals);
    while (count) {
        if (count == decimals)
            *text++ = '.';
        *text++ = reversed[--count];
    }
    return text;
}

char *sr_format_whole(char *text, uint32_t number)
{
    return format_fixed(text, number, 0);
}

/* Takes the fewest decimals that read back the same: shorter than printf's nine digits, and several times faster. */
char *sr_format_float(char *text, float number)
{
    enum { MOST_DECIMALS = 12 }; /* a float times 10^12 is still exact as a double */
    const float magnitude = fabsf(number);
    double scale = 1;
    for (int decimals = 0; magnitude < 1e9F && decimals <= MOST_DECIMALS; decimals++) {
        const double scaled = magnitude * scale;
        const int64_t digits = (int64_t)(2 * scaled + 1) / 2;
        if ((float)((double)digits / scale) == magnitude) {
            if (number < 0)
                *text++ = '-';
            return format_fixed(text, (uint64_t)digits, decimals);
        }
        scale *= 10;
    }
    /* The sign of a NaN depends on the CPU. */
    return text + snprintf(text, SR_NUMBER_TEXT_BYTES, "%.9g", isnan(number) ? magnitude : number);
}

void sr_print_csv_field(FILE *file, const char *text)
{
    if (!strpbrk(text, ",\"\r\n")) {
        fputs(text, file);
        return;
    }
    fputc('"', file);
    for (; *text; text++) {
        if (*text == '"')
            fputc('"', file);
        fputc(*text, file);
    }
    fputc('"', file);
}
