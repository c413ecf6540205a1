/* Still images, decoded and turned upright. */
#pragma once

#include "asset/image/bitmap.h"
#include "asset/image/size_limits.h"
#include "base/file.h"

/* Whether a file that starts so is meant as an image. 32 bytes are enough. */
bool sr_image_recognised(sr_bytes start);
/* The usual ending, without its dot, for the file of an image that is recognised. */
const char *sr_image_extension(sr_arena *arena, sr_bytes start);
/* Tells the format from the content. `name` is what a message calls the image. The arena owns the result. */
const sr_image *sr_image_decode(sr_arena *arena, sr_bytes bytes, const char *name, sr_where where, sr_error *error);
