/* Failures travel up as values; only cli/ prints them. */
#pragma once

#include <stdbool.h>

/* The values are the program's exit statuses. */
typedef enum { SR_OK = 0, SR_DIFFERENT = 1, SR_BAD_INPUT = 2, SR_SYSTEM_FAILURE = 3 } sr_status;

/* Lines and columns count from 1. Whatever is unknown is 0 or NULL, and is left out of the message. */
typedef struct {
    const char *file;
    int line, column;
} sr_where;

#define SR_NOWHERE ((sr_where){0})

typedef struct {
    sr_status status;
    char message[1024];
    /* The same in parts: the message starts with `file_length` bytes of the file's name. */
    int file_length, line, column, cause_start;
    bool out_of_memory;
} sr_error;

/* Records "file:line:column: message" unless a failure is recorded already. If errno is ENOMEM, the failure is the
 * system's, whatever the caller took it for: libraries report a failed allocation as they do a damaged file. */
void sr_error_set(sr_error *error, sr_status status, sr_where where, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

/* Replaces whatever is recorded. */
void sr_error_set_out_of_memory(sr_error *error);

/* sr_error_set as an expression that is false: `return sr_fail(...)`. A macro, so that analysers see the value. */
#define sr_fail(...) (sr_error_set(__VA_ARGS__), sr_false())
/* The same, for a function that returns a pointer. */
#define sr_fail_null(...) (sr_error_set(__VA_ARGS__), (void *)0)

static inline bool sr_false(void)
{
    return false;
}
