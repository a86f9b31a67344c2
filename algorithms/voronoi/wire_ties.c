// An edge in the plane stays with a face that goes on behind it, or that lies in the plane with the
// solid behind it: that is the solid's own surface, and must not turn into a cap. On any other side
// the cap takes over. So no fin or skin of zero thickness is left to join pieces that are apart.
#include "algorithms/voronoi/wire_ties.h"

static const double SHORTEST_SETTLED = 64; // tolerances

typedef enum { GONE, FLUSH, BEHIND } footing;

typedef struct {
    rbl_wire_cutter *cutter;
    const rbl_wall *wall;
    rbl_wire_buffer *out;
    uint32_t cap;
} settler;

static bool is_cap(const settler *self, uint32_t face) {
    return face >= self->cutter->domain->solid.faces.count;
}

// Zero for a cap that will be cut away.
static rbl_vec3 normal_of(const settler *self, uint32_t face) {
    const rbl_wire_cutter *cutter = self->cutter;
    const rbl_mesh mesh = rbl_mesh_view(&cutter->domain->solid);
    if (!is_cap(self, face)) {
        return rbl_vec3_unit(rbl_face_area(&mesh, mesh.faces[face]));
    }
    return face >= cutter->first_cap ? cutter->walls[face - cutter->first_cap].normal
                                     : (rbl_vec3){0};
}

static bool lies_in_plane(const settler *self, uint32_t face) {
    const rbl_domain *domain = self->cutter->domain;
    const rbl_mesh mesh = rbl_mesh_view(&domain->solid);
    bool flat = !is_cap(self, face);
    for (uint32_t k = 0; flat && k < mesh.faces[face].count; k++) {
        const rbl_vec3 corner = rbl_mesh_corner(&mesh, mesh.faces[face], k);
        flat = fabs(rbl_wall_height(self->wall, corner)) <= domain->tolerance;
    }
    return flat;
}

// Of the face on the left of an edge that runs `along`.
static footing footing_of(const settler *self, uint32_t face, rbl_vec3 along) {
    const rbl_vec3 normal = normal_of(self, face);
    if (lies_in_plane(self, face)) {
        return rbl_vec3_dot(normal, self->wall->normal) > 0 ? FLUSH : GONE;
    }
    return rbl_vec3_dot(rbl_vec3_cross(normal, along), self->wall->normal) < 0 ? BEHIND : GONE;
}

static bool add_gap(const settler *self, uint32_t face, uint32_t part, uint32_t from, uint32_t to) {
    rbl_wire_cutter *cutter = self->cutter;
    rbl_memory *memory = cutter->domain->context.memory;
    return RBL_PUSH(memory, cutter->crossings, (rbl_wire_crossing){face, part, from, false}) &&
           RBL_PUSH(memory, cutter->crossings, (rbl_wire_crossing){face, part, to, true});
}

static bool settle_edge(const settler *self, size_t index) {
    rbl_wire_buffer *out = self->out;
    const rbl_edge edge = out->edges.items[index];
    const rbl_vec3 along =
        rbl_vec3_sub(out->vertices.items[edge.to], out->vertices.items[edge.from]);

    // Every plane through this point would find it a tie, and with no sure direction each could
    // make two of it.
    if (rbl_vec3_length(along) <= SHORTEST_SETTLED * self->cutter->domain->tolerance) {
        return true;
    }
    const footing left = footing_of(self, edge.left, along);
    const footing right = footing_of(self, edge.right, rbl_vec3_scale(along, -1));
    const rbl_vec3 bend = rbl_vec3_cross(normal_of(self, edge.left), normal_of(self, edge.right));

    // A notch that reaches the plane parts the cap.
    if (left == BEHIND && right == BEHIND && rbl_vec3_dot(bend, along) < 0) {
        out->edges.items[index].right = self->cap;
        return RBL_PUSH(self->cutter->domain->context.memory, out->edges,
                        (rbl_edge){edge.from, edge.to, self->cap, edge.right, edge.part});
    }
    out->edges.items[index].left = left == GONE ? self->cap : edge.left;
    out->edges.items[index].right = right == GONE ? self->cap : edge.right;
    return (left != GONE || add_gap(self, edge.left, edge.part, edge.from, edge.to)) &&
           (right != GONE || add_gap(self, edge.right, edge.part, edge.to, edge.from));
}

bool rbl_wire_settle_ties(rbl_wire_cutter *cutter, const rbl_wire *wire, const rbl_wall *wall,
                          rbl_wire_buffer *out) {
    const settler self = {cutter, wall, out, wire->next_face - 1};
    const double *heights = cutter->heights.items;
    size_t index = 0;
    bool fine = true;
    for (const rbl_edge *old = wire->edges; fine && old < wire->edges + wire->edge_count; old++) {
        const double from = heights[old->from];
        const double to = heights[old->to];
        if (from == 0 && to == 0) {
            fine = settle_edge(&self, index);
        } else if (rbl_max(from, to) == 0) {
            // A concave cap may touch the plane from behind. A gap of no length there keeps the
            // edge that closes it from passing over the vertex.
            const rbl_edge edge = out->edges.items[index];
            const uint32_t vertex = from == 0 ? edge.from : edge.to;
            const uint32_t face = from == 0 ? edge.left : edge.right;
            fine = !is_cap(&self, face) || add_gap(&self, face, edge.part, vertex, vertex);
        }
        index += from <= 0 && to <= 0;
    }
    size_t kept = 0;
    for (size_t i = 0; i < out->edges.count; i++) {
        out->edges.items[kept] = out->edges.items[i];
        kept += out->edges.items[i].left != out->edges.items[i].right;
    }
    out->edges.count = kept;
    return fine && RBL_RESERVE(cutter->domain->context.memory, out->edges,
                               kept + cutter->crossings.count / 2);
}
