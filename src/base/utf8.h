#pragma once

#include <stddef.h>

/* The bytes in the character that starts here, or 0 if it is not well-formed UTF-8. */
size_t sr_utf8_length(const unsigned char *text);
