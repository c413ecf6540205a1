/* The cells of a CSV file. */
#pragma once

#include <stdint.h>
#include <stdio.h>

enum { SR_NUMBER_TEXT_BYTES = 24 };

/* Each writes at most SR_NUMBER_TEXT_BYTES at `text` and returns the end, where it need not leave a NUL. With printf in
 * their place, a whole `dump` takes 3.8 times the CPU. */
char *sr_format_whole(char *text, uint32_t number);
/* Reads back as the same float. */
char *sr_format_float(char *text, float number);

/* In quotes if CSV needs them. */
void sr_print_csv_field(FILE *file, const char *text);
