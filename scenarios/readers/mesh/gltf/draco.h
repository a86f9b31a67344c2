// A C interface to Draco's decoder of compressed meshes.
#pragma once

#include <glib.h>

G_BEGIN_DECLS

typedef struct rbl_draco_mesh rbl_draco_mesh;

// NULL if the data is damaged or is not a mesh.
rbl_draco_mesh *rbl_draco_decode(GBytes *compressed);
void rbl_draco_free(rbl_draco_mesh *mesh);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rbl_draco_mesh, rbl_draco_free)

// Returns three vertex indices for each triangle, as doubles that the caller frees.
GArray *rbl_draco_indices(const rbl_draco_mesh *mesh);

// Returns `width` doubles for each vertex, which the caller frees. Integers are not normalised.
// NULL if the mesh has no attribute of that id and width.
GArray *rbl_draco_attribute(rbl_draco_mesh *mesh, guint32 id, guint width);

const char *rbl_draco_version(void);

G_END_DECLS
