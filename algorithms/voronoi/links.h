// Builds the fragments' adjacency graph. Each link is measured from one side only, so the graph is
// symmetric by construction.
#pragma once

#include "algorithms/voronoi/collector.h"

// Fills `out` with the collector's fragments and their links. Returns false if memory ran out.
bool rbl_list_and_link(const rbl_collector *collector, rbl_fragments *out);

// Whether a site has one fragment, whose faces surely match those of its neighbours.
static inline bool rbl_site_is_simple(const rbl_site_tally *tally) {
    return tally->count == 1 && !tally->tied;
}

// Adds the links between sites of which at least one is not simple, and sorts all links.
// Returns false if memory ran out.
bool rbl_link_split_cells(const rbl_collector *collector, rbl_fragments *out);

// Returns the unit normal of the bisector between two sites, in the world.
static inline rbl_vec3 rbl_link_normal(const rbl_collector *collector, uint32_t from, uint32_t to) {
    const rbl_vec3 offset = rbl_vec3_sub(collector->sites[to], collector->sites[from]);
    return rbl_vec3_unit(rbl_remove_grain(&collector->domain->frame, offset));
}

// A contact with less area than this is a point, and makes no link.
static inline double rbl_min_link_area(const rbl_collector *collector) {
    return 16 * collector->domain->tolerance * collector->domain->tolerance;
}

// The area and first moment of coplanar faces. The moment is taken about a reference point nearby,
// to limit cancellation, and is six times the true one.
typedef struct {
    rbl_vec3 normal, reference, moment;
    double twice_area;
    double unsigned_sum; // twice the area, with every triangle counted as positive
} rbl_contact_sum;

static inline void rbl_contact_sum_add(rbl_contact_sum *sum, const rbl_mesh *mesh, rbl_face face) {
    const rbl_vec3 apex = rbl_mesh_corner(mesh, face, 0);
    rbl_vec3 b = rbl_vec3_sub(rbl_mesh_corner(mesh, face, 1), apex);
    rbl_vec3 moment = {0};
    double twice_area = 0;
    for (uint32_t k = 2; k < face.count; k++) {
        const rbl_vec3 c = rbl_vec3_sub(rbl_mesh_corner(mesh, face, k), apex);
        const double weight = rbl_vec3_dot(sum->normal, rbl_vec3_cross(b, c));
        moment = rbl_vec3_mul_add(moment, rbl_vec3_add(b, c), weight);
        twice_area += weight;
        sum->unsigned_sum += fabs(weight);
        b = c;
    }
    moment = rbl_vec3_mul_add(moment, rbl_vec3_sub(apex, sum->reference), 3 * twice_area);
    sum->moment = rbl_vec3_add(sum->moment, moment);
    sum->twice_area += twice_area;
}

// If the area is only rounding error, dividing by it could give any point at all. The reference
// point is returned instead.
static inline rbl_vec3 rbl_contact_centroid(const rbl_contact_sum *sum) {
    const bool reliable = fabs(sum->twice_area) > 1e-6 * sum->unsigned_sum;
    return rbl_vec3_mul_add(sum->reference, sum->moment, reliable ? 1 / (3 * sum->twice_area) : 0);
}
