#pragma once

#include "base/memory.h"

/* Every scene key as Markdown: the page man/keys.md. */
void sr_print_reference(sr_arena *arena);
