// Builds the cap faces. What is left of the solid's own faces is still convex, but a cap may be any
// number of outlines with holes in them. Each hole is assigned to its outline, and each outline is
// triangulated by ear clipping unless it is convex.
#include "algorithms/voronoi/polygonizer.h"

#include "algorithms/core/union_find.h"

// Each outline comes just before its holes.
static int compare_loops(const void *left, const void *right) {
    const rbl_brep_loop *a = left;
    const rbl_brep_loop *b = right;
    return a->face != b->face         ? RBL_COMPARE(a->face, b->face)
           : a->part != b->part       ? RBL_COMPARE(a->part, b->part)
           : a->outline != b->outline ? RBL_COMPARE(a->outline, b->outline)
                                      : RBL_COMPARE(a->id == a->outline ? 0 : a->id + 1,
                                                    b->id == b->outline ? 0 : b->id + 1);
}

static rbl_face as_face(const rbl_brep_loop *loop) {
    return (rbl_face){.first = loop->first, .count = loop->count};
}

// The crossing-number test of whether a loop encloses the basis's origin.
static bool encloses_origin(const rbl_mesh *loops, rbl_face loop, const rbl_plane_basis *basis) {
    bool inside = false;
    rbl_vec2 a = rbl_plane_project(basis, rbl_mesh_corner(loops, loop, loop.count - 1));
    for (uint32_t k = 0; k < loop.count; k++) {
        const rbl_vec2 b = rbl_plane_project(basis, rbl_mesh_corner(loops, loop, k));
        inside ^= (a.y > 0) != (b.y > 0) && (a.x * b.y > a.y * b.x) == (b.y > a.y);
        a = b;
    }
    return inside;
}

// Returns a point on the loop's longest edge. A hole may touch its outline at a corner, but not
// there.
static rbl_vec3 point_on_loop(const rbl_mesh *loops, rbl_face loop) {
    rbl_vec3 middle = {0};
    double longest = -1;
    rbl_vec3 a = rbl_mesh_corner(loops, loop, loop.count - 1);
    for (uint32_t k = 0; k < loop.count; k++) {
        const rbl_vec3 b = rbl_mesh_corner(loops, loop, k);
        if (rbl_vec3_distance_squared(a, b) > longest) {
            longest = rbl_vec3_distance_squared(a, b);
            middle = rbl_vec3_mul_add(a, rbl_vec3_sub(b, a), 0.4142);
        }
        a = b;
    }
    return middle;
}

// Assigns each hole to the smallest outline round it, and sorts the loops by outline.
static bool assign_holes(rbl_polygonizer *self, const rbl_mesh *loops, rbl_brep_loop *cap,
                         uint32_t count, rbl_vec3 normal) {
    rbl_bvh *outlines = &self->outlines;
    outlines->memory = self->faces.memory;
    outlines->items.count = 0;
    bool ok = true;

    // The signed area tells outlines from holes. Index the outlines in a BVH.
    for (uint32_t i = 0; ok && i < count; i++) {
        const rbl_box box = rbl_face_bounds(loops, as_face(&cap[i]));
        const double epsilon = 16 * self->domain->tolerance;
        const double area = rbl_vec3_dot(normal, rbl_face_area(loops, as_face(&cap[i])));
        cap[i].area = fabs(area) > epsilon * rbl_box_diagonal(box) ? area : 0;
        ok = cap[i].area <= 0 ||
             RBL_PUSH(outlines->memory, outlines->items,
                      (rbl_bvh_item){.box = rbl_box_expand(box, epsilon), .id = i});
    }
    ok = ok && rbl_bvh_build(outlines);
    for (uint32_t i = 0; ok && i < count; i++) {
        if (cap[i].area >= 0) {
            continue;
        }
        const rbl_plane_basis basis =
            rbl_plane_basis_of(point_on_loop(loops, as_face(&cap[i])), normal);
        rbl_bvh_query query = {.tree = outlines, .box = {basis.origin, basis.origin}};
        double least_area = INFINITY;
        for (uint32_t k = 0; rbl_bvh_query_next(&query, &k);) {
            if (cap[k].area < least_area && cap[k].area > -cap[i].area &&
                encloses_origin(loops, as_face(&cap[k]), &basis)) {
                least_area = cap[k].area;
                cap[i].outline = cap[k].id;
            }
        }
    }
    qsort(cap, count, sizeof *cap, compare_loops);
    return ok;
}

// Turns the loops of one cap into faces. A hole joins the shell of its outline.
static bool fill_cap(rbl_polygonizer *self, const rbl_brep *brep, rbl_brep_loop *cap,
                     uint32_t count, const rbl_clip_plane *plane) {
    const rbl_mesh loops = {.vertices = brep->vertices, .corners = self->corners.items};
    bool ok = RBL_RESERVE(self->faces.memory, self->loops, count) &&
              (count == 1 || assign_holes(self, &loops, cap, count, plane->normal));
    for (uint32_t begin = 0, end = 0; ok && begin < count; begin = end) {
        for (; end < count && cap[end].outline == cap[begin].outline; end++) {
            self->loops.items[end] = (rbl_polygon_loop){.corners = loops.corners + cap[end].first,
                                                        .count = cap[end].count};
            rbl_union_find_unite(self->shell_of.items, cap[begin].id, cap[end].id);
        }
        const rbl_polygon polygon = {.vertices = brep->vertices,
                                     .loops = self->loops.items + begin,
                                     .loop_count = end - begin,
                                     .normal = plane->normal,
                                     .tolerance = self->domain->tolerance,
                                     .across = plane->across};
        ok = rbl_fill_outline(self, &polygon) &&
             RBL_RESERVE(self->faces.memory, self->origins, self->faces.faces.count);
        while (ok && self->origins.count < self->faces.faces.count) {
            self->origins.items[self->origins.count++] =
                (rbl_face_origin){.shell = cap[begin].id, .part = cap[begin].part};
        }
    }
    return ok;
}

// Fills a cap. In a repair, a folded one is filled again without its strips of zero width.
static bool fill_cap_flat(rbl_polygonizer *self, const rbl_brep *brep, rbl_brep_loop *cap,
                          uint32_t count, const rbl_clip_plane *plane) {
    const size_t faces = self->faces.faces.count;
    const size_t corners = self->faces.corners.count;
    self->folded = false;
    const bool ok = fill_cap(self, brep, cap, count, plane);
    if (!ok || !self->folded || !self->repairs) {
        return ok;
    }
    self->faces.faces.count = self->origins.count = faces;
    self->faces.corners.count = corners;
    self->lost_edges = true;
    self->folded = false;
    return rbl_remove_cap_strips(self, cap, count) &&
           (self->retraced.count == 0 ||
            fill_cap(self, brep, self->retraced.items, (uint32_t)self->retraced.count, plane));
}

// Numbers the union-find's sets from 0, and replaces each origin's loop id with that number.
static void number_shells(rbl_polygonizer *self) {
    uint32_t *shell_of = self->shell_of.items;
    self->shell_count = rbl_union_find_number(shell_of, (uint32_t)self->shell_of.count);
    for (size_t f = 0; f < self->origins.count; f++) {
        self->origins.items[f].shell = shell_of[self->origins.items[f].shell];
    }
}

// Does the work of rbl_polygonize, and leaves `folded` set if any cap is still folded.
static bool make_faces(rbl_polygonizer *self, const rbl_brep *brep, const rbl_clip_plane *planes,
                       uint32_t plane_count) {
    rbl_mesh_clear(&self->faces);
    self->origins.count = 0;
    self->shell_count = 0;
    self->lost_edges = self->folded = false;
    if (brep->edge_count == 0) {
        return true;
    }
    bool ok = rbl_trace_edge_loops(self, brep, planes, plane_count);
    rbl_brep_loop *caps = self->caps.items;
    const uint32_t count = (uint32_t)self->caps.count;
    rbl_sort(caps, count, sizeof *caps, compare_loops);
    bool any_folded = false;
    for (uint32_t begin = 0, end = 0; ok && begin < count; begin = end) {
        while (end < count && caps[end].face == caps[begin].face &&
               caps[end].part == caps[begin].part) {
            end++;
        }
        ok = fill_cap_flat(self, brep, caps + begin, end - begin, &planes[caps[begin].face]);
        any_folded |= self->folded;
    }
    self->folded = any_folded;
    if (ok) {
        number_shells(self);
    }
    return ok && (!self->lost_edges || rbl_split_shells(self));
}

static bool has_tiny_edge(const rbl_brep *brep, double tolerance) {
    const double tiny = 4096 * tolerance;
    bool found = false;
    for (uint32_t i = 0; !found && i < brep->edge_count; i++) {
        found = rbl_vec3_distance_squared(brep->vertices[brep->edges[i].from],
                                          brep->vertices[brep->edges[i].to]) <= tiny * tiny;
    }
    return found;
}

bool rbl_polygonize(rbl_polygonizer *self, const rbl_brep *brep, const rbl_clip_plane *planes,
                    uint32_t plane_count, bool tied) {
    const double tolerance = self->domain->tolerance;
    self->repairs = false;
    self->shortest_edge = tolerance / 2;
    bool ok = make_faces(self, brep, planes, plane_count);

    // A fold with no sign of a tie comes from a solid that intersects itself, which is past repair.
    self->repairs = self->folded && (tied || has_tiny_edge(brep, tolerance));

    // At a near tie, loops cross only along very short edges. So longer ones are collapsed while a
    // cap stays folded. If that does not help, the last pass restores the result of the first.
    static const double SHORTEST_EDGES[] = {0.5, 8, 128, 0.5}; // in units of the tolerance
    for (size_t i = 0; ok && self->repairs && self->folded && i < RBL_COUNT(SHORTEST_EDGES); i++) {
        self->shortest_edge = SHORTEST_EDGES[i] * tolerance;
        ok = make_faces(self, brep, planes, plane_count);
    }
    return ok;
}
