// The two questions of a Delaunay triangulation, answered exactly.
//
// Coordinates are whole numbers of at most 2⁶⁰, held in doubles. Each determinant is first worked
// out in doubles. Only if it is smaller than its rounding could be is it done again in integers.
#ifndef RBL_VORONOI_PREDICATES_H
#define RBL_VORONOI_PREDICATES_H

#include "algorithms/core/context.h"
#include "algorithms/core/vec3.h"

enum { RBL_PREDICATE_BITS = 60 };

int32_t rbl_orient_exactly(rbl_vec3 a, rbl_vec3 b, rbl_vec3 c, rbl_vec3 d);

// A tie is broken as if each point were lifted a little, later ones by far more than earlier.
bool rbl_in_sphere_exactly(const rbl_vec3 *points, const uint32_t corners[4], uint32_t point);

// The sign of the determinant of a - d, b - d and c - d.
RBL_INLINE int32_t rbl_orient(rbl_vec3 a, rbl_vec3 b, rbl_vec3 c, rbl_vec3 d) {
    const rbl_vec3 u = rbl_vec3_sub(a, d);
    const rbl_vec3 v = rbl_vec3_sub(b, d);
    const rbl_vec3 w = rbl_vec3_sub(c, d);
    const double value = rbl_vec3_dot(u, rbl_vec3_cross(v, w));

    // Eight roundings, of products that add up to less than 1.2 |u||v||w|, give 1.1e-15 of that.
    const double doubt = 1e-29 * rbl_vec3_dot(u, u) * rbl_vec3_dot(v, v) * rbl_vec3_dot(w, w);
    if (__builtin_expect(value * value > doubt, 1)) {
        return value > 0 ? 1 : -1;
    }
    return rbl_orient_exactly(a, b, c, d);
}

// Whether a point is within the sphere through four others, whose rbl_orient is positive.
RBL_INLINE bool rbl_in_sphere(const rbl_vec3 *points, const uint32_t corners[4], uint32_t point) {
    const rbl_vec3 a = rbl_vec3_sub(points[corners[0]], points[point]);
    const rbl_vec3 b = rbl_vec3_sub(points[corners[1]], points[point]);
    const rbl_vec3 c = rbl_vec3_sub(points[corners[2]], points[point]);
    const rbl_vec3 d = rbl_vec3_sub(points[corners[3]], points[point]);
    const double ab = a.x * b.y - b.x * a.y;
    const double bc = b.x * c.y - c.x * b.y;
    const double cd = c.x * d.y - d.x * c.y;
    const double da = d.x * a.y - a.x * d.y;
    const double ac = a.x * c.y - c.x * a.y;
    const double bd = b.x * d.y - d.x * b.y;
    const double aa = rbl_vec3_dot(a, a);
    const double bb = rbl_vec3_dot(b, b);
    const double cc = rbl_vec3_dot(c, c);
    const double dd = rbl_vec3_dot(d, d);
    const double value =
        (dd * (a.z * bc - b.z * ac + c.z * ab) - cc * (d.z * ab + a.z * bd + b.z * da)) +
        (bb * (c.z * da + d.z * ac + a.z * cd) - aa * (b.z * cd - c.z * bd + d.z * bc));

    // Sixteen roundings, of four terms that are each less than 1.2 |a||b||c||d| times the longest
    // of those, give 8.6e-15 of that.
    const double doubt = 4e-28 * (aa * bb) * (cc * dd) * rbl_max(rbl_max(aa, bb), rbl_max(cc, dd));
    if (__builtin_expect(value * value > doubt, 1)) {
        return value > 0;
    }
    return rbl_in_sphere_exactly(points, corners, point);
}

#endif
