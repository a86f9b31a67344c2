// Turns one outline of a cap, with its holes, into faces that all point the same way.
//
// Near a tie, an outline may touch or cross itself on the scale of the tolerance. Ear clipping can
// then take two corners for one in one test and not in the next, and fold the cap over. On a
// coarser or a finer scale, the same corners are clearly together or clearly apart. So a repair
// triangulates a folded result again, with other tolerances.
#include "algorithms/voronoi/polygonizer.h"

static double manhattan_length(rbl_vec3 v) { return fabs(v.x) + fabs(v.y) + fabs(v.z); }

// The usual case: one loop that turns left at every corner, by well over the tolerance.
static bool is_clearly_convex(const rbl_polygon *polygon) {
    const rbl_polygon_loop loop = polygon->loops[0];
    rbl_vec3 at = polygon->vertices[loop.corners[loop.count - 1]];
    rbl_vec3 in = rbl_vec3_sub(at, polygon->vertices[loop.corners[loop.count - 2]]);
    bool convex = polygon->loop_count == 1;
    for (uint32_t k = 0; convex && k < loop.count; k++) {
        const rbl_vec3 next = polygon->vertices[loop.corners[k]];
        const rbl_vec3 out = rbl_vec3_sub(next, at);
        convex = rbl_vec3_dot(polygon->normal, rbl_vec3_cross(in, out)) >
                 4 * polygon->tolerance * (manhattan_length(in) + manhattan_length(out));
        at = next;
        in = out;
    }
    return convex;
}

// Returns the area of the faces from `first` on that face backwards.
static double folded_area(const rbl_polygonizer *self, const rbl_polygon *polygon, size_t first) {
    const rbl_mesh mesh = {.vertices = polygon->vertices, .corners = self->faces.corners.items};
    double folded = 0;
    for (size_t f = first; f < self->faces.faces.count; f++) {
        const rbl_vec3 area = rbl_face_area(&mesh, self->faces.faces.items[f]);
        folded -= rbl_min(rbl_vec3_dot(polygon->normal, area), 0);
    }
    return folded;
}

// Tries the tolerances in turn, until one leaves no fold. If none does, the best is used again.
static bool triangulate_unfolded(rbl_polygonizer *self, rbl_polygon polygon) {
    static const double SCALES[] = {1, 16, 1.0 / 16, 256, 4, 64, 1024, 0};
    const double tolerance = polygon.tolerance;
    const size_t faces = self->faces.faces.count;
    const size_t corners = self->faces.corners.count;
    double least = INFINITY;
    double best = tolerance;
    for (size_t i = 0; i <= RBL_COUNT(SCALES); i++) {
        self->faces.faces.count = faces;
        self->faces.corners.count = corners;
        polygon.tolerance = i < RBL_COUNT(SCALES) ? SCALES[i] * tolerance : best;
        if (!rbl_triangulate(&self->triangulator, &polygon, &self->faces)) {
            return false;
        }

        // A triangle about as thin as the tolerance may face either way.
        const double folded = folded_area(self, &polygon, faces);
        if (folded == 0 || folded <= 16 * tolerance * rbl_box_diagonal(self->domain->bounds)) {
            return true;
        }
        if (!self->repairs) {
            break;
        }
        if (folded < least) {
            least = folded;
            best = polygon.tolerance;
        }
    }
    self->folded = true;
    return true;
}

bool rbl_fill_outline(rbl_polygonizer *self, const rbl_polygon *polygon) {
    if (is_clearly_convex(polygon)) {
        return rbl_mesh_add_face(&self->faces, polygon->loops[0].corners, polygon->loops[0].count,
                                 polygon->across);
    }
    const size_t faces = self->faces.faces.count;
    const size_t corners = self->faces.corners.count;
    const bool ok = triangulate_unfolded(self, *polygon);

    // A ring of n corners is kept whole, or gives n - 2 triangles. If there are fewer, those with a
    // repeated vertex were left out. Each hole adds two corners to the ring.
    size_t ring = 2 * ((size_t)polygon->loop_count - 1);
    for (uint32_t i = 0; i < polygon->loop_count; i++) {
        ring += polygon->loops[i].count;
    }
    const size_t made = self->faces.faces.count - faces;
    const bool whole = made == 1 && self->faces.corners.count - corners == ring;
    self->lost_edges |= !whole && made < ring - 2;
    return ok;
}
