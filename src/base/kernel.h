/* One plain loop, built for several vector widths. */
#pragma once

typedef enum { SR_ISA_BASE, SR_ISA_AVX2, SR_ISA_AVX512 } sr_isa;

/* The widest vectors this CPU has, capped by SPARKREEL_ISA=base or avx2. Every width gives the same bits. */
sr_isa sr_cpu_isa(void);

#define SR_INLINE static inline __attribute__((always_inline))

/* Defines `static void name parameters`, which runs the body that follows at the CPU's width:
 *
 *     SR_KERNEL(scale, (float *restrict x, int count), (x, count)) { ... }
 *
 * Whatever the body's loops call must be SR_INLINE, or they are not vectorised. Linters, the fuzzer and the
 * search for data races define SR_ONE_WIDTH, since three copies of a loop would tell them nothing more. */
#if defined(__x86_64__) && !defined(SR_ONE_WIDTH)
#if defined(__clang__)
#define SR_WIDEST __attribute__((target("avx512f,avx512vl,avx512bw,avx512dq"), min_vector_width(512)))
#else
#define SR_WIDEST __attribute__((target("avx512f,avx512vl,avx512bw,avx512dq,prefer-vector-width=512")))
#endif
#define SR_KERNEL_AS(linkage, name, parameters, arguments)             \
    SR_INLINE void name##_body parameters;                             \
    SR_WIDEST static void name##_avx512 parameters                     \
    {                                                                  \
        name##_body arguments;                                         \
    }                                                                  \
    __attribute__((target("avx2"))) static void name##_avx2 parameters \
    {                                                                  \
        name##_body arguments;                                         \
    }                                                                  \
    __attribute__((noinline)) static void name##_base parameters       \
    {                                                                  \
        name##_body arguments;                                         \
    }                                                                  \
    linkage void name parameters                                       \
    {                                                                  \
        const sr_isa isa = sr_cpu_isa();                               \
        if (isa == SR_ISA_AVX512)                                      \
            name##_avx512 arguments;                                   \
        else if (isa == SR_ISA_AVX2)                                   \
            name##_avx2 arguments;                                     \
        else                                                           \
            name##_base arguments;                                     \
    }                                                                  \
    SR_INLINE void name##_body parameters
#else
#define SR_KERNEL_AS(linkage, name, parameters, arguments) linkage void name parameters
#endif
#define SR_KERNEL(...) SR_KERNEL_AS(static, __VA_ARGS__)
/* For one that a header declares. */
#define SR_PUBLIC_KERNEL(...) SR_KERNEL_AS(extern, __VA_ARGS__)

/* Put before a loop whose iterations touch separate memory, where the compiler cannot see that they do. */
#if defined(__clang__)
#define SR_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define SR_INDEPENDENT _Pragma("GCC ivdep")
#endif

/* Put before such a loop over 16 lanes. Left alone, compilers unroll it before they vectorise, and then fail to. Four
 * is what is left of it at the narrowest width. */
#if defined(__clang__)
#define SR_ONE_STEP SR_INDEPENDENT _Pragma("clang loop unroll(disable)")
#else
#define SR_ONE_STEP SR_INDEPENDENT _Pragma("GCC unroll 4")
#endif
