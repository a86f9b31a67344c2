// Makes a triangle soup watertight: welds vertices, makes the winding consistent, and fills holes.

#include "algorithms/core/random.h"
#include "algorithms/core/weld.h"
#include "scenarios/mesh/model.h"

#include <xxhash.h>

static const uint32_t NONE = UINT32_MAX;

// Welding -----------------------------------------------------------------------------------------

static uint64_t hash_of(rbl_vec3 point) {
    const rbl_vec3 unsigned_zeros = rbl_vec3_add(point, (rbl_vec3){0, 0, 0});
    return XXH3_64bits(&unsigned_zeros, sizeof unsigned_zeros);
}

// A half-edge and its reverse cancel in the sum of hashes, so the sum is 0 when the triangles so
// far are closed.
void rbl_soup_find_objects(rbl_soup *soup) {
    const rbl_vec3 *vertices = rbl_soup_vertices(soup);
    const uint32_t *corners = rbl_soup_corners(soup);
    uint64_t sum = 0;
    GArray *objects = RBL_NEW_LIST(uint32_t);
    GPtrArray *names = rbl_names_new();
    for (uint32_t corner = 0; corner < 3 * soup->triangles->len; corner++) {
        if (corner % 3 == 0 && sum == 0) {
            const uint32_t solid = rbl_soup_object_of(soup, corners[corner]);
            g_array_append_val(objects, corners[corner]);
            g_ptr_array_add(names, g_strdup(soup->object_names->pdata[solid]));
        }
        const uint64_t from = hash_of(vertices[corners[corner]]);
        const uint64_t to = hash_of(vertices[corners[rbl_next_corner(corner)]]);
        sum += rbl_hash_u64(3 * from + to) - rbl_hash_u64(3 * to + from);
    }
    g_array_unref(soup->objects);
    g_ptr_array_unref(soup->object_names);
    soup->objects = objects;
    soup->object_names = names;
}

static void drop_degenerate(rbl_soup *soup) {
    guint kept = 0;
    for (guint t = 0; t < soup->triangles->len; t++) {
        const rbl_triangle each = g_array_index(soup->triangles, rbl_triangle, t);
        if (each.corner[0] != each.corner[1] && each.corner[1] != each.corner[2] &&
            each.corner[2] != each.corner[0]) {
            g_array_index(soup->triangles, rbl_triangle, kept++) = each;
        }
    }
    g_array_set_size(soup->triangles, kept);
}

// Returns the vertices of the edges that an odd number of triangles share, in ascending order.
static GArray *boundary_vertices(const rbl_soup *soup) {
    g_autoptr(GArray) half_edges = rbl_soup_half_edges(soup);
    g_autofree bool *on_boundary = g_new0(bool, soup->vertices->len);
    for (guint begin = 0, count = 0; begin < half_edges->len; begin += count) {
        const rbl_soup_half_edge half_edge = g_array_index(half_edges, rbl_soup_half_edge, begin);
        count = rbl_half_edges_on_edge(half_edges, begin);
        on_boundary[half_edge.low] |= count % 2;
        on_boundary[half_edge.high] |= count % 2;
    }
    GArray *boundary = RBL_NEW_LIST(uint32_t);
    for (uint32_t v = 0; v < soup->vertices->len; v++) {
        if (on_boundary[v]) {
            g_array_append_val(boundary, v);
        }
    }
    return boundary;
}

// Welds the vertices in `subset`, and records their new indices in `remap`. Returns whether any was
// merged into another.
static bool weld_subset(const rbl_soup *soup, const uint32_t *subset, uint32_t count,
                        double distance, uint32_t *remap) {
    g_autofree rbl_vec3 *points = g_new(rbl_vec3, count);
    g_autofree uint32_t *keeper = g_new(uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        points[i] = rbl_soup_vertices(soup)[subset[i]];
    }
    rbl_memory memory = {0};
    rbl_require_memory(rbl_weld(&memory, points, count, distance, keeper));
    bool merged = false;
    for (uint32_t i = 0; i < count; i++) {
        remap[subset[i]] = subset[keeper[i]];
        merged |= keeper[i] != i;
    }
    return merged;
}

// With `by_object`, vertices are welded only to others of the same object.
static bool weld_boundary(rbl_soup *soup, const GArray *boundary, double distance, bool by_object) {
    g_autofree uint32_t *remap = g_new(uint32_t, soup->vertices->len);
    for (uint32_t v = 0; v < soup->vertices->len; v++) {
        remap[v] = v;
    }
    const uint32_t *all = (const void *)boundary->data;
    bool merged = false;
    for (guint object = 1, begin = 0, end = 0; begin < boundary->len; object++, begin = end) {
        const uint32_t limit = by_object && object < soup->objects->len
                                   ? g_array_index(soup->objects, uint32_t, object)
                                   : NONE;
        while (end < boundary->len && all[end] < limit) {
            end++;
        }
        merged |= weld_subset(soup, all + begin, end - begin, distance, remap);
    }
    for (guint corner = 0; corner < 3 * soup->triangles->len; corner++) {
        rbl_soup_corners(soup)[corner] = remap[rbl_soup_corners(soup)[corner]];
    }
    drop_degenerate(soup);
    return merged;
}

// Welds the vertices on boundary edges, over growing distances until no boundary is left. Fine
// detail, and solids that merely touch, are thus left alone. Distances are fractions of the
// diagonal.
static void weld(rbl_soup *soup) {
    static const double DISTANCES[] = {0, 0, 1e-12, 1e-9, 1e-7, 1e-6, 1e-5};
    const double size = rbl_box_diagonal(rbl_soup_bounds(soup));
    drop_degenerate(soup);
    g_autoptr(GArray) boundary = boundary_vertices(soup);
    for (size_t stage = 0; stage < G_N_ELEMENTS(DISTANCES) && boundary->len > 0; stage++) {
        if (weld_boundary(soup, boundary, DISTANCES[stage] * size, stage == 0)) {
            g_array_unref(boundary);
            boundary = boundary_vertices(soup);
        }
    }
}

// Orientation -------------------------------------------------------------------------------------

// Returns each half-edge's twin, or NONE if its edge does not have exactly two half-edges.
static uint32_t *find_twins(const rbl_soup *soup) {
    g_autoptr(GArray) half_edges = rbl_soup_half_edges(soup);
    uint32_t *twin = g_new(uint32_t, half_edges->len);
    for (guint begin = 0, count = 0; begin < half_edges->len; begin += count) {
        const rbl_soup_half_edge *run = &g_array_index(half_edges, rbl_soup_half_edge, begin);
        count = rbl_half_edges_on_edge(half_edges, begin);
        for (guint i = 0; i < count; i++) {
            twin[run[i].corner] = count == 2 ? run[1 - i].corner : NONE;
        }
    }
    return twin;
}

// Makes the winding consistent, and returns how many triangles it flipped. A breadth-first search
// labels each triangle of a patch 1 or -1 by its winding, and then the minority is flipped.
static guint unify_winding(rbl_soup *soup) {
    const guint count = soup->triangles->len;
    const uint32_t *corners = rbl_soup_corners(soup);
    g_autofree uint32_t *twin = find_twins(soup);
    g_autofree uint32_t *queue = g_new(uint32_t, count);
    g_autofree int8_t *side = g_new0(int8_t, count);
    guint turned = 0;
    for (uint32_t start = 0; start < count; start++) {
        guint end = 0;
        gint64 vote = 0;
        if (side[start] == 0) {
            side[start] = 1;
            queue[end++] = start;
        }
        for (guint i = 0; i < 3 * end; i++) {
            const uint32_t corner = 3 * queue[i / 3] + i % 3;
            const uint32_t other = twin[corner];
            vote += side[corner / 3];
            if (other != NONE && side[other / 3] == 0) {
                side[other / 3] = (int8_t)(corners[other] == corners[corner] ? -side[corner / 3]
                                                                             : side[corner / 3]);
                queue[end++] = other / 3;
            }
        }
        for (guint i = 0; i < end; i++) {
            if ((side[queue[i]] < 0) == (vote >= 0)) {
                rbl_soup_flip_triangle(soup, queue[i]);
                turned++;
            }
        }
    }
    return turned;
}

// Holes -------------------------------------------------------------------------------------------

// A missing half-edge, which a cap has to supply.
typedef struct {
    uint32_t from, to;
    uint32_t sibling; // the next missing half-edge that leaves the same vertex
} open_edge;

static GArray *find_open_edges(const rbl_soup *soup) {
    g_autoptr(GArray) half_edges = rbl_soup_half_edges(soup);
    GArray *open_edges = RBL_NEW_LIST(open_edge);
    for (guint begin = 0, count = 0; begin < half_edges->len; begin += count) {
        const rbl_soup_half_edge *run = &g_array_index(half_edges, rbl_soup_half_edge, begin);
        count = rbl_half_edges_on_edge(half_edges, begin);
        int excess = 0;
        for (guint i = 0; i < count; i++) {
            excess += run[i].rises ? 1 : -1;
        }
        const open_edge missing = {excess > 0 ? run->high : run->low,
                                   excess > 0 ? run->low : run->high};
        for (int i = 0; i < ABS(excess); i++) {
            g_array_append_val(open_edges, missing);
        }
    }
    return open_edges;
}

// Follows the missing half-edges, and adds a polygon whenever the path closes a loop. As many leave
// each vertex as reach it, so every path does close. Returns the number of polygons.
static guint cap_holes(rbl_soup *soup, GArray *open_edges) {
    g_autofree uint32_t *leaving = g_new(uint32_t, soup->vertices->len);
    g_autofree uint32_t *place = g_new(uint32_t, soup->vertices->len);
    g_autofree uint32_t *path = g_new(uint32_t, open_edges->len + 1);
    for (guint v = 0; v < soup->vertices->len; v++) {
        leaving[v] = place[v] = NONE;
    }
    for (guint i = 0; i < open_edges->len; i++) {
        open_edge *each = &g_array_index(open_edges, open_edge, i);
        each->sibling = leaving[each->from];
        leaving[each->from] = i;
    }
    guint caps = 0;
    for (guint i = 0; i < open_edges->len; i++) {
        uint32_t length = 0;
        for (uint32_t at = g_array_index(open_edges, open_edge, i).from; leaving[at] != NONE;) {
            place[at] = length;
            path[length++] = at;
            const open_edge taken = g_array_index(open_edges, open_edge, leaving[at]);
            leaving[at] = taken.sibling;
            at = taken.to;
            if (place[at] < length && path[place[at]] == at) {
                rbl_soup_add_polygon(soup, path + place[at], length - place[at]);
                length = place[at];
                caps++;
            }
        }
    }
    return caps;
}

bool rbl_soup_make_watertight(rbl_soup *soup, const char *path, bool close_holes, GError **error) {
    weld(soup);
    const guint turned = unify_winding(soup);
    g_autoptr(GArray) open_edges = find_open_edges(soup);
    if (open_edges->len > 0 && !close_holes) {
        const open_edge first = g_array_index(open_edges, open_edge, 0);
        return rbl_refuse(error,
                          "%s: the mesh is open: it has %u open edges, one from %s to %s; mend it, "
                          "or cap the holes with --set solid.close_holes=true",
                          path, open_edges->len,
                          rbl_format_point(rbl_soup_vertices(soup)[first.from]).text,
                          rbl_format_point(rbl_soup_vertices(soup)[first.to]).text);
    }
    if (turned > 0) {
        rbl_warn("%s: turned round %u triangle%s that faced against the rest", path, turned,
                 turned == 1 ? "" : "s");
    }
    if (open_edges->len > 0) {
        const guint caps = cap_holes(soup, open_edges);
        rbl_warn("%s: capped %u hole%s of %u edges in all", path, caps, caps == 1 ? "" : "s",
                 open_edges->len);
    }
    return true;
}
