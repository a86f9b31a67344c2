// 3 × 3 matrices.
#ifndef RBL_CORE_MAT3_H
#define RBL_CORE_MAT3_H

#include "algorithms/core/context.h"
#include "algorithms/core/vec3.h"

// Rows.
typedef struct {
    rbl_vec3 x, y, z;
} rbl_mat3;

RBL_INLINE rbl_mat3 rbl_mat3_diagonal(double value) {
    return (rbl_mat3){{value, 0, 0}, {0, value, 0}, {0, 0, value}};
}

RBL_INLINE rbl_mat3 rbl_mat3_add(rbl_mat3 a, rbl_mat3 b) {
    return (rbl_mat3){rbl_vec3_add(a.x, b.x), rbl_vec3_add(a.y, b.y), rbl_vec3_add(a.z, b.z)};
}

RBL_INLINE rbl_mat3 rbl_mat3_sub(rbl_mat3 a, rbl_mat3 b) {
    return (rbl_mat3){rbl_vec3_sub(a.x, b.x), rbl_vec3_sub(a.y, b.y), rbl_vec3_sub(a.z, b.z)};
}

RBL_INLINE rbl_mat3 rbl_mat3_scale(rbl_mat3 a, double factor) {
    return (rbl_mat3){rbl_vec3_scale(a.x, factor), rbl_vec3_scale(a.y, factor),
                      rbl_vec3_scale(a.z, factor)};
}

RBL_INLINE rbl_mat3 rbl_mat3_transpose(rbl_mat3 a) {
    return (rbl_mat3){{a.x.x, a.y.x, a.z.x}, {a.x.y, a.y.y, a.z.y}, {a.x.z, a.y.z, a.z.z}};
}

// factor * v * vᵀ
RBL_INLINE rbl_mat3 rbl_mat3_along(rbl_vec3 v, double factor) {
    const rbl_vec3 scaled = rbl_vec3_scale(v, factor);
    return (rbl_mat3){rbl_vec3_scale(scaled, v.x), rbl_vec3_scale(scaled, v.y),
                      rbl_vec3_scale(scaled, v.z)};
}

RBL_INLINE rbl_vec3 rbl_mat3_apply(rbl_mat3 a, rbl_vec3 v) {
    return (rbl_vec3){rbl_vec3_dot(a.x, v), rbl_vec3_dot(a.y, v), rbl_vec3_dot(a.z, v)};
}

// vᵀ * a
RBL_INLINE rbl_vec3 rbl_mat3_mix_rows(rbl_vec3 v, rbl_mat3 a) {
    return rbl_vec3_step(rbl_vec3_step(rbl_vec3_scale(a.x, v.x), a.y, v.y), a.z, v.z);
}

RBL_INLINE rbl_mat3 rbl_mat3_times(rbl_mat3 a, rbl_mat3 b) {
    return (rbl_mat3){rbl_mat3_mix_rows(a.x, b), rbl_mat3_mix_rows(a.y, b),
                      rbl_mat3_mix_rows(a.z, b)};
}

// [v]× * a, where [v]× w = v × w.
RBL_INLINE rbl_mat3 rbl_mat3_cross_left(rbl_vec3 v, rbl_mat3 a) {
    return (rbl_mat3){rbl_vec3_sub(rbl_vec3_scale(a.z, v.y), rbl_vec3_scale(a.y, v.z)),
                      rbl_vec3_sub(rbl_vec3_scale(a.x, v.z), rbl_vec3_scale(a.z, v.x)),
                      rbl_vec3_sub(rbl_vec3_scale(a.y, v.x), rbl_vec3_scale(a.x, v.y))};
}

// a * [v]×
RBL_INLINE rbl_mat3 rbl_mat3_cross_right(rbl_mat3 a, rbl_vec3 v) {
    return (rbl_mat3){rbl_vec3_cross(a.x, v), rbl_vec3_cross(a.y, v), rbl_vec3_cross(a.z, v)};
}

// A pivot that rounding has all but wiped out is held at this share of its diagonal entry.
RBL_INLINE double rbl_pivot_inverse(double pivot, double diagonal) {
    return 1 / rbl_max(pivot, rbl_max(0x1p-50 * fabs(diagonal), 1e-150));
}

// Of a symmetric positive definite matrix, by LDLᵀ. Only the lower triangle is read.
RBL_INLINE rbl_mat3 rbl_mat3_inverse(rbl_mat3 a) {
    const double first = rbl_pivot_inverse(a.x.x, a.x.x);
    const double yx = a.y.x * first;
    const double zx = a.z.x * first;
    const double second = rbl_pivot_inverse(a.y.y - yx * a.y.x, a.y.y);
    const double rest = a.z.y - zx * a.y.x;
    const double zy = rest * second;
    const double third = rbl_pivot_inverse(a.z.z - zx * a.z.x - zy * rest, a.z.z);
    const double corner = yx * zy - zx;
    const double xy = -yx * second - corner * zy * third;
    return (rbl_mat3){{first + yx * yx * second + corner * corner * third, xy, corner * third},
                      {xy, second + zy * zy * third, -zy * third},
                      {corner * third, -zy * third, third}};
}

#endif
