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
    GArray *contacts; // of rbl_vec3: some points where one shell's edge meets another's triangle
} rbl_crossings;

// Where an edge pierces a triangle. Touching does not count.
rbl_crossings rbl_find_crossings(const rbl_probe *probe);
bool rbl_shells_cross(const rbl_crossings *crossings, uint32_t a, uint32_t b);
void rbl_crossings_clear(rbl_crossings *crossings);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(rbl_crossings, rbl_crossings_clear)

// A point just behind a triangle if `side` is 1, just in front if -1, and on it if 0.
rbl_vec3 rbl_point_behind(const rbl_mesh *mesh, rbl_face face, double side);

// These take the finished mesh, and see nothing thinner than a millionth of its size.

// Finds a point that two solids hold, beside a contact or behind a face.
bool rbl_find_overlap(const rbl_probe *probe, const rbl_crossings *crossings, rbl_vec3 *where);

// Finds a face that has no solid behind it.
bool rbl_find_membrane(const rbl_probe *probe, rbl_vec3 *where);

#endif
