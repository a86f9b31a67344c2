// Splits shells that only a strip of zero width held together.
//
// Shells are found from the edge loops, before the caps are triangulated. Near a tie, a cap's loop
// may run out along an edge and back along the same one, to a piece that touches the rest only at a
// point. Triangulation leaves no face on such a strip, so the pieces must become separate shells.
#include "algorithms/core/union_find.h"
#include "algorithms/voronoi/polygonizer.h"

typedef struct {
    uint32_t shell, low, high, face; // `low` and `high` are its vertices
} face_edge;

static int compare_edges(const void *left, const void *right) {
    const face_edge *a = left;
    const face_edge *b = right;
    return a->shell != b->shell ? RBL_COMPARE(a->shell, b->shell)
           : a->low != b->low   ? RBL_COMPARE(a->low, b->low)
                                : RBL_COMPARE(a->high, b->high);
}

bool rbl_split_shells(rbl_polygonizer *self) {
    const rbl_mesh mesh = rbl_mesh_view(&self->faces);
    face_edge *edges = RBL_NEW(self->faces.memory, face_edge, (size_t)mesh.corner_count + 1);
    if (!edges || !RBL_RESIZE(self->faces.memory, self->shell_of, mesh.face_count)) {
        return false;
    }
    size_t count = 0;
    for (uint32_t f = 0; f < mesh.face_count; f++) {
        const uint32_t *corners = mesh.corners + mesh.faces[f].first;
        uint32_t from = corners[mesh.faces[f].count - 1];
        for (uint32_t k = 0; k < mesh.faces[f].count; from = corners[k++]) {
            edges[count++] = (face_edge){.shell = self->origins.items[f].shell,
                                         .low = from < corners[k] ? from : corners[k],
                                         .high = from < corners[k] ? corners[k] : from,
                                         .face = f};
        }
    }

    // The order of equal edges does not matter, since a set's root is always its smallest member.
    rbl_sort(edges, count, sizeof *edges, compare_edges);
    uint32_t *shell_of = self->shell_of.items;
    rbl_union_find_init(shell_of, mesh.face_count);
    for (size_t i = 1; i < count; i++) {
        if (compare_edges(&edges[i - 1], &edges[i]) == 0) {
            rbl_union_find_unite(shell_of, edges[i - 1].face, edges[i].face);
        }
    }
    self->shell_count = rbl_union_find_number(shell_of, mesh.face_count);
    for (uint32_t f = 0; f < mesh.face_count; f++) {
        self->origins.items[f].shell = shell_of[f];
    }
    rbl_free(self->faces.memory, edges);
    return true;
}
