/* Calls into a library that is loaded only when it is first needed. Loading FFmpeg's and Mesa's takes longer than most
 * commands that do not use them. */
#pragma once

/* If the library or the function is missing, the installation is broken, and this exits with the loader's message. */
void *sr_lazy_function(const char *library, const char *name, void **remembered) __attribute__((returns_nonnull));

#define SR_LAZY(library, name)                                              \
    ({                                                                      \
        static void *remembered;                                            \
        (__typeof__(&(name)))sr_lazy_function(library, #name, &remembered); \
    })
