/* Writing JSON. */
#pragma once

#include <stdio.h>

/* In quotes. Bytes that are not UTF-8, as in a file's name, become U+FFFD. */
void sr_print_json_string(FILE *file, const char *text);
