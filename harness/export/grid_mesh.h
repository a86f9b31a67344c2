// A part of an animation, with its vertices rounded to a grid and its needless faces removed.
#pragma once

#include "harness/export/animation.h"

// The spacing is a power of two, so that whole coordinates stay exact.
typedef struct {
    rbl_vec3 origin;
    double spacing;
} rbl_grid;

// Returns a grid with between 4,096 and 8,192 cells along the longest side of the box.
rbl_grid rbl_grid_for(rbl_box box);

// Rounds an offset to a number of cells, within the range of 16 bits.
rbl_int3 rbl_grid_cells(const rbl_grid *grid, rbl_vec3 offset);

// Its vertices are in the order in which the triangles first use them.
typedef struct {
    GArray *vertices; // of rbl_int3, for each of the part's shapes in turn
    GArray *indices;  // of uint32_t: three for each triangle
    GArray *paints;   // of uint32_t: one for each triangle
} rbl_grid_mesh;

// Welds equal vertices, drops faces that are pressed against each other or have no area left, and
// merges rectangles. `lifetimes` has a number for each paint, which is equal for paints that are
// seen in the same steps.
rbl_grid_mesh rbl_grid_mesh_of(const rbl_animation *animation, const rbl_animated_part *part,
                               const rbl_grid *grid, const uint64_t *lifetimes);
void rbl_grid_mesh_clear(rbl_grid_mesh *mesh);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(rbl_grid_mesh, rbl_grid_mesh_clear)

static inline uint64_t rbl_grid_point_key(rbl_int3 point) {
    return (uint64_t)(uint16_t)point.x << 32 | (uint64_t)(uint16_t)point.y << 16 |
           (uint16_t)point.z;
}
