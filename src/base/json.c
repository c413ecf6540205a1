#include "base/json.h"

#include <stdbool.h>
#include <stdint.h>

/* The bytes in the character that starts here, or 0 if it is not well-formed UTF-8. */
static size_t character_length(const unsigned char *text)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    if (text[0] < 0x80)
        return 1;
    if (text[0] < 0xc0 || text[0] > 0xf4)
        return 0;
    const size_t length = 2U + (text[0] >= 0xe0) + (text[0] >= 0xf0);
    uint32_t code = text[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (text[i] & 0x3fU);
    }
    const bool surrogate = code >= 0xd800 && code <= 0xdfff;
    return code >= smallest[length] && code <= 0x10ffff && !surrogate ? length : 0;
}

void sr_print_json_string(FILE *file, const char *text)
{
    fputc('"', file);
    for (const unsigned char *next = (const unsigned char *)text; *next;) {
        const size_t length = character_length(next);
        if (length == 0 || *next < ' ')
            fprintf(file, "\\u%04x", length ? *next : 0xfffd);
        else if (*next == '"' || *next == '\\')
            fprintf(file, "\\%c", *next);
        else
            fwrite(next, 1, length, file);
        next += length ? length : 1;
    }
    fputc('"', file);
}
