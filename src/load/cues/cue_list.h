/* Reads a document's `cues`. */
#pragma once

#include "load/loader.h"

/* Also loads the effects that they name, whose emitters join the scene. */
bool sr_cues_load(sr_loader *loader, sr_document *document, sr_document_loader *load, sr_error *error);
