// Makes a soup watertight: every edge is then run along as often one way as the other.
#ifndef RBL_SCENARIOS_MESH_SEAL_H
#define RBL_SCENARIOS_MESH_SEAL_H

#include "scenarios/mesh/soup.h"

// Welds seams, turns stray triangles round, and caps holes if `close_holes` allows it.
bool rbl_soup_seal(rbl_soup *soup, const char *path, bool close_holes, GError **error);

#endif
