// How an algorithm is to run. Threads and vector instructions never change its outcome.
#ifndef RBL_CORE_CONTEXT_H
#define RBL_CORE_CONTEXT_H

#include "algorithms/core/memory.h"

#include <stdint.h>

typedef enum {
    RBL_SIMD_PORTABLE,
    RBL_SIMD_AVX2, // with BMI1, BMI2 and POPCNT
} rbl_simd;

typedef struct {
    rbl_memory *memory;    // must outlive everything created with it
    int32_t threads;       // at least 1
    rbl_simd simd;         // at most rbl_simd_best()
    const double *options; // one for each rbl_about option, read by `create`; NULL for defaults
} rbl_context;

// One thread, the best vector instructions, default options.
rbl_context rbl_context_default(rbl_memory *memory);

// The widest path that this processor runs.
rbl_simd rbl_simd_best(void);

const char *rbl_simd_name(rbl_simd simd);

// A kernel is written once as RBL_INLINE, then wrapped once for each path.
#define RBL_INLINE static inline __attribute__((always_inline))
#ifdef __x86_64__
#define RBL_TARGET_AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt")))
#endif

// Wraps such a kernel of no result. RBL_PATH(simd, kernel) is then the function to call.
#ifdef RBL_TARGET_AVX2
#define RBL_WRAP_PATHS(kernel, parameters, arguments) \
    static void kernel##_portable parameters { kernel arguments; } \
    RBL_TARGET_AVX2 static void kernel##_avx2 parameters { kernel arguments; }
#define RBL_PATH(simd, kernel) ((simd) == RBL_SIMD_AVX2 ? kernel##_avx2 : kernel##_portable)
#else
#define RBL_WRAP_PATHS(kernel, parameters, arguments) \
    static void kernel##_portable parameters { kernel arguments; }
#define RBL_PATH(simd, kernel) ((void)(simd), kernel##_portable)
#endif

#endif
