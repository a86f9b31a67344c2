// An FBX file states its own unit and axes, which assimp passes on as the scene's metadata.
#pragma once

#include "scenarios/readers/mesh/affine.h"

struct aiMetadata;

// Finds the transform from the file's coordinates to metres with z up. `settings` may be NULL.
// Returns NULL, or a message that the caller frees.
char *rbl_fbx_root_transform(const struct aiMetadata *settings, rbl_affine *transform);
