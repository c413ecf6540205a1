#include "check/report/markup.h"

#include "base/utf8.h"
#include "media/output.h"

#include <errno.h>
#include <string.h>

enum { CONTROL_PICTURES = 0x2400, DELETE_PICTURE = 0x2421 };

/* U+FFFE and U+FFFF are good UTF-8 and bad XML. */
static bool is_noncharacter(const unsigned char *text, size_t length)
{
    return length == 3 && text[0] == 0xef && text[1] == 0xbf && text[2] >= 0xbe;
}

void sr_print_markup_text(FILE *file, const char *text)
{
    for (const unsigned char *next = (const unsigned char *)text; *next;) {
        const size_t length = sr_utf8_length(next);
        if (length == 0 || is_noncharacter(next, length))
            fputs("&#xfffd;", file);
        else if (strchr("<>&\"'\t\n", *next))
            fprintf(file, "&#%d;", *next);
        else if (*next < ' ' || *next == 0x7f)
            fprintf(file, "&#x%x;", *next < ' ' ? CONTROL_PICTURES + *next : DELETE_PICTURE);
        else
            fwrite(next, 1, length, file);
        next += length ? length : 1;
    }
}

void sr_print_markup_causes(FILE *file, const sr_check_result *result, const char *open, const char *close)
{
    for (size_t i = 0; i <= result->failed_expectation_count; i++) {
        const char *cause = i ? result->failed_expectations[i - 1] : result->message;
        if (!*cause || (i && strstr(result->message, cause)))
            continue;
        fputs(open, file);
        sr_print_markup_text(file, cause);
        fputs(close, file);
    }
}

bool sr_markup_save(sr_arena *arena, const char *path, sr_results_printer *print, const sr_check_result *results,
                    size_t count, sr_error *error)
{
    sr_output *output = sr_output_open(arena, path, error);
    if (!output)
        return false;
    FILE *file = fopen(sr_output_working_path(output), "we");
    if (!file)
        return sr_output_fail(output, strerror(errno), error);
    print(file, results, count);
    const bool printed = !ferror(file);
    if (fclose(file) != 0 || !printed)
        return sr_output_fail(output, strerror(errno), error);
    return sr_output_finish(output, error) && sr_output_commit(output, error);
}
