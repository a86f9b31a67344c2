#include "algorithms/core/context.h"

rbl_context rbl_context_default(rbl_memory *memory) {
    return (rbl_context){.memory = memory, .threads = 1, .simd = rbl_simd_best()};
}

rbl_simd rbl_simd_best(void) {
#ifdef RBL_TARGET_AVX2
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
        __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt")) {
        return RBL_SIMD_AVX2;
    }
#endif
    return RBL_SIMD_PORTABLE;
}

const char *rbl_simd_name(rbl_simd simd) { return simd == RBL_SIMD_AVX2 ? "avx2" : "portable"; }
