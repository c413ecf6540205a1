/* Numbers as scenes write them. */
#pragma once

#include <stdbool.h>

/* Returns the end of an unsigned decimal, or `text` if there is none. strtod alone would also take "nan", "0x10"
 * and the first point of "1..2". */
const char *sr_scan_decimal(const char *text, double *number);

/* Whether the text is one decimal number and nothing else. */
bool sr_plain_number(const char *text, double *number);
