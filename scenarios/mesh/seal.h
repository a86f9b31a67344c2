// Makes a soup watertight: every edge is then run along as often one way as the other.
#ifndef RBL_SCENARIOS_MESH_SEAL_H
#define RBL_SCENARIOS_MESH_SEAL_H

#include "scenarios/mesh/soup.h"

// For triangles that each have their own three vertices, in order, as in STL: starts a new object
// wherever those so far are closed. Welding then keeps solids that touch apart.
void rbl_soup_find_objects(rbl_soup *soup);

// Welds seams, turns stray triangles round, and caps holes if `close_holes` allows it.
bool rbl_soup_seal(rbl_soup *soup, const char *path, bool close_holes, GError **error);

#endif
