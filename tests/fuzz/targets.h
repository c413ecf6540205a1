/* Each target gives arbitrary bytes to one parser, and aborts if the outcome breaks a promise. */
#pragma once

#include "base/file.h"

typedef struct {
    const char *name;
    /* True if the input was accepted. `input` has a NUL after it, as a file that was read does. */
    bool (*read)(sr_arena *arena, sr_bytes input, sr_error *error);
} fuzz_target;

/* Ends with {0}. */
extern const fuzz_target fuzz_targets[];

/* May write a file in the working folder. */
void fuzz_run(const fuzz_target *target, sr_bytes input);
