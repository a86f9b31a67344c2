// Turns a wire's faces back into convex polygons.
#ifndef RBL_VORONOI_WIRE_FACES_H
#define RBL_VORONOI_WIRE_FACES_H

#include "algorithms/core/triangulate.h"
#include "algorithms/voronoi/wire.h"

// One closed run of a cap's edges.
typedef struct {
    uint32_t face, part;
    uint32_t first, count; // in `cap_corners`
    uint32_t outline;      // the `first` of the loop that it is a hole in, or its own
    double area;           // negative for a hole
} rbl_cap_loop;

// Zero-initialise it with `domain`, and the memory of `faces` and `triangulator`, set.
typedef struct {
    const rbl_domain *domain;

    // The result. Corners index the wire's vertices; those that an edge of no length joins are one.
    rbl_mesh_buffer faces;

    // Scratch.
    rbl_triangulator triangulator;
    rbl_box_tree outlines;
    RBL_ARRAY(uint32_t) merged, table, cap_corners;
    RBL_ARRAY(uint8_t) walked;
    RBL_ARRAY(rbl_cap_loop) caps;
    RBL_ARRAY(rbl_loop) loops;
} rbl_wire_facer;

// The wire's last `wall_count` caps are from `walls`. False if memory ran out.
bool rbl_wire_make_faces(rbl_wire_facer *facer, const rbl_wire *wire, const rbl_wall *walls,
                         uint32_t wall_count);

void rbl_wire_facer_release(rbl_wire_facer *facer);

#endif
