#include "algorithms/voxel/footprint.h"

// Exact below 2^52, which the limits on hits keep every argument under.
static int64_t floor_sqrt(int64_t value) { return (int64_t)sqrt((double)value); }

static int64_t floor_divide(int64_t value, int64_t positive) {
    return value / positive - (value % positive < 0);
}

// How far a disc reaches along an axis, given that axis's share of its unit normal.
static int32_t disc_reach(const rbl_voxel_hit *hit, double share) {
    const double reach =
        hit->radius * sqrt(fmax(0, 1 - share * share)) + 0.5 * hit->thickness * fabs(share);
    return rbl_min_i32(hit->radius, (int32_t)(reach + 0.01));
}

rbl_voxel_box rbl_voxel_box_widen(rbl_voxel_box box, int32_t margin, rbl_int3 world_size) {
    return (rbl_voxel_box){
        {rbl_max_i32(box.low.x - margin, 0), rbl_max_i32(box.low.y - margin, 0),
         rbl_max_i32(box.low.z - margin, 0)},
        {rbl_min_i32(box.high.x + margin, world_size.x),
         rbl_min_i32(box.high.y + margin, world_size.y),
         rbl_min_i32(box.high.z + margin, world_size.z)},
    };
}

rbl_footprint rbl_footprint_of(const rbl_voxel_hit *hit, rbl_int3 world_size) {
    rbl_footprint footprint = {.hit = *hit};
    rbl_int3 reach = {hit->radius, hit->radius, hit->radius};
    if (hit->kind == RBL_HIT_CUT) {
        const rbl_int3 n = hit->normal;
        const int64_t norm2 = n.x * n.x + n.y * n.y + n.z * n.z;
        const int64_t width2 = norm2 * hit->thickness * hit->thickness;
        footprint.lowest = -(floor_sqrt(width2) / 2);
        footprint.highest = floor_sqrt(width2 - 1) / 2;
        const double norm = sqrt((double)norm2);
        reach = (rbl_int3){disc_reach(hit, n.x / norm), disc_reach(hit, n.y / norm),
                           disc_reach(hit, n.z / norm)};
    }
    const rbl_int3 c = hit->centre;
    const rbl_voxel_box box = {{c.x - reach.x, c.y - reach.y, c.z - reach.z},
                               {c.x + reach.x + 1, c.y + reach.y + 1, c.z + reach.z + 1}};
    footprint.box = rbl_voxel_box_widen(box, 0, world_size);
    return footprint;
}

rbl_span rbl_footprint_row(const rbl_footprint *footprint, int32_t y, int32_t z) {
    const rbl_voxel_hit *hit = &footprint->hit;
    const int64_t dy = y - hit->centre.y;
    const int64_t dz = z - hit->centre.z;
    const int64_t room = (int64_t)hit->radius * hit->radius - dy * dy - dz * dz;
    if (room < 0) {
        return (rbl_span){0, 0};
    }
    int64_t last = floor_sqrt(room);
    int64_t first = -last;

    // Solve low <= slope * dx <= high, with the slope made positive.
    if (hit->kind == RBL_HIT_CUT) {
        const int64_t rest = hit->normal.y * dy + hit->normal.z * dz;
        const bool flip = hit->normal.x < 0;
        const int64_t slope = flip ? -hit->normal.x : hit->normal.x;
        const int64_t low = flip ? rest - footprint->highest : footprint->lowest - rest;
        const int64_t high = flip ? rest - footprint->lowest : footprint->highest - rest;
        if (slope * last < low || slope * first > high) {
            return (rbl_span){0, 0};
        }
        if (slope * first < low) {
            first = -floor_divide(-low, slope);
        }
        if (slope * last > high) {
            last = floor_divide(high, slope);
        }
    }
    return (rbl_span){rbl_max_i32(hit->centre.x + (int32_t)first, footprint->box.low.x),
                      rbl_min_i32(hit->centre.x + (int32_t)last + 1, footprint->box.high.x)};
}
