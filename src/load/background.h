/* A background that is an image or a movie, and what the clip takes from it. */
#pragma once

#include "load/loader.h"

/* If the top document's background is a file, or was until an option made it a colour, opens it and gives the document
 * its size, fps and duration. */
bool sr_background_open(sr_loader *loader, sr_document *document, const sr_node *root, sr_error *error);
/* Once `music` is open, passes on its warning. If the scene has none, plays the footage's sound. */
bool sr_background_open_sound(sr_loader *loader, sr_error *error);
