/* Calls into a library that is loaded only when it is first needed. Loading FFmpeg's takes longer than most
 * commands that do not use them. */
#pragma once

#include "base/error.h"

typedef struct {
    const char *library, *name;
    void *address; /* once it has been found */
} sr_lazy_call;

/* Loads the library, and finds every function that any SR_LAZY names in it. Call it before the first of those. */
bool sr_lazy_load(const char *library, sr_error *error);
void *sr_lazy_address(const sr_lazy_call *call) __attribute__((returns_nonnull));

/* The linker gathers the section into the one list that sr_lazy_load reads. */
#define SR_LAZY(library, name)                                                                    \
    ({                                                                                            \
        static sr_lazy_call lazy_call = {library, #name};                                         \
        static sr_lazy_call *listed __attribute__((used, section("sr_lazy_calls"))) = &lazy_call; \
        (__typeof__(&(name)))sr_lazy_address(&lazy_call);                                         \
    })
