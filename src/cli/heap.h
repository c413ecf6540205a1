#pragma once

/* Tunes the C library's allocator for rendering. Call it before any other thread starts. */
void sr_heap_tune(void);
