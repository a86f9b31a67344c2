// The transforms of a glTF file's nodes, joints and instances.
#pragma once

#include "scenarios/readers/mesh/affine.h"
#include "scenarios/readers/mesh/gltf/document.h"

// Returns the transform from a node's space to its parent's.
rbl_affine rbl_gltf_node_transform(rbl_gltf *gltf, const json_t *node);

// Returns the rbl_affine from each instance's space to the node's, which the caller frees. A node
// without EXT_mesh_gpu_instancing has one instance.
GArray *rbl_gltf_instance_transforms(rbl_gltf *gltf, const json_t *node);

// Returns each node's parent, as a table from one JSON object to another that the caller frees.
GHashTable *rbl_gltf_parents(rbl_gltf *gltf);

// Returns the rbl_affine of each of a skin's joints, from the bind pose to world space with z up.
// The caller frees them. NULL on a fault.
GArray *rbl_gltf_joint_transforms(rbl_gltf *gltf, const json_t *skin_index, GHashTable *parents);
