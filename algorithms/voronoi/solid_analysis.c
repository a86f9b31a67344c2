// Analyses the domain's solid: pairs its half-edges into edges, and finds its planes if it is
// convex.
#include "algorithms/core/sort.h"
#include "algorithms/voronoi/domain.h"

#include <string.h>

// A convex solid with more planes than this is treated as a general mesh.
enum { MAX_PLANES = 1024 };

// Edges -------------------------------------------------------------------------------------------

// Half-edges are bucketed by their lower vertex. Each is packed into one sort key, which holds,
// from the top bit down: its higher vertex, whether it runs toward the lower vertex, and its face.
static uint64_t pack_half_edge(uint32_t from, uint32_t to, uint32_t face) {
    return (uint64_t)(from < to ? to : from) << 32 | (uint64_t)(from > to) << 31 | face;
}

// Most vertices have few edges, so insertion sort is the usual path.
static void sort_half_edges(uint64_t *halves, uint32_t count) {
    if (count > 32) {
        rbl_sort_keys(halves, count);
        return;
    }
    for (uint32_t i = 1; i < count; i++) {
        const uint64_t half = halves[i];
        uint32_t k = i;
        for (; k > 0 && halves[k - 1] > half; k--) {
            halves[k] = halves[k - 1];
        }
        halves[k] = half;
    }
}

// One pass of a counting sort. With `halves` NULL it only counts, in `next[vertex + 1]`.
static void bucket_half_edges(const rbl_mesh *mesh, uint32_t *next, uint64_t *halves) {
    for (uint32_t f = 0; f < mesh->face_count; f++) {
        const uint32_t *corners = mesh->corners + mesh->faces[f].first;
        uint32_t from = corners[mesh->faces[f].count - 1];
        for (uint32_t k = 0; k < mesh->faces[f].count; from = corners[k++]) {
            const uint32_t lower = from < corners[k] ? from : corners[k];
            if (halves) {
                halves[next[lower]++] = pack_half_edge(from, corners[k], f);
            } else {
                next[lower + 1]++;
            }
        }
    }
}

// Returns the pseudo-angle about an edge, through the solid, from a face that runs along the edge
// to one that runs back.
static double dihedral_angle(const rbl_mesh *mesh, rbl_vec3 along, uint64_t forward,
                             uint64_t backward) {
    const rbl_vec3 a = rbl_face_area(mesh, mesh->faces[(uint32_t)forward]);
    const rbl_vec3 b = rbl_face_area(mesh, mesh->faces[(uint32_t)backward & INT32_MAX]);
    return rbl_pseudo_angle(-rbl_vec3_dot(a, b),
                            rbl_vec3_dot(rbl_vec3_cross(a, b), rbl_vec3_unit(along)));
}

// At a non-manifold edge, the solid touches itself. This orders the backward half-edges so that
// each forward one is paired with the face that bounds the same wedge of material.
static void pair_non_manifold(const rbl_mesh *mesh, rbl_vec3 along, uint64_t *halves,
                              uint32_t pairs) {
    enum { MAX_PAIRS = 64 };
    for (uint32_t i = 0; i + 1 < pairs && pairs <= MAX_PAIRS; i++) {
        for (uint32_t k = i + 1; k < pairs; k++) {
            const uint64_t held = halves[pairs + i];
            if (dihedral_angle(mesh, along, halves[i], halves[pairs + k]) <
                dihedral_angle(mesh, along, halves[i], held)) {
                halves[pairs + i] = halves[pairs + k];
                halves[pairs + k] = held;
            }
        }
    }
}

// Makes edges from the sorted half-edges of one vertex. Returns false if some have no opposite, or
// if an edge joins two parts.
static bool pair_half_edges(rbl_domain *domain, uint32_t lower, uint64_t *halves, uint32_t count,
                            const uint32_t *parts) {
    for (uint32_t begin = 0, end = 0; begin < count; begin = end) {
        const uint32_t higher = (uint32_t)(halves[begin] >> 32);
        uint32_t backward = 0;
        for (; end < count && halves[end] >> 32 == higher; end++) {
            backward += (uint32_t)halves[end] >> 31;
        }
        if (2 * backward != end - begin || (parts && parts[lower] != parts[higher])) {
            return false;
        }
        if (backward > 1) {
            const rbl_mesh mesh = rbl_mesh_view(&domain->solid);
            pair_non_manifold(&mesh, rbl_vec3_sub(mesh.vertices[higher], mesh.vertices[lower]),
                              halves + begin, backward);
        }
        for (uint32_t k = begin; k < begin + backward; k++) {
            domain->edges.items[domain->edges.count++] =
                (rbl_brep_edge){.from = lower,
                                .to = higher,
                                .left = (uint32_t)halves[k],
                                .right = (uint32_t)halves[k + backward] & INT32_MAX,
                                .part = parts ? parts[lower] : 0};
        }
    }
    return true;
}

rbl_status rbl_domain_find_edges(rbl_domain *domain, const uint32_t *parts) {
    rbl_memory *memory = domain->context.memory;
    const rbl_mesh mesh = rbl_mesh_view(&domain->solid);
    uint64_t *halves = RBL_NEW(memory, uint64_t, mesh.corner_count);
    if (!halves || !RBL_RESERVE(memory, domain->scratch, (size_t)mesh.vertex_count + 1) ||
        !RBL_RESERVE(memory, domain->edges, mesh.corner_count / 2)) {
        rbl_free(memory, halves);
        return RBL_OUT_OF_MEMORY;
    }
    uint32_t *next = domain->scratch.items;
    memset(next, 0, ((size_t)mesh.vertex_count + 1) * sizeof *next);
    bucket_half_edges(&mesh, next, NULL);
    for (uint32_t v = 0; v < mesh.vertex_count; v++) {
        next[v + 1] += next[v];
    }
    bucket_half_edges(&mesh, next, halves);

    bool closed = true;
    domain->edges.count = 0;
    for (uint32_t v = 0, begin = 0; closed && v < mesh.vertex_count; begin = next[v++]) {
        sort_half_edges(halves + begin, next[v] - begin);
        closed = pair_half_edges(domain, v, halves + begin, next[v] - begin, parts);
    }
    rbl_free(memory, halves);
    return closed ? RBL_OK : RBL_INVALID;
}

// Planes ------------------------------------------------------------------------------------------

bool rbl_face_lies_in_plane(const rbl_clip_plane *plane, const rbl_mesh *mesh, rbl_face face,
                            double epsilon) {
    bool flat = true;
    for (uint32_t k = 0; flat && k < face.count; k++) {
        flat = fabs(rbl_clip_plane_distance(plane, rbl_mesh_corner(mesh, face, k))) <= epsilon;
    }
    return flat;
}

// Clipping by planes finds the edge between two of them only to within tolerance / angle. Where
// they have different tags and almost coincide, that would move area from one tag to the other. The
// general path has no such error, since it keeps the solid's own edges.
static bool blurs_tags(const rbl_domain *domain, const rbl_clip_plane *plane) {
    const double least_angle = 1e-4;
    for (size_t i = 0; i < domain->planes.count; i++) {
        const rbl_clip_plane *known = &domain->planes.items[i];
        if (known->across != plane->across &&
            rbl_vec3_distance_squared(known->normal, plane->normal) < least_angle * least_angle) {
            return true;
        }
    }
    return false;
}

// Adds the face's plane, unless it is known. Returns false if the face shows that the solid is not
// an intersection of half-spaces with one tag each.
static bool add_plane(rbl_domain *domain, const rbl_mesh *mesh, rbl_face face, double epsilon) {
    const rbl_vec3 area = rbl_face_area(mesh, face);
    if (rbl_vec3_length(area) <=
        domain->tolerance * rbl_box_diagonal(rbl_face_bounds(mesh, face))) {
        return true; // a degenerate face has no plane
    }
    for (size_t i = domain->planes.count; i-- > 0;) {
        const rbl_clip_plane *known = &domain->planes.items[i];
        if (rbl_face_lies_in_plane(known, mesh, face, epsilon) &&
            rbl_vec3_dot(known->normal, area) > 0) {
            return known->across == face.across;
        }
    }
    const rbl_clip_plane plane = {.normal = rbl_vec3_unit(area),
                                  .point = rbl_mesh_corner(mesh, face, 0),
                                  .across = face.across};
    bool supports =
        domain->planes.count < domain->planes.capacity && domain->planes.count < MAX_PLANES &&
        rbl_face_lies_in_plane(&plane, mesh, face, epsilon) && !blurs_tags(domain, &plane);
    for (uint32_t v = 0; supports && v < mesh->vertex_count; v++) {
        supports = rbl_clip_plane_distance(&plane, mesh->vertices[v]) <= epsilon;
    }
    if (supports) {
        domain->planes.items[domain->planes.count++] = plane;
    }
    return supports;
}

static bool is_axis_aligned_box(const rbl_domain *domain) {
    bool aligned = domain->convex && domain->planes.count == 6;
    for (size_t i = 0; aligned && i < 6; i++) {
        const rbl_vec3 normal = domain->planes.items[i].normal;
        const int32_t zeros = (normal.x == 0) + (normal.y == 0) + (normal.z == 0);
        aligned = domain->planes.items[i].across == RBL_OUTSIDE && zeros == 2;
    }
    return aligned;
}

rbl_status rbl_domain_find_planes(rbl_domain *domain, const uint32_t *parts) {
    const rbl_mesh mesh = rbl_mesh_view(&domain->solid);
    const size_t capacity = mesh.face_count < MAX_PLANES ? mesh.face_count : MAX_PLANES;
    if (!RBL_RESERVE(domain->context.memory, domain->planes, capacity)) {
        return RBL_OUT_OF_MEMORY;
    }
    domain->planes.count = 0;
    domain->convex = true;
    for (uint32_t v = 0; parts && v < mesh.vertex_count; v++) {
        domain->convex = domain->convex && parts[v] == 0;
    }

    // A fragment's faces are flat only to within the rounding errors of the fracture that made it.
    const double epsilon = domain->tolerance + 0x1p-39 * rbl_box_diagonal(domain->bounds);
    for (uint32_t f = 0; domain->convex && f < mesh.face_count; f++) {
        domain->convex = add_plane(domain, &mesh, mesh.faces[f], epsilon);
    }

    // An axis-aligned box is its own container, and needs no planes.
    const bool is_box = is_axis_aligned_box(domain);
    const double margin = 1e-3 * rbl_box_diagonal(domain->bounds);
    domain->container = rbl_box_expand(domain->bounds, is_box ? 0 : margin);
    if (!domain->convex || is_box) {
        domain->planes.count = 0;
    }
    return RBL_OK;
}

// Tags --------------------------------------------------------------------------------------------

// Returns how far a point is from a convex face's plane, or beyond one of its edges if that is
// more.
static double distance_to_face(const rbl_mesh *mesh, rbl_face face, rbl_vec3 point) {
    const rbl_vec3 normal = rbl_vec3_unit(rbl_face_area(mesh, face));
    rbl_vec3 from = rbl_mesh_corner(mesh, face, face.count - 1);
    double distance = fabs(rbl_vec3_dot(normal, rbl_vec3_sub(point, from)));
    for (uint32_t k = 0; k < face.count; k++) {
        const rbl_vec3 to = rbl_mesh_corner(mesh, face, k);
        const rbl_vec3 outward = rbl_vec3_unit(rbl_vec3_cross(rbl_vec3_sub(to, from), normal));
        distance = rbl_max(distance, rbl_vec3_dot(outward, rbl_vec3_sub(point, from)));
        from = to;
    }
    return rbl_max(distance, sqrt(rbl_box_distance_squared(rbl_face_bounds(mesh, face), point)));
}

int32_t rbl_surface_tag_at(const rbl_domain *domain, const rbl_mesh *fragment, rbl_face face) {
    const rbl_mesh solid = rbl_mesh_view(&domain->solid);
    uint32_t alike = 1;
    while (alike < solid.face_count && solid.faces[alike].across == solid.faces[0].across) {
        alike++;
    }
    int32_t tag = solid.faces[0].across;
    if (alike == solid.face_count) {
        return tag;
    }
    rbl_vec3 centre = {0};
    for (uint32_t k = 0; k < face.count; k++) {
        const rbl_vec3 at = rbl_world_to_domain(&domain->frame, rbl_mesh_corner(fragment, face, k));
        centre = rbl_vec3_mul_add(centre, at, 1.0 / face.count);
    }
    double least = INFINITY;
    for (uint32_t f = 0; f < solid.face_count; f++) {
        const double distance = distance_to_face(&solid, solid.faces[f], centre);
        if (distance < least) {
            least = distance;
            tag = solid.faces[f].across;
        }
    }
    return tag;
}
