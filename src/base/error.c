#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void sr_error_set(sr_error *error, sr_status status, sr_where where, const char *format, ...)
{
    if (error->status != SR_OK)
        return;
    error->out_of_memory = errno == ENOMEM;
    error->status = error->out_of_memory ? SR_SYSTEM_FAILURE : status;
    char *text = error->message;
    const size_t room = sizeof error->message;
    text[0] = '\0';
    if (where.file && where.line && where.column)
        snprintf(text, room, "%s:%d:%d: ", where.file, where.line, where.column);
    else if (where.file && where.line)
        snprintf(text, room, "%s:%d: ", where.file, where.line);
    else if (where.file)
        snprintf(text, room, "%s: ", where.file);

    const size_t used = strlen(text);
    error->file_length = where.file ? (int)strnlen(where.file, used) : 0;
    error->line = where.line;
    error->column = where.column;
    error->cause_start = (int)used;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + used, room - used, format, arguments);
    va_end(arguments);
    if (error->out_of_memory && !strstr(text, "out of memory"))
        snprintf(text + strlen(text), room - strlen(text), "; the likely cause: out of memory");
}

void sr_error_set_out_of_memory(sr_error *error)
{
    *error = (sr_error){SR_SYSTEM_FAILURE, "out of memory", .out_of_memory = true};
}
