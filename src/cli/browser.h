#pragma once

#include "base/memory.h"

/* Shows the address in the desktop's browser, if there is a desktop, and does not wait. Other users cannot learn the
 * address: it goes through a private file, which is removed when the arena is freed. */
void sr_browser_open(sr_arena *arena, const char *address);
