// Axis-aligned boxes.
#ifndef RBL_CORE_BOX_H
#define RBL_CORE_BOX_H

#include "algorithms/core/vec3.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    rbl_vec3 low, high;
} rbl_box;

#define RBL_EMPTY_BOX ((rbl_box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

static inline rbl_box rbl_box_join(rbl_box a, rbl_box b) {
    return (rbl_box){
        {rbl_min(a.low.x, b.low.x), rbl_min(a.low.y, b.low.y), rbl_min(a.low.z, b.low.z)},
        {rbl_max(a.high.x, b.high.x), rbl_max(a.high.y, b.high.y), rbl_max(a.high.z, b.high.z)}};
}

static inline rbl_box rbl_box_with(rbl_box box, rbl_vec3 point) {
    return rbl_box_join(box, (rbl_box){point, point});
}

static inline rbl_box rbl_box_around(const rbl_vec3 *points, size_t count) {
    rbl_box box = RBL_EMPTY_BOX;
    for (size_t i = 0; i < count; i++) {
        box = rbl_box_with(box, points[i]);
    }
    return box;
}

static inline rbl_box rbl_box_widen(rbl_box box, double margin) {
    const rbl_vec3 all = {margin, margin, margin};
    return (rbl_box){rbl_vec3_sub(box.low, all), rbl_vec3_add(box.high, all)};
}

static inline rbl_box rbl_box_move(rbl_box box, rbl_vec3 by) {
    return (rbl_box){rbl_vec3_add(box.low, by), rbl_vec3_add(box.high, by)};
}

static inline rbl_vec3 rbl_box_size(rbl_box box) { return rbl_vec3_sub(box.high, box.low); }
static inline double rbl_box_diagonal(rbl_box box) { return rbl_vec3_length(rbl_box_size(box)); }

static inline double rbl_box_volume(rbl_box box) {
    const rbl_vec3 size = rbl_box_size(box);
    return size.x * size.y * size.z;
}

static inline rbl_vec3 rbl_box_centre(rbl_box box) {
    return rbl_vec3_scale(rbl_vec3_add(box.low, box.high), 0.5);
}

// The largest magnitude of any coordinate.
static inline double rbl_box_reach(rbl_box box) {
    return rbl_max(rbl_vec3_reach(box.low), rbl_vec3_reach(box.high));
}

// Bits 0, 1 and 2 of `index` choose the high x, y and z.
static inline rbl_vec3 rbl_box_corner(rbl_box box, uint32_t index) {
    return (rbl_vec3){index & 1 ? box.high.x : box.low.x, index & 2 ? box.high.y : box.low.y,
                      index & 4 ? box.high.z : box.low.z};
}

static inline uint32_t rbl_box_longest_axis(rbl_box box) {
    const rbl_vec3 size = rbl_box_size(box);
    return size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
}

// The point of the box that is nearest to `point`.
static inline rbl_vec3 rbl_box_clamp(rbl_box box, rbl_vec3 point) {
    return (rbl_vec3){rbl_min(rbl_max(point.x, box.low.x), box.high.x),
                      rbl_min(rbl_max(point.y, box.low.y), box.high.y),
                      rbl_min(rbl_max(point.z, box.low.z), box.high.z)};
}

static inline double rbl_box_gap_squared(rbl_box box, rbl_vec3 point) {
    return rbl_vec3_gap_squared(rbl_box_clamp(box, point), point);
}

// Touching counts.
static inline bool rbl_boxes_meet(rbl_box a, rbl_box b) {
    return a.low.x <= b.high.x && b.low.x <= a.high.x && a.low.y <= b.high.y &&
           b.low.y <= a.high.y && a.low.z <= b.high.z && b.low.z <= a.high.z;
}

static inline bool rbl_box_holds(rbl_box box, rbl_vec3 point) {
    return rbl_boxes_meet(box, (rbl_box){point, point});
}

#endif
