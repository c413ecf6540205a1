/* Documents of one effect share each emitter that their cues' `set`s do not make differ. A show's shells are mostly
 * alike, so it is compiled and kept once. */
#pragma once

#include "load/loader.h"

/* Fills an emitter of a document from its node. */
typedef bool sr_emitter_loader(sr_loader *loader, const sr_document *document, sr_scoped from, sr_drawn_emitter *drawn,
                               sr_error *error);

/* Loads and resolves the document's emitters, once its objects and gases are there. `root` is its tree. */
bool sr_emitters_load(sr_loader *loader, sr_document *document, const sr_node *root, sr_emitter_loader *load,
                      sr_error *error);
