// Removes flaps: sheets of zero thickness between a face of the solid and a cap.
//
// A face that a plane only grazes is kept, if one of its vertices is clearly behind that plane. A
// later clip may remove that vertex, and leave a rest that lies in the plane, back to back with the
// cap. That rest is made a part of the cap. It runs the other way round, so the two cancel.
#include "algorithms/voronoi/brep.h"

static bool is_flap(const rbl_brep_clipper *clipper, const rbl_brep *brep, uint32_t face,
                    uint32_t cap) {
    const rbl_mesh solid = rbl_mesh_view(&clipper->domain->solid);
    if (face >= solid.face_count || cap < clipper->first_cap) {
        return false;
    }
    const rbl_clip_plane *plane = &clipper->planes[cap - clipper->first_cap];
    const rbl_vec3 normal = rbl_vec3_unit(rbl_face_area(&solid, solid.faces[face]));
    bool flat = rbl_vec3_dot(normal, plane->normal) < -0.999999;
    for (uint32_t i = 0; flat && i < brep->edge_count; i++) {
        const rbl_brep_edge edge = brep->edges[i];
        if (edge.left == face || edge.right == face) {
            const rbl_vec3 at = brep->vertices[edge.left == face ? edge.from : edge.to];
            flat = fabs(rbl_clip_plane_distance(plane, at)) <= clipper->domain->tolerance;
        }
    }
    return flat;
}

// Gives a face's edges to the cap, and drops those that then have the cap on both sides.
static void merge_into_cap(rbl_brep_buffer *buffer, uint32_t face, uint32_t cap) {
    size_t kept = 0;
    for (size_t i = 0; i < buffer->edges.count; i++) {
        rbl_brep_edge edge = buffer->edges.items[i];
        edge.left = edge.left == face ? cap : edge.left;
        edge.right = edge.right == face ? cap : edge.right;
        if (edge.left != cap || edge.right != cap) {
            buffer->edges.items[kept++] = edge;
        }
    }
    buffer->edges.count = kept;
}

void rbl_brep_remove_flaps(const rbl_brep_clipper *clipper, rbl_brep *brep,
                           rbl_brep_buffer buffers[2]) {
    rbl_brep_buffer *buffer = &buffers[brep->edges == buffers[0].edges.items ? 0 : 1];
    for (uint32_t i = 0; brep->edges == buffer->edges.items && i < brep->edge_count;) {
        const rbl_brep_edge edge = brep->edges[i++];
        const uint32_t face = edge.left < edge.right ? edge.left : edge.right;
        const uint32_t cap = edge.left < edge.right ? edge.right : edge.left;
        if (is_flap(clipper, brep, face, cap)) {
            merge_into_cap(buffer, face, cap);
            brep->edge_count = (uint32_t)buffer->edges.count;
            i = 0; // the faces beyond it now border on the cap
        }
    }
}
