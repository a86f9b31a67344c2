// Ear clipping. Each hole is first joined to the outline by a two-way bridge, to make one ring.
// An ear is a convex corner whose triangle holds no other part of the ring.
#include "algorithms/core/triangulate.h"

#include <stdlib.h>

enum { NONE = -1, MOST_FORCED_EARS = 32 };

typedef struct {
    rbl_triangulator *scratch;
    rbl_ring_node *nodes;
    const rbl_polygon *polygon;
    rbl_mesh_buffer *out;
    uint32_t left, any; // how many nodes are still in the ring, and one of them
    size_t head, tail;  // of the queue
} clipper;

rbl_flat_view rbl_flat_view_of(rbl_vec3 origin, rbl_vec3 normal) {
    const rbl_vec3 first = {0.8236, 0.4791, 0.3036};
    const rbl_vec3 second = {-0.3517, 0.1093, 0.9297};
    const rbl_vec3 askew = fabs(rbl_vec3_dot(first, normal)) < 0.7 ? first : second;
    const rbl_vec3 x = rbl_vec3_unit(rbl_vec3_cross(askew, normal));
    return (rbl_flat_view){origin, x, rbl_vec3_cross(normal, x)};
}

static double gap(rbl_vec2 a, rbl_vec2 b) { return fabs(a.x - b.x) + fabs(a.y - b.y); }

static double twice_area(rbl_vec2 a, rbl_vec2 b, rbl_vec2 c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

// 1 for a turn to the left, -1 to the right, and 0 if the three are in line.
static int32_t turn(const clipper *in, rbl_vec2 a, rbl_vec2 b, rbl_vec2 c) {
    const double area = twice_area(a, b, c);
    const double slack = in->polygon->tolerance * (gap(a, b) + gap(b, c));
    return (area > slack) - (area < -slack);
}

static rbl_vec2 before(const clipper *in, uint32_t node) {
    return in->nodes[in->nodes[node].previous].at;
}

static rbl_vec2 after(const clipper *in, uint32_t node) {
    return in->nodes[in->nodes[node].next].at;
}

static int32_t turn_at(const clipper *in, uint32_t node) {
    return turn(in, before(in, node), in->nodes[node].at, after(in, node));
}

// The ring doubles back here, or has an edge of no length.
static bool is_spike(const clipper *in, uint32_t node) {
    const rbl_vec2 a = before(in, node);
    const rbl_vec2 b = in->nodes[node].at;
    const rbl_vec2 c = after(in, node);
    return turn(in, a, b, c) == 0 && (b.x - a.x) * (c.x - b.x) + (b.y - a.y) * (c.y - b.y) <= 0;
}

// Bridges -----------------------------------------------------------------------------------------

// Whether the way from a node to a point starts inside the polygon.
static bool opens_toward(const clipper *in, uint32_t node, rbl_vec2 point) {
    const rbl_vec2 at = in->nodes[node].at;
    const bool left_of_arrival = turn(in, before(in, node), at, point) >= 0;
    const bool left_of_departure = turn(in, at, after(in, node), point) >= 0;
    return turn_at(in, node) > 0 ? left_of_arrival && left_of_departure
                                 : left_of_arrival || left_of_departure;
}

// The farther end of the first edge that a ray along +x meets.
static int64_t cast_ray(const clipper *in, rbl_vec2 from, rbl_vec2 *hit) {
    int64_t found = NONE;
    *hit = (rbl_vec2){INFINITY, from.y};
    uint32_t node = 0;
    do {
        const rbl_vec2 a = in->nodes[node].at;
        const rbl_vec2 b = after(in, node);
        if (a.y <= from.y && from.y <= b.y && a.y < b.y && turn(in, a, b, from) >= 0) {
            const double x = a.x + (b.x - a.x) * ((from.y - a.y) / (b.y - a.y));
            if (x < hit->x) {
                hit->x = x;
                found = a.x > b.x ? node : in->nodes[node].next;
            }
        }
        node = in->nodes[node].next;
    } while (node != 0);
    return found;
}

// A node of the ring that can be seen from a hole's rightmost point.
static uint32_t find_landing(const clipper *in, rbl_vec2 from) {
    rbl_vec2 hit;
    const int64_t first = cast_ray(in, from, &hit);
    if (first == NONE) {
        return 0;
    }
    const rbl_vec2 end = in->nodes[first].at;
    const int32_t side = end.y > from.y ? 1 : -1;
    uint32_t best = (uint32_t)first;
    uint32_t node = 0;
    do {
        const rbl_vec2 at = in->nodes[node].at;
        const rbl_vec2 rival = in->nodes[best].at;
        if (at.x >= from.x - in->polygon->tolerance &&
            side * (at.y - from.y) >= -in->polygon->tolerance &&
            side * turn(in, hit, end, at) >= 0) {
            const int32_t wider = side * turn(in, from, rival, at);
            const bool better = wider < 0 || (wider == 0 && gap(from, at) <= gap(from, rival));
            best = better && opens_toward(in, node, from) ? node : best;
        }
        node = in->nodes[node].next;
    } while (node != 0);
    return best;
}

static void join(rbl_ring_node *nodes, uint32_t from, uint32_t to) {
    nodes[from].next = to;
    nodes[to].previous = from;
}

static void bridge(clipper *in, uint32_t hole) {
    rbl_ring_node *nodes = in->nodes;
    const uint32_t landing = find_landing(in, nodes[hole].at);
    const uint32_t hole_again = in->left++;
    const uint32_t landing_again = in->left++;
    nodes[hole_again] = nodes[hole];
    nodes[landing_again] = nodes[landing];
    join(nodes, nodes[hole].previous, hole_again);
    join(nodes, hole_again, landing_again);
    join(nodes, landing_again, nodes[landing].next);
    join(nodes, landing, hole);
}

static int compare_holes(const void *left, const void *right) {
    const rbl_ring_hole *a = left;
    const rbl_ring_hole *b = right;
    return a->x != b->x ? (a->x < b->x) - (a->x > b->x) : (a->node > b->node) - (a->node < b->node);
}

static void make_ring(clipper *in) {
    const rbl_polygon *polygon = in->polygon;
    rbl_ring_hole *holes = in->scratch->holes.items;
    const rbl_flat_view view =
        rbl_flat_view_of(polygon->vertices[polygon->loops[0].corners[0]], polygon->normal);
    for (uint32_t i = 0; i < polygon->loop_count; i++) {
        const rbl_loop loop = polygon->loops[i];
        const uint32_t first = in->left;
        holes[i] = (rbl_ring_hole){-INFINITY, first};
        for (uint32_t k = 0; k < loop.count; k++) {
            const rbl_vec2 at = rbl_flatten(&view, polygon->vertices[loop.corners[k]]);
            in->nodes[in->left++] =
                (rbl_ring_node){at, loop.corners[k], first + (k ? k : loop.count) - 1,
                                k + 1 < loop.count ? first + k + 1 : first};
            holes[i] = at.x > holes[i].x ? (rbl_ring_hole){at.x, first + k} : holes[i];
        }
    }
    qsort(holes + 1, polygon->loop_count - 1, sizeof *holes, compare_holes);
    for (uint32_t i = 1; i < polygon->loop_count; i++) {
        bridge(in, holes[i].node);
    }
}

// Ears --------------------------------------------------------------------------------------------

static rbl_vec3 raised(rbl_vec2 at) { return (rbl_vec3){at.x, at.y, 0}; }

static bool is_convex(const clipper *in) {
    bool convex = in->polygon->loop_count == 1;
    for (uint32_t node = 0; convex && node < in->left; node++) {
        const int32_t bend = turn_at(in, node);
        convex = bend > 0 || (bend == 0 && !is_spike(in, node));
    }
    return convex;
}

static bool index_nodes(const clipper *in) {
    rbl_box_tree *tree = &in->scratch->tree;
    tree->memory = in->scratch->memory;
    if (!RBL_RESIZE(tree->memory, tree->items, in->left)) {
        return false;
    }
    for (uint32_t node = 0; node < in->left; node++) {
        const rbl_vec3 at = raised(in->nodes[node].at);
        tree->items.items[node] = (rbl_box_item){{at, at}, node};
    }
    return rbl_box_tree_build(tree);
}

// Where the ring touches itself at a corner of the triangle, that counts only if an edge enters the
// triangle, or if the ring goes round the same corner backwards.
static bool blocks(const clipper *in, uint32_t other, const rbl_vec2 corners[3]) {
    const rbl_vec2 at = in->nodes[other].at;
    for (size_t k = 0; k < 3; k++) {
        const rbl_vec2 own = corners[k];
        const rbl_vec2 next = corners[(k + 1) % 3];
        const rbl_vec2 previous = corners[(k + 2) % 3];
        if (gap(at, own) <= 4 * in->polygon->tolerance) {
            const rbl_vec2 a = before(in, other);
            const rbl_vec2 b = after(in, other);
            const int32_t sides[] = {turn(in, own, next, a), turn(in, previous, own, a),
                                     turn(in, own, next, b), turn(in, previous, own, b)};
            const bool retraces = sides[0] == 0 && sides[1] > 0 && sides[2] > 0 && sides[3] == 0;
            return (sides[0] > 0 && sides[1] > 0) || (sides[2] > 0 && sides[3] > 0) || retraces;
        }
    }
    return turn(in, corners[2], corners[0], at) >= 0 && turn(in, corners[0], corners[1], at) >= 0 &&
           turn(in, corners[1], corners[2], at) >= 0;
}

static bool is_ear(const clipper *in, uint32_t node) {
    if (turn_at(in, node) <= 0) {
        return is_spike(in, node);
    }
    const rbl_vec2 corners[] = {before(in, node), in->nodes[node].at, after(in, node)};
    const rbl_vec3 points[] = {raised(corners[0]), raised(corners[1]), raised(corners[2])};
    rbl_box_search search = {&in->scratch->tree,
                             rbl_box_widen(rbl_box_around(points, 3), 4 * in->polygon->tolerance)};
    for (uint32_t other = 0; rbl_box_search_next(&search, &other);) {
        const rbl_ring_node *found = &in->nodes[other];
        if (!found->gone && other != node && found->next != node && found->previous != node &&
            blocks(in, other, corners)) {
            return false;
        }
    }
    return true;
}

static void enqueue(clipper *in, uint32_t node) {
    if (!in->nodes[node].queued) {
        in->nodes[node].queued = true;
        in->scratch->queue.items[in->tail++ % in->scratch->queue.count] = node;
    }
}

// Room for the triangle was reserved.
static void clip(clipper *in, uint32_t node) {
    const uint32_t previous = in->nodes[node].previous;
    const uint32_t next = in->nodes[node].next;
    const uint32_t corners[] = {in->nodes[previous].vertex, in->nodes[node].vertex,
                                in->nodes[next].vertex};
    if (corners[0] != corners[1] && corners[1] != corners[2] && corners[2] != corners[0]) {
        (void)rbl_mesh_add_face(in->out, corners, 3, in->polygon->across);
    }
    in->nodes[node].gone = true;
    join(in->nodes, previous, next);
    in->left--;
    in->any = next;
    enqueue(in, previous);
    enqueue(in, next);
}

// Tries every corner, and again those beside a clipped one. False if none was an ear.
static bool clip_ears(clipper *in) {
    const uint32_t at_first = in->left;

    // Odd corners wait for the even ones, or the triangles would all fan out from one.
    for (uint32_t pass = 0; pass < 2; pass++) {
        for (uint32_t i = 0, node = in->any; i < in->left; i++, node = in->nodes[node].next) {
            if (i % 2 == pass) {
                enqueue(in, node);
            }
        }
    }
    while (in->head < in->tail && in->left > 2) {
        const uint32_t node = in->scratch->queue.items[in->head++ % in->scratch->queue.count];
        in->nodes[node].queued = false;
        if (!in->nodes[node].gone && (in->left == 3 || is_ear(in, node))) {
            clip(in, node);
        }
    }
    return in->left < at_first;
}

static uint32_t smallest_corner(const clipper *in) {
    uint32_t smallest = in->any;
    double least = INFINITY;
    for (uint32_t i = 0, node = in->any; i < in->left; i++, node = in->nodes[node].next) {
        const double area = fabs(twice_area(before(in, node), in->nodes[node].at, after(in, node)));
        smallest = area < least ? node : smallest;
        least = rbl_min(area, least);
    }
    return smallest;
}

bool rbl_triangulate(rbl_triangulator *scratch, const rbl_polygon *polygon, rbl_mesh_buffer *out) {
    size_t count = 2 * ((size_t)polygon->loop_count - 1);
    for (uint32_t i = 0; i < polygon->loop_count; i++) {
        count += polygon->loops[i].count;
    }
    if (!RBL_RESIZE(scratch->memory, scratch->ring, count) ||
        !RBL_RESIZE(scratch->memory, scratch->queue, count) ||
        !RBL_RESIZE(scratch->memory, scratch->holes, polygon->loop_count) ||
        !rbl_mesh_reserve(out, 0, out->faces.count + count, out->corners.count + 3 * count)) {
        return false;
    }
    clipper in = {scratch, scratch->ring.items, polygon, out};
    make_ring(&in);
    if (is_convex(&in)) {
        return rbl_mesh_add_face(out, polygon->loops[0].corners, in.left, polygon->across);
    }
    if (!index_nodes(&in)) {
        return false;
    }

    // Only a ring that is flat or crosses itself runs out of ears.
    for (uint32_t forced = 0; in.left > 2;) {
        if (forced == MOST_FORCED_EARS) {
            clip(&in, in.any);
        } else if (!clip_ears(&in)) {
            clip(&in, smallest_corner(&in));
            forced++;
        }
    }
    return true;
}

void rbl_triangulator_release(rbl_triangulator *scratch) {
    rbl_free(scratch->memory, scratch->ring.items);
    rbl_free(scratch->memory, scratch->holes.items);
    rbl_free(scratch->memory, scratch->queue.items);
    rbl_box_tree_release(&scratch->tree);
    *scratch = (rbl_triangulator){scratch->memory};
}
