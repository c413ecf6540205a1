#pragma once

#include "base/file.h"

/* The bytes in the character that starts here, or 0 if it is not well-formed UTF-8. */
size_t sr_utf8_length(const unsigned char *text);
/* A file's text, from UTF-8 or from UTF-16 with a byte order mark. NULL if the bytes are not text. They must have a NUL
 * after them, as sr_file_read leaves. */
const char *sr_as_utf8(sr_arena *arena, sr_bytes bytes);
/* Without UTF-8's byte order mark, if it starts with one. */
sr_bytes sr_without_bom(sr_bytes text);
