// Three-component vectors. z is up.
#ifndef RBL_CORE_VEC3_H
#define RBL_CORE_VEC3_H

#include <math.h>
#include <stdint.h>

typedef struct {
    double x, y, z;
} rbl_vec3;

typedef struct {
    int32_t x, y, z;
} rbl_int3;

static inline int32_t rbl_min_i32(int32_t a, int32_t b) { return a < b ? a : b; }
static inline int32_t rbl_max_i32(int32_t a, int32_t b) { return a > b ? a : b; }

static inline rbl_int3 rbl_int3_add(rbl_int3 a, rbl_int3 b) {
    return (rbl_int3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline rbl_vec3 rbl_vec3_add(rbl_vec3 a, rbl_vec3 b) {
    return (rbl_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline rbl_vec3 rbl_vec3_sub(rbl_vec3 a, rbl_vec3 b) {
    return (rbl_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline rbl_vec3 rbl_vec3_scale(rbl_vec3 a, double factor) {
    return (rbl_vec3){a.x * factor, a.y * factor, a.z * factor};
}

static inline double rbl_vec3_dot(rbl_vec3 a, rbl_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline rbl_vec3 rbl_vec3_cross(rbl_vec3 a, rbl_vec3 b) {
    return (rbl_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double rbl_vec3_length(rbl_vec3 a) { return sqrt(rbl_vec3_dot(a, a)); }

// The zero vector stays zero.
static inline rbl_vec3 rbl_vec3_unit(rbl_vec3 a) {
    const double length = rbl_vec3_length(a);
    return length > 0 ? rbl_vec3_scale(a, 1 / length) : a;
}

#endif
