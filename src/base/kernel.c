#include "base/kernel.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

static sr_isa detect(void)
{
#if defined(__x86_64__)
    const char *cap = getenv("SPARKREEL_ISA");
    if (!__builtin_cpu_supports("avx2") || (cap && strcmp(cap, "base") == 0))
        return SR_ISA_BASE;
    if (!__builtin_cpu_supports("avx512vl") || !__builtin_cpu_supports("avx512bw") ||
        !__builtin_cpu_supports("avx512dq") || (cap && strcmp(cap, "avx2") == 0))
        return SR_ISA_AVX2;
    return SR_ISA_AVX512;
#else
    return SR_ISA_BASE;
#endif
}

sr_isa sr_cpu_isa(void)
{
    static atomic_int known = -1;
    int isa = atomic_load_explicit(&known, memory_order_relaxed);
    if (isa < 0) {
        isa = (int)detect();
        atomic_store_explicit(&known, isa, memory_order_relaxed);
    }
    return (sr_isa)isa;
}
