#include "base/lazy.h"

#include "base/out_of_memory.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

extern sr_lazy_call *calls_begin[] __asm__("__start_sr_lazy_calls") __attribute__((visibility("hidden")));
extern sr_lazy_call *calls_end[] __asm__("__stop_sr_lazy_calls") __attribute__((visibility("hidden")));

bool sr_lazy_load(const char *library, sr_error *error)
{
    void *handle = NULL;
    for (sr_lazy_call **call = calls_begin; call != calls_end; call++) {
        if (__atomic_load_n(&(*call)->address, __ATOMIC_ACQUIRE) || strcmp((*call)->library, library) != 0)
            continue;
        if (!handle)
            handle = dlopen(library, RTLD_LAZY);
        if (!handle && !sr_memory_available(SR_LARGE_LIBRARY_BYTES))
            sr_out_of_memory();
        void *address = handle ? dlsym(handle, (*call)->name) : NULL;
        if (!address)
            return sr_fail(error, SR_SYSTEM_FAILURE, SR_NOWHERE, "%s", dlerror());
        __atomic_store_n(&(*call)->address, address, __ATOMIC_RELEASE);
    }
    return true;
}

void *sr_lazy_address(const sr_lazy_call *call)
{
    void *address = __atomic_load_n(&call->address, __ATOMIC_ACQUIRE);
    if (!address)
        abort(); /* a bug: sr_lazy_load was not asked, or its answer was not heeded */
    return address;
}
