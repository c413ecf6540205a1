/* 128-bit digests that tell a changed or damaged file from a whole one. They are fast, and no defence against a forger.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct {
    char hex[33];
} sr_digest;

/* Of `text` after all that `earlier` stands for. Start a chain with {0}. */
sr_digest sr_digest_text(sr_digest earlier, const char *text);
/* Of the first `size` bytes. False if there are fewer. */
bool sr_digest_stream(FILE *file, int64_t size, sr_digest *digest);
/* False if there is no regular file to read. */
bool sr_digest_file(const char *path, sr_digest *digest);
bool sr_digest_equal(sr_digest a, sr_digest b);
