/* The clip that a scene makes: its size, rate, length and background. */
#pragma once

#include "load/loader.h"

/* Reads the size that a document asks for into its camera. */
bool sr_clip_read_size(sr_document *document, sr_error *error);

/* Works out the clip, and expands its cues as far as `latest` or its end. `size` is the option as typed, or NULL. */
bool sr_clip_resolve(sr_loader *loader, const char *size, double latest, sr_error *error);
