// Half-space clipping of a B-rep that need not be convex.
//
//   1. Classify the vertices by their signed distance h from the plane.
//   2. Copy the edges that are kept whole.
//   3. Shorten each edge from a kept vertex p to a removed vertex q, so that it ends at
//      p + (q - p) h(p) / (h(p) - h(q)).
//   4. Pair the points where each face leaves and re-enters the kept side, and join each pair by an
//      edge that has the cap face on its right.
//
// Rounding may shift a pair, but cannot leave a gap. A vertex in the plane is kept and is its own
// crossing point, so it adds no edge of zero length.
#include "algorithms/voronoi/brep.h"

#include <stdlib.h>
#include <string.h>

rbl_brep rbl_brep_of(const rbl_domain *domain) {
    return (rbl_brep){.vertices = domain->solid.vertices.items,
                      .edges = domain->edges.items,
                      .vertex_count = (uint32_t)domain->solid.vertices.count,
                      .edge_count = (uint32_t)domain->edges.count,
                      .next_face = (uint32_t)domain->solid.faces.count};
}

typedef struct {
    uint32_t behind, ahead;
} side_counts;

// Step 1. A vertex within the tolerance of the plane gets the height 0, and is kept. The counts are
// sums of comparisons, so that this inner loop does not branch.
static side_counts classify(rbl_brep_clipper *clipper, const rbl_brep *brep,
                            const rbl_clip_plane *plane) {
    double *heights = clipper->heights.items;
    const double tolerance = clipper->domain->tolerance;
    const rbl_clip_plane unaliased = *plane;
    side_counts found = {0};
    for (uint32_t v = 0; v < brep->vertex_count; v++) {
        const double height = rbl_clip_plane_distance(&unaliased, brep->vertices[v]);
        heights[v] = fabs(height) <= tolerance ? 0 : height;
        found.behind += height < -tolerance;
        found.ahead += height > tolerance;
    }
    return found;
}

// Step 2. It also lists the edges that cross the plane in `table`. For speed, both loops always
// write an element, and advance only if it is wanted.
static bool copy_kept(rbl_brep_clipper *clipper, const rbl_brep *brep, uint32_t kept,
                      rbl_brep_buffer *out) {
    rbl_memory *memory = clipper->domain->context.memory;
    if (!RBL_RESERVE(memory, out->vertices, (size_t)kept + 1) ||
        !RBL_RESERVE(memory, out->edges, (size_t)brep->edge_count + 1) ||
        !RBL_RESERVE(memory, clipper->table, (size_t)brep->edge_count + 1)) {
        return false;
    }
    const double *heights = clipper->heights.items;
    uint32_t *remap = clipper->remap.items;
    const rbl_brep unaliased = *brep;
    uint32_t vertices = 0;
    for (uint32_t v = 0; v < unaliased.vertex_count; v++) {
        const uint32_t is_kept = heights[v] <= 0;
        out->vertices.items[vertices] = unaliased.vertices[v];
        remap[v] = vertices << 1 | is_kept;
        vertices += is_kept;
    }
    size_t whole = 0;
    size_t crossed = 0;
    for (uint32_t i = 0; i < unaliased.edge_count; i++) {
        const rbl_brep_edge edge = unaliased.edges[i];
        const uint32_t from = remap[edge.from];
        const uint32_t to = remap[edge.to];
        out->edges.items[whole] = rbl_brep_edge_between(edge, from >> 1, to >> 1);
        clipper->table.items[crossed] = i;
        whole += from & to & 1;
        crossed += (from ^ to) & 1;
    }
    out->vertices.count = vertices;
    out->edges.count = whole;
    clipper->table.count = crossed;
    return true;
}

// Step 3. Each crossed edge is turned to run from its kept end, so its left face leaves the kept
// side there, and its right face enters.
static bool shorten_crossed(rbl_brep_clipper *clipper, const rbl_brep *brep, rbl_brep_buffer *out) {
    rbl_memory *memory = clipper->domain->context.memory;
    const size_t count = clipper->table.count;
    if (!RBL_RESERVE(memory, out->vertices, out->vertices.count + count) ||
        !RBL_RESERVE(memory, out->edges, out->edges.count + 2 * count) ||
        !RBL_RESIZE(memory, clipper->crossings, 2 * count)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        rbl_brep_edge edge = brep->edges[clipper->table.items[i]];
        if (clipper->remap.items[edge.to] & 1) {
            edge = (rbl_brep_edge){.from = edge.to,
                                   .to = edge.from,
                                   .left = edge.right,
                                   .right = edge.left,
                                   .part = edge.part};
        }
        const double *heights = clipper->heights.items;
        const uint32_t kept = clipper->remap.items[edge.from] >> 1;
        uint32_t cut_vertex = kept;
        if (heights[edge.from] != 0) {
            cut_vertex = (uint32_t)out->vertices.count++;
            const rbl_vec3 from = brep->vertices[edge.from];
            out->vertices.items[cut_vertex] =
                rbl_vec3_mul_add(from, rbl_vec3_sub(brep->vertices[edge.to], from),
                                 heights[edge.from] / (heights[edge.from] - heights[edge.to]));
            out->edges.items[out->edges.count++] = rbl_brep_edge_between(edge, kept, cut_vertex);
        }
        clipper->crossings.items[2 * i] =
            (rbl_brep_crossing){.face = edge.left, .part = edge.part, .vertex = cut_vertex};
        clipper->crossings.items[2 * i + 1] = (rbl_brep_crossing){
            .face = edge.right, .part = edge.part, .vertex = cut_vertex, .enters = true};
    }
    return true;
}

static bool same_face(const rbl_brep_crossing *a, const rbl_brep_crossing *b) {
    return a->face == b->face && a->part == b->part;
}

// Sorts by face, then exits before entries, then along the line.
static int compare_crossings(const void *left, const void *right) {
    const rbl_brep_crossing *a = left;
    const rbl_brep_crossing *b = right;
    if (!same_face(a, b)) {
        return (a->face != b->face ? a->face < b->face : a->part < b->part) ? -1 : 1;
    }
    if (a->enters != b->enters || a->along != b->along) {
        return (a->enters != b->enters ? b->enters : a->along < b->along) ? -1 : 1;
    }
    if (a->tie_break != b->tie_break) {
        return a->tie_break < b->tie_break ? -1 : 1;
    }
    return (a->vertex > b->vertex) - (a->vertex < b->vertex);
}

static void close_face(rbl_brep_buffer *out, const rbl_brep_crossing *exit,
                       const rbl_brep_crossing *entry, uint32_t cap) {
    if (exit->vertex != entry->vertex) {
        out->edges.items[out->edges.count++] = (rbl_brep_edge){.from = exit->vertex,
                                                               .to = entry->vertex,
                                                               .left = exit->face,
                                                               .right = cap,
                                                               .part = exit->part};
    }
}

// A concave face may cross the plane many times, all on one line. Along that line, the k-th exit is
// paired with the k-th entry, which is right even where an exit and an entry coincide.
static void close_concave_faces(rbl_brep_clipper *clipper, rbl_brep_buffer *out, uint32_t cap) {
    rbl_brep_crossing *all = clipper->concave.items;
    const size_t count = clipper->concave.count;
    qsort(all, count, sizeof *all, compare_crossings);
    for (size_t begin = 0, end = 0; begin < count; begin = end) {
        rbl_box line = RBL_EMPTY_BOX;
        for (; end < count && same_face(&all[begin], &all[end]); end++) {
            line = rbl_box_add_point(line, out->vertices.items[all[end].vertex]);
        }
        const uint32_t axis = rbl_box_longest_axis(line);
        for (size_t i = begin; i < end; i++) {
            const rbl_vec3 at = out->vertices.items[all[i].vertex];
            all[i].along = rbl_vec3_component(at, axis);
            all[i].tie_break = rbl_vec3_dot(at, (rbl_vec3){0.8236, 0.4791, 0.3036});
        }
        qsort(all + begin, end - begin, sizeof *all, compare_crossings);
        const size_t half = (end - begin) / 2;
        for (size_t i = begin; i < begin + half; i++) {
            close_face(out, &all[i], &all[i + half], cap);
        }
    }
}

// A slot of the hash table holds the index of a face's entry, which is odd and so never 0. This bit
// is set too if the face has more than one entry.
static const uint32_t REPEATED = UINT32_C(1) << 31;

static uint32_t *slot_of(const rbl_brep_clipper *clipper, const rbl_brep_crossing *crossing) {
    uint32_t *table = clipper->table.items;
    const size_t mask = clipper->table.count - 1;
    const uint64_t key = crossing->face + crossing->part * UINT64_C(0x10001);
    size_t slot = (size_t)(key * UINT64_C(0x9e3779b97f4a7c15) >> 32) & mask;
    while (table[slot] != 0 &&
           !same_face(&clipper->crossings.items[table[slot] & ~REPEATED], crossing)) {
        slot = (slot + 1) & mask;
    }
    return &table[slot];
}

// Step 4. A face with one entry is closed at once, and the others are left for sorting.
static bool close_faces(rbl_brep_clipper *clipper, rbl_brep_buffer *out, uint32_t cap) {
    rbl_memory *memory = clipper->domain->context.memory;
    const rbl_brep_crossing *crossings = clipper->crossings.items;
    const uint32_t count = (uint32_t)clipper->crossings.count;
    size_t size = 16;
    while (size < 2 * (size_t)count) {
        size *= 2;
    }
    if (!RBL_RESIZE(memory, clipper->table, size) ||
        !RBL_RESERVE(memory, clipper->concave, count)) {
        return false;
    }
    memset(clipper->table.items, 0, size * sizeof *clipper->table.items);
    for (uint32_t entry = 1; entry < count; entry += 2) {
        uint32_t *slot = slot_of(clipper, &crossings[entry]);
        *slot = *slot == 0 ? entry : *slot | REPEATED;
    }
    clipper->concave.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t entry = *slot_of(clipper, &crossings[i]);
        if (entry & REPEATED) {
            clipper->concave.items[clipper->concave.count++] = crossings[i];
        } else if (i % 2 == 0) {
            close_face(out, &crossings[i], &crossings[entry], cap);
        }
    }
    if (clipper->concave.count > 0) {
        close_concave_faces(clipper, out, cap);
    }
    return true;
}

bool rbl_brep_clip(rbl_brep_clipper *clipper, rbl_brep *brep, const rbl_clip_plane *plane,
                   rbl_brep_buffer *out) {
    rbl_memory *memory = clipper->domain->context.memory;
    const uint32_t cap = brep->next_face++;
    if (!RBL_RESERVE(memory, clipper->heights, brep->vertex_count) ||
        !RBL_RESERVE(memory, clipper->remap, brep->vertex_count)) {
        return false;
    }
    const side_counts found = classify(clipper, brep, plane);
    clipper->tied |= found.behind + found.ahead < brep->vertex_count;
    if (found.behind == 0 || found.ahead == 0) {
        if (found.behind == 0) {
            *brep = (rbl_brep){.next_face = brep->next_face};
        }
        return true;
    }
    const uint32_t kept = brep->vertex_count - found.ahead;
    const bool has_coplanar = kept > found.behind && brep->edge_count < clipper->edge_limit;
    if (!copy_kept(clipper, brep, kept, out) || !shorten_crossed(clipper, brep, out) ||
        (has_coplanar && !rbl_brep_resolve_coplanar(clipper, brep, plane, out)) ||
        !close_faces(clipper, out, cap)) {
        return false;
    }
    brep->vertices = out->vertices.items;
    brep->edges = out->edges.items;
    brep->vertex_count = (uint32_t)out->vertices.count;
    brep->edge_count = (uint32_t)out->edges.count;
    return true;
}

void rbl_brep_buffer_release(rbl_memory *memory, rbl_brep_buffer *buffer) {
    RBL_FREE(memory, buffer->vertices.items, buffer->edges.items);
    *buffer = (rbl_brep_buffer){0};
}
