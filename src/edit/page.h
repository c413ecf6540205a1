/* The composer's page, as tools/embed-composer built it. */
#pragma once

#include "base/file.h"

typedef struct {
    sr_bytes script, style;
    const char *fault; /* why it could not be built, or NULL */
} sr_page_bundle;

extern const sr_page_bundle sr_composer;

/* The file of the page at that path, and its media type. False if there is none. */
bool sr_page_find(sr_arena *arena, const char *path, const char *token, sr_bytes *bytes, const char **type);
