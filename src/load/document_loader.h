/* From a tree to a document. */
#pragma once

#include "load/loader.h"

/* Binds a tree, and adds its emitters and those of its cues to the scene. */
sr_document *sr_document_load(sr_loader *loader, const sr_node *root, sr_origin origin, sr_error *error);
