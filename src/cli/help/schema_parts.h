/* Pieces of a JSON Schema, as document trees. */
#pragma once

#include "scene/node.h"

/* From YAML that is part of this program. */
sr_node *sr_schema_parse(sr_arena *arena, const char *yaml);
/* Does nothing if `text` is NULL. */
void sr_schema_add_text(sr_arena *arena, sr_node *parent, const char *key, const char *text);

sr_node *sr_schema_ref(sr_arena *arena, const char *definition);
/* Takes no keys but those that are added to its "properties". */
sr_node *sr_schema_closed_map(sr_arena *arena);

/* An anyOf with one alternative so far. sr_schema_or adds another, and returns `either`. */
sr_node *sr_schema_either(sr_arena *arena, sr_node *first);
sr_node *sr_schema_or(sr_arena *arena, sr_node *either, sr_node *other);

/* An enum with no words so far. Either all its words have help or none does. */
sr_node *sr_schema_words(sr_arena *arena);
void sr_schema_add_word(sr_arena *arena, sr_node *words, const char *word, const char *help);
