/* Deflate (RFC 1951) for filtered image rows: Huffman-coded bytes, and runs of one repeated pixel.
 * zlib's fastest setting takes several times as long, and ISA-L's bytes vary from run to run. */
#pragma once

#include "base/file.h"

/* The room that sr_deflate needs. */
size_t sr_deflate_bound(size_t size);

/* Writes blocks that end on a byte boundary, none of them final, so that pieces made apart can be joined.
 * `input` is not empty, and a pixel is 3 or 4 bytes. Returns the number of bytes written. */
size_t sr_deflate(sr_bytes input, int pixel_bytes, uint8_t *output);
