// Two outcomes agree if they have the same fragments and the same links. Each algorithm lists a
// fragment's faces in its own order, so fragments are compared by their volumes, centres and
// bounds.

#include "harness/families/voronoi/snapshot.h"

#include "algorithms/core/sort.h"

static bool is_close(rbl_vec3 a, rbl_vec3 b, double allowance) {
    return rbl_vec3_length(rbl_vec3_sub(a, b)) <= allowance;
}

// The allowances are fractions of the fragment's own size, so a shard counts as much as a slab.
static bool pieces_agree(const rbl_voronoi_piece *a, const rbl_voronoi_piece *b) {
    const rbl_box first = rbl_mesh_bounds(&a->fragment.mesh);
    const rbl_box second = rbl_mesh_bounds(&b->fragment.mesh);
    const double allowance = RBL_AGREEMENT * rbl_box_diagonal(first);
    const double volume = a->fragment.mass.volume;
    return a->made == b->made && a->fragment.site == b->fragment.site &&
           fabs(volume - b->fragment.mass.volume) <= RBL_AGREEMENT * volume &&
           is_close(a->fragment.mass.centre, b->fragment.mass.centre, allowance) &&
           is_close(first.low, second.low, allowance) &&
           is_close(first.high, second.high, allowance);
}

static gint compare_links(gconstpointer a, gconstpointer b) {
    const rbl_link *first = a;
    const rbl_link *second = b;
    return first->a != second->a ? RBL_COMPARE(first->a, second->a)
                                 : RBL_COMPARE(first->b, second->b);
}

bool rbl_voronoi_outcomes_agree(const rbl_moment *first, const rbl_moment *second) {
    g_auto(rbl_voronoi_snapshot) a = {0};
    g_auto(rbl_voronoi_snapshot) b = {0};
    if (!rbl_voronoi_snapshot_read(&a, first) || !rbl_voronoi_snapshot_read(&b, second) ||
        a.unstored > 0 || b.unstored > 0 || a.pieces->len != b.pieces->len ||
        a.links->len != b.links->len) {
        return false;
    }
    bool agree = true;
    for (guint i = 0; agree && i < a.pieces->len; i++) {
        agree = pieces_agree(&g_array_index(a.pieces, rbl_voronoi_piece, i),
                             &g_array_index(b.pieces, rbl_voronoi_piece, i));
    }
    g_array_sort(a.links, compare_links);
    g_array_sort(b.links, compare_links);
    for (guint i = 0; agree && i < a.links->len; i++) {
        agree = compare_links(&g_array_index(a.links, rbl_link, i),
                              &g_array_index(b.links, rbl_link, i)) == 0;
    }
    return agree;
}
