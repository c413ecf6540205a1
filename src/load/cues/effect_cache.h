/* The effects that cues name. Each file is parsed once, and compiled once for each way that it is set. */
#pragma once

#include "load/loader.h"

/* The document that a cue of `parent` names, shared with every cue that sets it alike. `load` makes a new one. */
const sr_document *sr_cued_effect(sr_loader *loader, sr_document *parent, const sr_cue *cue, sr_document_loader *load,
                                  sr_error *error);
