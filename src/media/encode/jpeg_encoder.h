/* JPEG files in memory, for pictures that are only looked at. */
#pragma once

#include "base/file.h"

/* From 8-bit RGBA, whose alpha is ignored. `quality` is from 1 to 100. The arena owns the file. */
bool sr_jpeg_encode(sr_arena *arena, const uint8_t *rgba, int width, int height, int quality, sr_bytes *file,
                    sr_error *error);
