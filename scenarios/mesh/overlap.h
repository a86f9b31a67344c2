// Finds where the closed surfaces of a triangle mesh run into each other, or into themselves.
#ifndef RBL_SCENARIOS_MESH_OVERLAP_H
#define RBL_SCENARIOS_MESH_OVERLAP_H

#include "scenarios/mesh/probe.h"

typedef struct {
    uint32_t a, b; // shells; they may be the same
    rbl_vec3 at;
} rbl_shell_crossing;

typedef struct {
    GArray *pairs; // of rbl_shell_crossing, one for each pair
    GHashTable *known;
} rbl_crossings;

// Where an edge pierces a triangle. Touching does not count.
rbl_crossings rbl_find_crossings(const rbl_probe *probe);
bool rbl_shells_cross(const rbl_crossings *crossings, uint32_t a, uint32_t b);
void rbl_crossings_clear(rbl_crossings *crossings);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(rbl_crossings, rbl_crossings_clear)

// A point just behind a triangle, or with a `side` of -1 just in front of it.
rbl_vec3 rbl_point_behind(const rbl_mesh *mesh, rbl_face face, double side);

// Finds a point behind a face that two solids hold. That catches those that overlap with no edge
// through a face: one within another, or two that are flush.
bool rbl_find_buried_face(const rbl_mesh *mesh, rbl_vec3 *where);

#endif
