/* From the document tree to compiled values. */
#pragma once

#include "scene/keys.h"

/* For SR_NUMBER, SR_PAIR, SR_VECTOR, SR_EXTENT and SR_COLOR. Checks the width, what key->when allows the value to
 * read, and the key's range. `path` salts the random draws. The value lives in from.scope->arena. */
bool sr_compile(const sr_key *key, sr_scoped from, const char *path, sr_value *value, sr_error *error);

/* A constant expression within the key's range. A plain number keeps double precision, also through a param. */
bool sr_compile_real(const sr_key *key, sr_scoped from, double *number, sr_error *error);

/* Letters, digits and _, with no digit first. */
bool sr_is_name(const char *text);
/* NULL if the scope has no param of exactly that name. */
const sr_param *sr_find_param(const sr_scope *scope, const char *name);

/* sr_resolve for a key of type text, which takes a value from --set or a variant as it was typed. Where the text is the
 * first of a struct's `keys`, a map of those keys stays a map. */
bool sr_resolve_text(sr_scoped *bound, const sr_key *keys, sr_error *error);
