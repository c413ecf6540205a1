/* The value language in JSON Schema, and the pieces that a scene's keys are described with too. */
#pragma once

#include "base/json.h"

/* A map from "number", "vector" and so on to each one's schema. */
json_t *sr_schema_values(sr_arena *arena);

/* From YAML that is part of this program. */
json_t *sr_schema_parse(sr_arena *arena, const char *yaml);
json_t *sr_schema_ref(const char *definition);
/* Takes no keys but these. */
json_t *sr_schema_closed_map(json_t *properties);

/* An enum with no words so far. Either all its words have help or none does. */
json_t *sr_schema_words(void);
void sr_schema_add_word(json_t *words, const char *word, const char *help);
/* One of the words, or what the definition takes. */
json_t *sr_schema_words_or(json_t *words, const char *definition);
