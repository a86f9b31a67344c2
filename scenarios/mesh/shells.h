// Decides which closed surfaces of a mesh are solids and which are cavities.
#ifndef RBL_SCENARIOS_MESH_SHELLS_H
#define RBL_SCENARIOS_MESH_SHELLS_H

#include "scenarios/mesh/model.h"

// The soup is watertight and unpinched. A shell that lies within a solid and faces the other way
// is its cavity. Every other is a solid and a part of its own, and is turned outward if need be.
rbl_model *rbl_sort_shells(rbl_soup *soup, const char *path, GError **error);

#endif
