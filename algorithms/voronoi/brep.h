// An edge-based boundary representation (B-rep) of a solid, and its clipping by a plane.
//
// Each edge names the faces on its two sides, and faces have no other data. So a face may become
// concave, gain holes or fall in two at no cost. Faces become polygons again only after the last
// clip: see polygonizer.h.
#pragma once

#include "algorithms/voronoi/domain.h"

// A view that owns nothing. Faces numbered past those of the domain's solid are cap faces, one for
// each clip in turn.
typedef struct {
    const rbl_vec3 *vertices;
    const rbl_brep_edge *edges;
    uint32_t vertex_count, edge_count;
    uint32_t next_face; // the number that the next cap gets
} rbl_brep;

// Returns a view of the domain's whole solid.
rbl_brep rbl_brep_of(const rbl_domain *domain);

// Returns an edge with the same faces and part, between two other vertices.
static inline rbl_brep_edge rbl_brep_edge_between(rbl_brep_edge edge, uint32_t from, uint32_t to) {
    edge.from = from;
    edge.to = to;
    return edge;
}

// Storage for a B-rep. Zero-initialise it.
typedef struct {
    RBL_ARRAY(rbl_vec3) vertices;
    RBL_ARRAY(rbl_brep_edge) edges;
} rbl_brep_buffer;

// A point where a face's boundary leaves or enters the kept side of the plane.
typedef struct {
    uint32_t face, part, vertex;
    bool enters;
    double along, tie_break; // sort keys along the line where the face meets the plane
} rbl_brep_crossing;

// Scratch memory for clipping, in the domain's scope. Zero-initialise it with `domain` set.
typedef struct {
    const rbl_domain *domain;

    // The planes that made the caps from `first_cap` on. Earlier caps will be clipped away.
    const rbl_clip_plane *planes;
    uint32_t first_cap;

    // Coplanar edges are resolved only in a B-rep with fewer edges than this, which bounds how far
    // rounding can multiply them. Cropping to a box needs none resolved, and leaves it 0.
    size_t edge_limit;

    bool tied; // a clip has found a vertex in its plane; the caller resets it

    RBL_ARRAY(double) heights;              // each vertex's signed distance from the plane
    RBL_ARRAY(uint32_t) remap;              // twice each vertex's new index, plus 1 if it is kept
    RBL_ARRAY(uint32_t) table;              // first the crossed edges, then a hash table of faces
    RBL_ARRAY(rbl_brep_crossing) crossings; // in pairs: an exit, then an entry
    RBL_ARRAY(rbl_brep_crossing) concave;   // those of faces that cross more than twice
} rbl_brep_clipper;

// Clips `brep` to what is behind the plane. If that changes it, the result is stored in `out`,
// which must not hold the input. Either way, the clip uses up one cap number. Returns false if
// memory ran out.
bool rbl_brep_clip(rbl_brep_clipper *clipper, rbl_brep *brep, const rbl_clip_plane *plane,
                   rbl_brep_buffer *out);

// The step of rbl_brep_clip for vertices and edges in the plane. `out` must start with the edges of
// `brep` that have both ends kept, in order. This updates the coplanar ones, adds to the clipper's
// crossings, and reserves room in `out` to close them all.
bool rbl_brep_resolve_coplanar(rbl_brep_clipper *clipper, const rbl_brep *brep,
                               const rbl_clip_plane *plane, rbl_brep_buffer *out);

// After the last clip, removes the faces that are left lying back to back with a cap. A B-rep that
// is in neither buffer has no cap, and is left alone.
void rbl_brep_remove_flaps(const rbl_brep_clipper *clipper, rbl_brep *brep,
                           rbl_brep_buffer buffers[2]);

// For double buffering: returns a buffer that does not hold the B-rep.
static inline rbl_brep_buffer *rbl_brep_spare_buffer(const rbl_brep *brep,
                                                     rbl_brep_buffer buffers[2]) {
    return brep->vertices == buffers[0].vertices.items ? &buffers[1] : &buffers[0];
}

void rbl_brep_buffer_release(rbl_memory *memory, rbl_brep_buffer *buffer);
