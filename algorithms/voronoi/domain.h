// The library's private functions on rbl_domain, which plugin.h defines.
#pragma once

#include "algorithms/voronoi/plugin.h"

// An edge of a solid, with the faces on its left and right as seen from outside.
typedef struct rbl_brep_edge {
    uint32_t from, to, left, right, part;
} rbl_brep_edge;

// Scales a vector's component along the unit vector `direction`.
static inline rbl_vec3 rbl_stretch_along(rbl_vec3 vector, rbl_vec3 direction, double factor) {
    const double along = rbl_vec3_dot(vector, direction);
    return rbl_vec3_mul_add(rbl_vec3_mul_add(vector, direction, -along), direction, along * factor);
}

// Divides a vector's component along the grain by the stretch.
static inline rbl_vec3 rbl_remove_grain(const rbl_domain_frame *frame, rbl_vec3 vector) {
    return frame->stretch == 1 ? vector
                               : rbl_stretch_along(vector, frame->grain, 1 / frame->stretch);
}

static inline rbl_vec3 rbl_world_to_domain(const rbl_domain_frame *frame, rbl_vec3 point) {
    return rbl_remove_grain(frame, rbl_vec3_sub(point, frame->origin));
}

// The signed distance, which is positive in front of the plane.
static inline double rbl_clip_plane_distance(const rbl_clip_plane *plane, rbl_vec3 point) {
    return rbl_vec3_dot(plane->normal, rbl_vec3_sub(point, plane->point));
}

// Sides 2a and 2a + 1 of a box are its low and high faces along axis a.
static inline rbl_clip_plane rbl_box_side_plane(rbl_box box, uint32_t side) {
    return (rbl_clip_plane){.normal = rbl_vec3_scale(rbl_vec3_axis(side / 2), side % 2 ? 1 : -1),
                            .point = side % 2 ? box.high : box.low,
                            .across = RBL_OUTSIDE};
}

// Whether every corner of a face is within `epsilon` of the plane.
bool rbl_face_lies_in_plane(const rbl_clip_plane *plane, const rbl_mesh *mesh, rbl_face face,
                            double epsilon);

// Returns the tag of the solid's surface where a fragment's face lies in it. The fragment is in
// world coordinates.
int32_t rbl_surface_tag_at(const rbl_domain *domain, const rbl_mesh *fragment, rbl_face face);

// Returns the number of threads to use. On few sites they cost more than they save.
static inline int32_t rbl_domain_threads(const rbl_domain *domain, size_t sites) {
    return sites < 96 ? 1 : domain->context.threads;
}

// Returns the number of sites that a thread takes at a time.
static inline uint32_t rbl_sites_per_batch(uint32_t sites) {
    return sites < 512 ? 8 : sites < 32768 ? sites / 64 : 512;
}

// These validate and preprocess a solid alone, or a whole fracture. They reuse the domain's memory,
// and keep no pointer to their arguments.
rbl_status rbl_domain_set_solid(rbl_domain *domain, const rbl_solid *solid, rbl_grain grain);
rbl_status rbl_domain_set(rbl_domain *domain, const rbl_fracture *fracture);

// The steps of rbl_domain_set_solid, with `parts` as in rbl_solid. The first sets `edges`, and
// returns RBL_INVALID if the mesh is open. The second sets `convex`, `container` and `planes`.
rbl_status rbl_domain_find_edges(rbl_domain *domain, const uint32_t *parts);
rbl_status rbl_domain_find_planes(rbl_domain *domain, const uint32_t *parts);
