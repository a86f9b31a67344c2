// Parts the surfaces of a watertight soup where they only touch.
#ifndef RBL_SCENARIOS_MESH_UNPINCH_H
#define RBL_SCENARIOS_MESH_UNPINCH_H

#include "scenarios/mesh/soup.h"

// Afterwards each vertex has one fan of triangles round it, and none is unused.
void rbl_soup_unpinch(rbl_soup *soup);

#endif
