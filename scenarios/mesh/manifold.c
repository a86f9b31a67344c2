// Splits non-manifold edges and vertices. Where more than two triangles share an edge, they are
// sorted by angle around it, and each is paired with the one on the far side of the solid wedge
// behind it. If wedges overlap, two triangles of the same manifold patch are paired first. A
// union-find over the corners then gives the fans, and each fan gets a vertex of its own.

#include "algorithms/core/sort.h"
#include "algorithms/core/triangulate.h"
#include "algorithms/core/union_find.h"
#include "scenarios/mesh/model.h"

#include <stdlib.h>

// One of the triangles around a non-manifold edge.
typedef struct {
    rbl_soup_half_edge half_edge;
    uint32_t patch;
    double angle;
} radial_face;

// Joins the corners that two triangles have at each end of their edge.
static void join(uint32_t *fans, uint32_t a, uint32_t b) {
    rbl_union_find_unite(fans, a, rbl_next_corner(b));
    rbl_union_find_unite(fans, b, rbl_next_corner(a));
}

static int compare_patches(const void *left, const void *right) {
    const radial_face *a = left;
    const radial_face *b = right;
    return a->patch != b->patch ? RBL_COMPARE(a->patch, b->patch)
                                : RBL_COMPARE(a->half_edge.corner, b->half_edge.corner);
}

static int compare_angles(const void *left, const void *right) {
    const radial_face *a = left;
    const radial_face *b = right;
    return a->angle != b->angle ? RBL_COMPARE(a->angle, b->angle) : compare_patches(a, b);
}

// Pairs the triangles that are the only two of their patch. Moves the others to the front, and
// returns their number.
static guint pair_by_patch(radial_face *faces, guint count, uint32_t *fans) {
    qsort(faces, count, sizeof *faces, compare_patches);
    guint left = 0;
    for (guint begin = 0, end = 0; begin < count; begin = end) {
        while (end < count && faces[end].patch == faces[begin].patch) {
            end++;
        }
        if (end - begin == 2 && faces[begin].half_edge.rises != faces[begin + 1].half_edge.rises) {
            join(fans, faces[begin].half_edge.corner, faces[begin + 1].half_edge.corner);
            continue;
        }
        for (guint i = begin; i < end; i++) {
            faces[left++] = faces[i];
        }
    }
    return left;
}

// Going anticlockwise around the edge, a triangle whose half-edge runs from high to low starts a
// wedge. Each is tilted a little into its wedge, so that two coincident faces stay with their own
// solids. Returns true if the wedges do not overlap.
static bool sort_by_angle(const rbl_soup *soup, radial_face *faces, guint count) {
    const rbl_vec3 *vertices = rbl_soup_vertices(soup);
    const rbl_vec3 low = vertices[faces->half_edge.low];
    const rbl_plane_basis basis =
        rbl_plane_basis_of(low, rbl_vec3_unit(rbl_vec3_sub(vertices[faces->half_edge.high], low)));
    for (guint i = 0; i < count; i++) {
        const uint32_t tip = rbl_next_corner(rbl_next_corner(faces[i].half_edge.corner));
        const rbl_vec2 at = rbl_plane_project(&basis, vertices[rbl_soup_corners(soup)[tip]]);
        faces[i].angle = rbl_pseudo_angle(at.x, at.y) + (faces[i].half_edge.rises ? -1e-5 : 1e-5);
    }
    qsort(faces, count, sizeof *faces, compare_angles);
    bool alternate = true;
    for (guint i = 1; i < count; i++) {
        alternate = alternate && faces[i].half_edge.rises != faces[i - 1].half_edge.rises;
    }
    return alternate;
}

// Matches the starts and ends of wedges like brackets. A second lap around the edge matches the
// ends that came before their starts.
static void pair_by_angle(const radial_face *faces, guint count, uint32_t *fans) {
    g_autofree guint *open = g_new(guint, count);
    g_autofree bool *paired = g_new0(bool, count);
    guint depth = 0;
    for (guint turn = 0; turn < 2 * count; turn++) {
        const guint i = turn % count;
        if (!faces[i].half_edge.rises && turn < count) {
            open[depth++] = i;
        } else if (faces[i].half_edge.rises && !paired[i] && depth > 0) {
            join(fans, faces[open[--depth]].half_edge.corner, faces[i].half_edge.corner);
            paired[i] = true;
        }
    }
}

static void find_fans(const rbl_soup *soup, uint32_t *fans) {
    g_autoptr(GArray) half_edges = rbl_soup_half_edges(soup);
    g_autofree uint32_t *patches = g_new(uint32_t, soup->triangles->len);
    rbl_union_find_init(patches, soup->triangles->len);
    for (guint begin = 0, count = 0; begin < half_edges->len; begin += count) {
        const rbl_soup_half_edge *run = &g_array_index(half_edges, rbl_soup_half_edge, begin);
        count = rbl_half_edges_on_edge(half_edges, begin);
        if (count == 2) {
            join(fans, run[0].corner, run[1].corner);
            rbl_union_find_unite(patches, run[0].corner / 3, run[1].corner / 3);
        }
    }
    rbl_union_find_flatten(patches, soup->triangles->len);
    for (guint begin = 0, count = 0; begin < half_edges->len; begin += count) {
        const rbl_soup_half_edge *run = &g_array_index(half_edges, rbl_soup_half_edge, begin);
        count = rbl_half_edges_on_edge(half_edges, begin);
        if (count > 2) {
            g_autofree radial_face *faces = g_new(radial_face, count);
            for (guint i = 0; i < count; i++) {
                faces[i] = (radial_face){.half_edge = run[i], .patch = patches[run[i].corner / 3]};
            }
            const guint left =
                sort_by_angle(soup, faces, count) ? count : pair_by_patch(faces, count, fans);
            qsort(faces, left, sizeof *faces, compare_angles);
            pair_by_angle(faces, left, fans);
        }
    }
}

void rbl_soup_make_manifold(rbl_soup *soup) {
    const guint count = 3 * soup->triangles->len;
    g_autofree uint32_t *fans = g_new(uint32_t, count);
    rbl_union_find_init(fans, count);
    find_fans(soup, fans);
    rbl_union_find_flatten(fans, count);
    GArray *vertices = RBL_NEW_LIST(rbl_vec3);
    uint32_t *corners = rbl_soup_corners(soup);
    for (guint corner = 0; corner < count; corner++) {
        if (fans[corner] == corner) {
            g_array_append_val(vertices, rbl_soup_vertices(soup)[corners[corner]]);
        }
        corners[corner] = fans[corner] == corner ? vertices->len - 1 : corners[fans[corner]];
    }
    g_array_unref(soup->vertices);
    soup->vertices = vertices;
    g_array_set_size(soup->objects, 0);
    g_ptr_array_set_size(soup->object_names, 0);
}
