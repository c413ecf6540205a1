#include "base/json.h"

#include "base/utf8.h"

void sr_print_json_string(FILE *file, const char *text)
{
    fputc('"', file);
    for (const unsigned char *next = (const unsigned char *)text; *next;) {
        const size_t length = sr_utf8_length(next);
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
