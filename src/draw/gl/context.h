/* What a provider of GL contexts does. Each loads its own library when asked for a context, so none is linked. */
#pragma once

#include "base/error.h"

#include <stddef.h>

typedef void (*sr_gl_function)(void);

typedef struct {
    const char *name, *library;
    size_t context_size;
    /* Fills in a zeroed context for GL 3.3, core profile, from the loaded library. Any thread may call. */
    bool (*create)(void *context, void *library, sr_error *error);
    /* Makes it current on this thread, which has no other. */
    bool (*enter)(void *context);
    /* Leaves this thread with no context. */
    void (*leave)(void *context);
    sr_gl_function (*find)(void *context, const char *name);
    /* Only after `create` succeeded, and while the context is not current. */
    void (*destroy)(void *context);
} sr_context_provider;

extern const sr_context_provider sr_context_osmesa, sr_context_egl, sr_context_gpu;
