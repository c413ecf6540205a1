#include "base/lazy.h"

#include <dlfcn.h>
#include <err.h>
#include <stddef.h>

enum { SYSTEM_FAILURE = 3 };

void *sr_lazy_function(const char *library, const char *name, void **remembered)
{
    void *function = __atomic_load_n(remembered, __ATOMIC_ACQUIRE);
    if (function)
        return function;
    void *handle = dlopen(library, RTLD_LAZY);
    function = handle ? dlsym(handle, name) : NULL;
    if (!function)
        errx(SYSTEM_FAILURE, "%s", dlerror());
    __atomic_store_n(remembered, function, __ATOMIC_RELEASE);
    return function;
}
