/* Reads a document's `cues`, with the sheets, phrases and effects that they name. */
#pragma once

#include "load/loader.h"

/* Also loads the effects that they name, whose emitters join the scene. */
bool sr_cues_load(sr_loader *loader, sr_document *document, sr_document_loader *load, sr_error *error);

/* Puts the cues of each sheet in the place of the item that names it. */
bool sr_sheets_inline(sr_loader *loader, sr_items *list, sr_error *error);

/* Replaces each cue that has `on` by a plain cue for every time that the music fires it. */
bool sr_triggers_inline(sr_loader *loader, sr_document *document, sr_error *error);

/* Reads each distinct phrase once, and warns of its unknown words then. */
const sr_phrase *sr_shell_phrase(sr_loader *loader, const sr_node *text, sr_error *error);
/* A cue of the effect that plays one part of a cue's phrase. */
sr_cue sr_shell_part(sr_loader *loader, const sr_cue *cue, size_t index);

/* The document that a cue of `parent` names, shared with every cue that sets it alike. `load` makes a new one. */
const sr_document *sr_cued_effect(sr_loader *loader, sr_document *parent, const sr_cue *cue, sr_document_loader *load,
                                  sr_error *error);
