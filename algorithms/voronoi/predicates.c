#include "algorithms/voronoi/predicates.h"

__extension__ typedef __int128 int128;
__extension__ typedef unsigned __int128 uint128;

// Two's complement in 320 bits. The largest determinant here needs 313.
enum { LIMBS = 5 };

typedef struct {
    uint64_t limb[LIMBS];
} wide;

typedef struct {
    int64_t x, y, z;
} offset;

static wide widen(int128 value) {
    const uint64_t fill = value < 0 ? UINT64_MAX : 0;
    return (wide){{(uint64_t)value, (uint64_t)((uint128)value >> 64), fill, fill, fill}};
}

static void add_product(wide *sum, wide a, wide b) {
    for (size_t i = 0; i < LIMBS; i++) {
        uint128 carry = 0;
        for (size_t k = 0; i + k < LIMBS; k++) {
            carry += (uint128)a.limb[i] * b.limb[k] + sum->limb[i + k];
            sum->limb[i + k] = (uint64_t)carry;
            carry >>= 64;
        }
    }
}

static int32_t sign_of(wide value) {
    uint64_t any = 0;
    for (size_t i = 0; i < LIMBS; i++) {
        any |= value.limb[i];
    }
    return value.limb[LIMBS - 1] >> 63 ? -1 : any != 0;
}

static offset offset_of(rbl_vec3 point, rbl_vec3 from) {
    return (offset){(int64_t)point.x - (int64_t)from.x, (int64_t)point.y - (int64_t)from.y,
                    (int64_t)point.z - (int64_t)from.z};
}

static wide determinant(offset u, offset v, offset w) {
    wide sum = {0};
    add_product(&sum, widen(u.x), widen((int128)v.y * w.z - (int128)v.z * w.y));
    add_product(&sum, widen(u.y), widen((int128)v.z * w.x - (int128)v.x * w.z));
    add_product(&sum, widen(u.z), widen((int128)v.x * w.y - (int128)v.y * w.x));
    return sum;
}

int32_t rbl_orient(rbl_vec3 a, rbl_vec3 b, rbl_vec3 c, rbl_vec3 d) {
    return sign_of(determinant(offset_of(a, d), offset_of(b, d), offset_of(c, d)));
}

// The determinant is the sum of each corner's lift times its cofactor. The point's own lift has
// the negative of all four as its cofactor, and that is the orientation, so it is never zero.
bool rbl_in_sphere(const rbl_point *points, const uint32_t corners[4], uint32_t point) {
    offset from_point[4];
    for (size_t i = 0; i < 4; i++) {
        from_point[i] = offset_of(points[corners[i]].at, points[point].at);
    }
    wide sum = {0};
    uint32_t latest = point;
    bool on_a_tie = false;
    for (size_t i = 0; i < 4; i++) {
        const offset at = from_point[i];
        const uint8_t *face = RBL_FACE_CORNERS[i];
        const wide cofactor =
            determinant(from_point[face[0]], from_point[face[1]], from_point[face[2]]);
        add_product(&sum, cofactor,
                    widen((int128)at.x * at.x + (int128)at.y * at.y + (int128)at.z * at.z));
        if (corners[i] > latest && sign_of(cofactor) != 0) {
            latest = corners[i];
            on_a_tie = sign_of(cofactor) > 0;
        }
    }
    return sign_of(sum) != 0 ? sign_of(sum) > 0 : on_a_tie;
}

uint32_t rbl_way_exactly(const rbl_point *points, const uint32_t corners[4], uint32_t point) {
    if (rbl_in_sphere(points, corners, point)) {
        return RBL_ARRIVED;
    }

    // The point is outside, so if no other face has it beyond, the last one does.
    uint32_t k = 0;
    while (k < 3 && rbl_orient(points[corners[RBL_FACE_CORNERS[k][0]]].at,
                               points[corners[RBL_FACE_CORNERS[k][1]]].at,
                               points[corners[RBL_FACE_CORNERS[k][2]]].at, points[point].at) >= 0) {
        k++;
    }
    return k;
}

static double to_double(wide value) {
    const bool negative = sign_of(value) < 0;
    double sum = 0;
    for (size_t i = LIMBS; i-- > 0;) {
        sum = sum * 0x1p64 + (double)(negative ? ~value.limb[i] : value.limb[i]);
    }
    return negative ? -(sum + 1) : sum;
}

rbl_vec3 rbl_sphere_centre(const rbl_point *points, const uint32_t corners[4]) {
    offset to[3];
    for (size_t k = 0; k < 3; k++) {
        to[k] = offset_of(points[corners[k + 1]].at, points[corners[0]].at);
    }
    wide sums[3] = {0};
    for (size_t k = 0; k < 3; k++) {
        const offset a = to[k];
        const offset b = to[(k + 1) % 3];
        const offset c = to[(k + 2) % 3];
        const wide square = widen((int128)a.x * a.x + (int128)a.y * a.y + (int128)a.z * a.z);
        add_product(&sums[0], square, widen((int128)b.y * c.z - (int128)b.z * c.y));
        add_product(&sums[1], square, widen((int128)b.z * c.x - (int128)b.x * c.z));
        add_product(&sums[2], square, widen((int128)b.x * c.y - (int128)b.y * c.x));
    }
    return rbl_vec3_scale((rbl_vec3){to_double(sums[0]), to_double(sums[1]), to_double(sums[2])},
                          0.5 / to_double(determinant(to[0], to[1], to[2])));
}
