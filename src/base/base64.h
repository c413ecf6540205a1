/* Bytes as text, and back. */
#pragma once

#include "base/file.h"

char *sr_base64_encode(sr_arena *arena, sr_bytes bytes);
/* Passes over white space. Empty if the text is damaged or cut short. */
sr_bytes sr_base64_decode(sr_arena *arena, const char *text);
