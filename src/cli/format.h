/* Text for other programs and for people. */
#pragma once

#include "base/json.h"
#include "scene/node.h"

#include <stdio.h>

enum { SR_NUMBER_TEXT_BYTES = 24 };

/* Each writes at most SR_NUMBER_TEXT_BYTES at `text` and returns the end, where it need not leave a NUL. */
char *sr_format_whole(char *text, uint32_t number);
/* Reads back as the same float. */
char *sr_format_float(char *text, float number);

/* In quotes if CSV needs them. */
void sr_print_csv_field(FILE *file, const char *text);
void sr_print_json_strings(FILE *file, const char *const *texts, size_t count);
/* A scalar is a number or a boolean if JSON would read it as one, and otherwise a string. */
void sr_print_json_node(FILE *file, const sr_node *node);
