#include "algorithms/voxel/brick.h"

RBL_INLINE uint64_t spread_x(uint64_t slice) {
    return slice | (slice & ~RBL_BRICK_LAST_COLUMN) << 1 | (slice & ~RBL_BRICK_FIRST_COLUMN) >> 1;
}

RBL_INLINE uint64_t spread_y(uint64_t slice) { return slice | slice << 8 | slice >> 8; }

// The slice and all that lies one move away, where a move may use up to `axes` axes.
RBL_INLINE uint64_t spread(uint64_t slice, int32_t axes) {
    if (axes == 0) {
        return slice;
    }
    return axes == 1 ? spread_x(slice) | spread_y(slice) : spread_y(spread_x(slice));
}

// Grows slice z of `piece` within `solid`. True if it grew.
RBL_INLINE bool grow_slice(rbl_brick *piece, const rbl_brick *solid, int32_t z, int32_t axes) {
    const uint64_t below = z > 0 ? piece->slices[z - 1] : 0;
    const uint64_t above = z + 1 < RBL_BRICK_EDGE ? piece->slices[z + 1] : 0;
    const uint64_t before = piece->slices[z];
    uint64_t settled = before;
    uint64_t grown = (before | spread(below | above, axes - 1)) & solid->slices[z];
    while (grown != settled) {
        settled = grown;
        grown = spread(grown, axes) & solid->slices[z];
    }
    piece->slices[z] = grown;
    return grown != before;
}

// Sweeps up and down until nothing grows. Most bricks are one piece, and end after one sweep.
RBL_INLINE rbl_brick take_piece(rbl_brick *rest, int32_t axes) {
    rbl_brick piece = {0};
    int32_t lowest = 0;
    while (lowest < RBL_BRICK_EDGE && rest->slices[lowest] == 0) {
        lowest++;
    }
    if (lowest == RBL_BRICK_EDGE) {
        return piece;
    }
    const uint64_t floor = rest->slices[lowest];
    for (uint64_t grown = floor & -floor; grown != piece.slices[lowest];) {
        piece.slices[lowest] = grown;
        grown = spread(grown, axes) & floor;
    }
    for (bool grew = true; grew;) {
        uint64_t left_out = floor ^ piece.slices[lowest];
        for (int32_t z = lowest + 1; z < RBL_BRICK_EDGE; z++) {
            grow_slice(&piece, rest, z, axes);
            left_out |= rest->slices[z] ^ piece.slices[z];
        }
        grew = false;
        for (int32_t z = RBL_BRICK_EDGE - 2; left_out && z >= lowest; z--) {
            grew |= grow_slice(&piece, rest, z, axes);
        }
    }
    for (size_t z = 0; z < RBL_BRICK_EDGE; z++) {
        rest->slices[z] ^= piece.slices[z];
    }
    return piece;
}

rbl_brick rbl_brick_take_piece(rbl_brick *rest, int32_t axes) {
    return axes == 1 ? take_piece(rest, 1) : take_piece(rest, axes);
}

// What a slice touches in a slice of the brick at (offset.x, offset.y). Crossing a wall uses up
// an axis; any that are left spread it along the wall.
RBL_INLINE uint64_t slice_reach(uint64_t slice, rbl_int3 offset, int32_t axes) {
    if (offset.x != 0) {
        slice = offset.x > 0 ? (slice & RBL_BRICK_LAST_COLUMN) >> 7
                             : (slice & RBL_BRICK_FIRST_COLUMN) << 7;
        axes--;
    }
    if (offset.y != 0) {
        slice = offset.y > 0 ? slice >> 56 : slice << 56;
        axes--;
    }
    if (axes <= 0) {
        return axes == 0 ? slice : 0;
    }
    if (offset.x == 0) {
        return offset.y == 0 ? spread(slice, axes) : spread_x(slice);
    }
    return offset.y == 0 ? spread_y(slice) : slice;
}

RBL_INLINE rbl_brick reach(const rbl_brick *from, rbl_int3 offset, int32_t axes) {
    rbl_brick reached = {0};
    if (offset.z != 0) {
        const size_t leaving = offset.z > 0 ? RBL_BRICK_EDGE - 1 : 0;
        reached.slices[RBL_BRICK_EDGE - 1 - leaving] =
            slice_reach(from->slices[leaving], offset, axes - 1);
        return reached;
    }
    for (size_t z = 0; z < RBL_BRICK_EDGE; z++) {
        reached.slices[z] = slice_reach(from->slices[z], offset, axes);
    }
    for (size_t z = 1; axes > 1 && z < RBL_BRICK_EDGE; z++) {
        reached.slices[z] |= slice_reach(from->slices[z - 1], offset, axes - 1);
        reached.slices[z - 1] |= slice_reach(from->slices[z], offset, axes - 1);
    }
    return reached;
}

rbl_brick rbl_brick_reach(const rbl_brick *from, rbl_int3 offset, int32_t axes) {
    return axes == 1 ? reach(from, offset, 1) : reach(from, offset, axes);
}
