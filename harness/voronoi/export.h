// Fragments in the formats of other programs.
#ifndef RBL_HARNESS_VORONOI_EXPORT_H
#define RBL_HARNESS_VORONOI_EXPORT_H

#include "harness/voronoi/snapshot.h"

extern const char *const RBL_VORONOI_EXPORT_FORMATS[];

bool rbl_voronoi_export(const rbl_moment *moment, const char *format, GArray *files);

// "fragment_0007", or "solid" for the solid as given.
char *rbl_piece_name(const GArray *pieces, guint index);

// One node for each piece, at its centre of mass. `binary` chooses .glb over .gltf.
GBytes *rbl_gltf_encode(const GArray *pieces, bool binary);

#endif
