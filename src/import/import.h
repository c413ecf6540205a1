/* Other tools' effect files. An importer builds the tree that the YAML reader would, and nothing else. */
#pragma once

#include "asset/store.h"
#include "import/format.h"

/* Whether it is in one of the foreign formats. */
bool sr_import_recognises(sr_bytes bytes);

/* Reads a scene in any format, which it tells from the content; YAML is what remains. */
sr_node *sr_import(sr_arena *arena, sr_bytes bytes, const char *file, const sr_import_options *options,
                   sr_error *error);

/* The cues of the cue sheet that a scalar names, as the list that `cues` would hold. `words` is the vocabulary's table.
 */
sr_node *sr_import_cues(sr_arena *arena, sr_store *store, const sr_node *name, sr_bytes words,
                        const sr_positions *positions, const char **warning, sr_error *error);
