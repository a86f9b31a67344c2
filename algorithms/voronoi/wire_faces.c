// What is left of the solid's own faces is still convex. A cap may be any number of outlines with
// holes in them, and is triangulated unless it is convex.
#include "algorithms/voronoi/wire_faces.h"

#include "algorithms/core/forest.h"

#include <stdlib.h>
#include <string.h>

// Loops -------------------------------------------------------------------------------------------

// Half-edge 2e runs along edge e with the left face, and 2e + 1 runs back with the right one.
static uint32_t tail_of(const rbl_wire *wire, uint32_t half) {
    return half % 2 ? wire->edges[half / 2].to : wire->edges[half / 2].from;
}

static uint32_t face_of(const rbl_wire *wire, uint32_t half) {
    return half % 2 ? wire->edges[half / 2].right : wire->edges[half / 2].left;
}

static size_t home_of(const rbl_wire_facer *facer, uint32_t vertex, uint32_t face) {
    return (size_t)(((uint64_t)face << 24 ^ vertex) * UINT64_C(0x9e3779b97f4a7c15) >> 32) &
           (facer->table.count - 1);
}

static bool index_half_edges(rbl_wire_facer *facer, const rbl_wire *wire) {
    rbl_memory *memory = facer->faces.memory;
    const size_t halves = 2 * (size_t)wire->edge_count;
    size_t size = 16;
    while (size < 3 * halves) {
        size *= 2;
    }
    if (!RBL_RESIZE(memory, facer->table, size) || !RBL_RESIZE(memory, facer->walked, halves) ||
        !RBL_RESERVE(memory, facer->cap_corners, halves + 1)) {
        return false;
    }
    memset(facer->table.items, 0, size * sizeof *facer->table.items);
    memset(facer->walked.items, 0, halves);
    for (uint32_t half = 0; half < halves; half++) {
        size_t slot = home_of(facer, tail_of(wire, half), face_of(wire, half));
        while (facer->table.items[slot] != 0) {
            slot = (slot + 1) & (size - 1);
        }
        facer->table.items[slot] = half + 1;
    }
    return true;
}

// A face leaves a vertex as often as it arrives, so there is always one.
static uint32_t leave(const rbl_wire_facer *facer, const rbl_wire *wire, uint32_t vertex,
                      uint32_t face) {
    for (size_t slot = home_of(facer, vertex, face);;
         slot = (slot + 1) & (facer->table.count - 1)) {
        const uint32_t half = facer->table.items[slot] - 1;
        if (tail_of(wire, half) == vertex && face_of(wire, half) == face &&
            !facer->walked.items[half]) {
            return half;
        }
    }
}

static bool merge_short_edges(rbl_wire_facer *facer, const rbl_wire *wire) {
    if (!RBL_RESIZE(facer->faces.memory, facer->merged, wire->vertex_count)) {
        return false;
    }
    const double shortest = 4 * facer->domain->tolerance;
    rbl_forest_start(facer->merged.items, wire->vertex_count);
    for (uint32_t i = 0; i < wire->edge_count; i++) {
        const rbl_edge edge = wire->edges[i];
        if (rbl_vec3_gap_squared(wire->vertices[edge.from], wire->vertices[edge.to]) <=
            shortest * shortest) {
            rbl_forest_unite(facer->merged.items, edge.from, edge.to);
        }
    }
    rbl_forest_flatten(facer->merged.items, wire->vertex_count);
    return true;
}

// Returns the number of corners.
static uint32_t walk(rbl_wire_facer *facer, const rbl_wire *wire, uint32_t half,
                     uint32_t *corners) {
    const uint32_t face = face_of(wire, half);
    const uint32_t start = tail_of(wire, half);
    uint32_t count = 0;
    for (uint32_t from = start;;) {
        const uint32_t to = tail_of(wire, half ^ 1);
        facer->walked.items[half] = 1;
        corners[count] = facer->merged.items[from];
        count += facer->merged.items[from] != facer->merged.items[to];
        if (to == start) {
            return count;
        }
        half = leave(facer, wire, to, face);
        from = to;
    }
}

static bool walk_all(rbl_wire_facer *facer, const rbl_wire *wire, uint32_t first_cap) {
    const rbl_mesh_buffer *solid = &facer->domain->solid;
    bool fine = true;
    facer->caps.count = facer->cap_corners.count = 0;
    for (uint32_t half = 0; fine && half < 2 * wire->edge_count; half++) {
        if (facer->walked.items[half]) {
            continue;
        }
        const uint32_t first = (uint32_t)facer->cap_corners.count;
        const uint32_t count = walk(facer, wire, half, facer->cap_corners.items + first);
        const uint32_t face = face_of(wire, half);
        if (count >= 3 && face >= first_cap) {
            const rbl_cap_loop loop = {face - first_cap, wire->edges[half / 2].part, first, count,
                                       first};
            fine = RBL_PUSH(facer->faces.memory, facer->caps, loop);
            facer->cap_corners.count += count;
        } else if (count >= 3) {
            fine = rbl_mesh_add_face(&facer->faces, facer->cap_corners.items + first, count,
                                     face < solid->faces.count ? solid->faces.items[face].across
                                                               : RBL_OUTSIDE);
        }
    }
    return fine;
}

// Caps --------------------------------------------------------------------------------------------

static int compare(uint32_t a, uint32_t b) { return (a > b) - (a < b); }

// Each outline comes just before its holes.
static int compare_loops(const void *left, const void *right) {
    const rbl_cap_loop *a = left;
    const rbl_cap_loop *b = right;
    return a->face != b->face         ? compare(a->face, b->face)
           : a->part != b->part       ? compare(a->part, b->part)
           : a->outline != b->outline ? compare(a->outline, b->outline)
                                      : compare(a->first == a->outline ? 0 : a->first + 1,
                                                b->first == b->outline ? 0 : b->first + 1);
}

static rbl_face as_face(const rbl_cap_loop *loop) { return (rbl_face){loop->first, loop->count}; }

static bool surrounds(const rbl_mesh *loops, rbl_face loop, const rbl_flat_view *from) {
    bool inside = false;
    rbl_vec2 a = rbl_flatten(from, rbl_mesh_corner(loops, loop, loop.count - 1));
    for (uint32_t k = 0; k < loop.count; k++) {
        const rbl_vec2 b = rbl_flatten(from, rbl_mesh_corner(loops, loop, k));
        inside ^= (a.y > 0) != (b.y > 0) && (a.x * b.y > a.y * b.x) == (b.y > a.y);
        a = b;
    }
    return inside;
}

// A hole may touch its outline at a corner, but not along its longest edge.
static rbl_vec3 point_on(const rbl_mesh *loops, rbl_face loop) {
    rbl_vec3 middle = {0};
    double longest = -1;
    rbl_vec3 a = rbl_mesh_corner(loops, loop, loop.count - 1);
    for (uint32_t k = 0; k < loop.count; k++) {
        const rbl_vec3 b = rbl_mesh_corner(loops, loop, k);
        if (rbl_vec3_gap_squared(a, b) > longest) {
            longest = rbl_vec3_gap_squared(a, b);
            middle = rbl_vec3_step(a, rbl_vec3_sub(b, a), 0.4142);
        }
        a = b;
    }
    return middle;
}

// Gives each hole the smallest outline around it.
static bool place_holes(rbl_wire_facer *facer, const rbl_mesh *loops, rbl_cap_loop *cap,
                        uint32_t count, rbl_vec3 normal) {
    rbl_box_tree *outlines = &facer->outlines;
    outlines->memory = facer->faces.memory;
    outlines->items.count = 0;
    bool fine = true;
    for (uint32_t i = 0; fine && i < count; i++) {
        const rbl_box box = rbl_face_bounds(loops, as_face(&cap[i]));
        const double slack = 16 * facer->domain->tolerance;
        const double area = rbl_vec3_dot(normal, rbl_face_area(loops, as_face(&cap[i])));
        cap[i].area = fabs(area) > slack * rbl_box_diagonal(box) ? area : 0;
        fine = cap[i].area <= 0 || RBL_PUSH(outlines->memory, outlines->items,
                                            (rbl_box_item){rbl_box_widen(box, slack), i});
    }
    fine = fine && rbl_box_tree_build(outlines);
    for (uint32_t i = 0; fine && i < count; i++) {
        if (cap[i].area >= 0) {
            continue;
        }
        const rbl_flat_view from = rbl_flat_view_of(point_on(loops, as_face(&cap[i])), normal);
        rbl_box_search search = {outlines, {from.origin, from.origin}};
        double least = INFINITY;
        for (uint32_t k = 0; rbl_box_search_next(&search, &k);) {
            if (cap[k].area < least && cap[k].area > -cap[i].area &&
                surrounds(loops, as_face(&cap[k]), &from)) {
                least = cap[k].area;
                cap[i].outline = cap[k].first;
            }
        }
    }
    qsort(cap, count, sizeof *cap, compare_loops);
    return fine;
}

static bool fill_cap(rbl_wire_facer *facer, const rbl_wire *wire, rbl_cap_loop *cap, uint32_t count,
                     const rbl_wall *wall) {
    const rbl_mesh loops = {.vertices = wire->vertices, .corners = facer->cap_corners.items};
    bool fine = RBL_RESERVE(facer->faces.memory, facer->loops, count) &&
                (count == 1 || place_holes(facer, &loops, cap, count, wall->normal));
    for (uint32_t begin = 0, end = 0; fine && begin < count; begin = end) {
        for (; end < count && cap[end].outline == cap[begin].outline; end++) {
            facer->loops.items[end] = (rbl_loop){loops.corners + cap[end].first, cap[end].count};
        }
        const rbl_polygon polygon = {wire->vertices, facer->loops.items + begin, end - begin,
                                     wall->normal,   facer->domain->tolerance,   wall->across};
        fine = rbl_triangulate(&facer->triangulator, &polygon, &facer->faces);
    }
    return fine;
}

bool rbl_wire_make_faces(rbl_wire_facer *facer, const rbl_wire *wire, const rbl_wall *walls,
                         uint32_t wall_count) {
    rbl_mesh_empty(&facer->faces);
    if (wire->edge_count == 0) {
        return true;
    }
    bool fine = merge_short_edges(facer, wire) && index_half_edges(facer, wire) &&
                walk_all(facer, wire, wire->next_face - wall_count);
    rbl_cap_loop *caps = facer->caps.items;
    const uint32_t count = (uint32_t)facer->caps.count;
    if (fine && count > 0) {
        qsort(caps, count, sizeof *caps, compare_loops);
    }
    for (uint32_t begin = 0, end = 0; fine && begin < count; begin = end) {
        while (end < count && caps[end].face == caps[begin].face &&
               caps[end].part == caps[begin].part) {
            end++;
        }
        fine = fill_cap(facer, wire, caps + begin, end - begin, &walls[caps[begin].face]);
    }
    return fine;
}

void rbl_wire_facer_release(rbl_wire_facer *facer) {
    rbl_memory *memory = facer->faces.memory;
    rbl_mesh_release(&facer->faces);
    rbl_triangulator_release(&facer->triangulator);
    rbl_box_tree_release(&facer->outlines);
    rbl_free(memory, facer->merged.items);
    rbl_free(memory, facer->table.items);
    rbl_free(memory, facer->cap_corners.items);
    rbl_free(memory, facer->walked.items);
    rbl_free(memory, facer->caps.items);
    rbl_free(memory, facer->loops.items);
}
