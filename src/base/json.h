/* Writing JSON with Jansson. Nothing here returns NULL unless it says so, and a value that is passed in is taken over.
 */
#pragma once

#include "base/memory.h"

#include <jansson.h>
#include <stdint.h>
#include <stdio.h>

enum { SR_JSON_ONE_LINE = 0, SR_JSON_INDENTED = JSON_INDENT(2) };

/* Text that came from a user goes in as "o" with sr_json_text, since "s" refuses what is not UTF-8. */
#define sr_json_pack(...) ((json_t *)sr_required(json_pack(__VA_ARGS__)))
/* A NULL key appends to an array. */
void sr_json_add(json_t *parent, const char *key, json_t *value);

/* Bytes that are not UTF-8, as in a file's name, become U+FFFD. NULL becomes null. */
json_t *sr_json_text(const char *text);
json_t *sr_json_texts(const char *const *texts, size_t count);
/* A negative one becomes null. */
json_t *sr_json_count(int64_t count);
/* Rounded as the format rounds it; null unless it is finite. */
json_t *sr_json_rounded(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* The number or boolean that the text spells in JSON, or NULL. */
json_t *sr_json_literal(const char *text);

const char *sr_json_dump(sr_arena *arena, json_t *value, size_t layout);
/* Ends the line, and flushes. */
void sr_json_print(FILE *file, json_t *value, size_t layout);
