/* Numbers in text. Every decimal is rounded by the C library, so the same digits give the same bits wherever they are
 * typed. A scan returns the end of the number that the text starts with; if there is none, it returns `text` and
 * gives 0. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* With no sign. strtod alone would also take "nan", "0x10" and the first point of "1..2". */
const char *sr_scan_decimal(const char *text, double *number);
/* The same with any sign. */
const char *sr_scan_number(const char *text, double *number);
/* Decimal digits alone. A number too large to hold becomes the largest. */
const char *sr_scan_whole(const char *text, int64_t *number);
const char *sr_scan_hex(const char *text, uint64_t *number);

/* Whether the text is one decimal number, with any sign, and nothing else. */
bool sr_plain_number(const char *text, double *number);

/* For other programs' files, which may also have blanks around a number, or hexadecimal. Neither takes a NaN. */
bool sr_foreign_number(const char *text, double *number);
const char *sr_scan_foreign_float(const char *text, float *number);
